# frozen_string_literal: true

require "open3"
require "rbconfig"

module Interface
  # The gem's public constants, methods and keywords, one a line. NVIDIA's names under Curium::CUDA are left out, and
  # so are the layers that imitate other gems.
  module RubyEntries
    class << self
      # They are listed in a new process, in which nothing else has added any.
      def all
        output, status = Open3.capture2(RbConfig.ruby, "-rcurium", "-r#{__FILE__}", "-e", "puts #{self}.of(Curium)")
        status.success? ? output.lines(chomp: true).sort : raise("cannot list the gem's names")
      end

      def of(owner, path = owner.name)
        [*owner.constants(false).flat_map { constant(owner.const_get(_1), "#{path}::#{_1}") },
         *constructor_of(owner), *methods_of(owner.singleton_class, "#{path}."), *methods_of(owner, "#{path}#")]
      end

      private

      def constant(value, path)
        case value
        when Class then value.name == path ? ["#{path} < #{value.superclass}", *of(value)] : "#{path} = #{value}"
        when Module then path.start_with?("Curium::CUDA::") ? path : [path, *of(value, path)]
        else path
        end
      end

      # Those that it has from Ruby, or from a superclass of the gem's, are left out.
      def methods_of(side, prefix)
        inherited = side.is_a?(Class) ? side.superclass.ancestors : []
        own = side.public_instance_methods.map { [_1, side.instance_method(_1)] }
                  .reject { |_, method| inherited.include?(method.owner) || method.source_location.nil? }
        own.flat_map { |name, method| ["#{prefix}#{name}", *keywords_of(method, "#{prefix}#{name}")] }
      end

      def constructor_of(owner)
        return [] unless owner.is_a?(Class) && owner.respond_to?(:new)

        method = owner.instance_method(:initialize)
        method.owner == owner ? ["#{owner.name}.new", *keywords_of(method, "#{owner.name}.new")] : []
      end

      def keywords_of(method, path)
        method.parameters.filter_map { |kind, name| "#{path}(#{name}:)" if kind in :key | :keyreq }
      end
    end
  end
end
