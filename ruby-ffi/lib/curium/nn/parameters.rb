# frozen_string_literal: true

require_relative "../compiling/tree"

module Curium
  module NN
    # The arrays of a tree of Hashes, Arrays and Structs, each named by its path, such as "layers.0.weight". One that
    # the tree has twice, as a tied weight, is one parameter.
    class Parameters
      # @return [Array<NArray>]
      attr_reader :arrays

      def initialize(owner, tree)
        @owner = owner
        @paths = {}.compare_by_identity.tap { |all| named(tree).each { |path, array| (all[array] ||= []) << path } }
        raise ArgumentError, "#{owner}: there are no parameters" if @paths.empty?

        # Frozen, so that a compiled step need not watch them.
        @arrays = @paths.each_key { check(_1) }.keys.freeze
        @paths = Ractor.make_shareable(@paths.values)
      end

      # @return [Array<String>]
      def names = @paths.map(&:first)

      # @param tree the gradients, as {Curium.grad} gives them
      # @return [Array<NArray>] one for each parameter
      def gradients_in(tree)
        found = named(tree)
        gradients = @paths.zip(@arrays).map { |paths, array| total(paths.map { take(found, _1, array) }) }
        return gradients if found.empty?

        raise ArgumentError, "#{@owner}: there is a gradient for #{found.keys.first.inspect}, but no such parameter"
      end

      private

      def check(array)
        return if array.is_a?(Methods::Floats)

        raise TypeError, "#{@owner}: the parameter #{@paths[array].first.inspect} is #{array.class}, not of floats"
      end

      def take(gradients, path, array)
        gradient = gradients.delete(path) or raise ArgumentError, "#{@owner}: there is no gradient for #{path.inspect}"
        return gradient if gradient.shape == array.shape

        raise NArray::ShapeError,
              "#{@owner}: the gradient for #{path.inspect} has shape #{gradient.shape}, not #{array.shape}"
      end

      # That of half types would overflow.
      def total(terms) = terms.reduce { |sum, term| ((sum in HFloat | BFloat) ? SFloat.cast(sum) : sum) + term }

      def named(tree)
        Compiling::Tree.paths(tree).each_with_object({}) do |(path, leaf), all|
          name = path.join(".")
          raise ArgumentError, "#{@owner}: two arrays have the name #{name.inspect}" if all.key?(name)

          all[name] = leaf.is_a?(NArray) ? leaf : Inputs.array(@owner, name.inspect, leaf)
        end
      end
    end
  end
end
