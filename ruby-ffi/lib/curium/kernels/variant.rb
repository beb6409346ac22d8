# frozen_string_literal: true

require_relative "translator"
require_relative "launcher"

module Curium
  module Kernels
    # The kernel of a block for some types of arguments and some signatures of what it captures, or why it has none.
    class Variant
      # A block's code keeps the latest so many.
      MAX_VARIANTS = 32

      class << self
        # @param variants [Array<Variant>] of the block's code, to which a new one is added
        # @param objects [Array] the block and its arguments, to which the readings' objects are added
        # @return [Variant]
        def find(variants, mode, objects)
          variants.each { return _1 if _1.fits?(mode, objects) }
          variant = new(mode, objects)
          variants.unshift(variant).slice!(MAX_VARIANTS..)
          variant.fits?(mode, objects) ? variant : raise(Error, "what the block captures changed while it was compiled")
        end

        # @return [Array<Variant>]
        def list_for(block) = Bytecode.of(RubyVM::InstructionSequence.of(block)).translations
      end

      # @return [String, nil]
      attr_reader :refusal

      def initialize(mode, objects)
        block, *arguments = objects
        @mode = mode
        @lambda = block.lambda?
        @classes = [Proc, *arguments.map { _1.class if _1 in NArray }]
        types = arguments.map { mode == :parallel ? :Int64 : (Signature.type_of(_1) if _1 in NArray) }
        code, @refusal, @readings = Translator.translate(mode, block, arguments, types).to_a
        @launcher = code && launcher_for(code, objects)
      end

      # Whether it serves this call. If so, the objects of its readings have been added.
      def fits?(mode, objects)
        mode == @mode && objects[0].lambda? == @lambda && takes?(objects)
      end

      # Likewise, for the very block that it has served before.
      def takes?(objects)
        return false unless (index = objects.size) == @classes.size

        while (index -= 1) > 0
          expected = @classes[index]
          return false unless expected ? expected === objects[index] : !(objects[index] in NArray) # rubocop:disable Style/CaseEquality -- for any object
        end
        @readings.empty? || read_into(objects)
      end

      # @raise [CompileError]
      # @return [Launcher]
      def launcher = @launcher || raise(CompileError, @refusal)

      private

      def launcher_for(code, objects)
        examples = objects.dup.tap { read_into(_1) }
        marks_failures = @mode == :map && (code.failures.any? || code.results.size > 1)
        Launcher.new(code, examples, @classes.size - 1, marks_failures:)
      rescue ArgumentError => e
        @refusal = e.message # it is past a limit
        nil
      end

      def read_into(objects)
        has_all = @readings.all? { _1.repeats?(objects) }
      rescue NameError, IndexError
        false
      ensure
        objects.slice!(@classes.size..) unless has_all
      end
    end
  end
end
