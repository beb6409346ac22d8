# frozen_string_literal: true

require_relative "translator"
require_relative "guard"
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

      # @return [Guard] which is all that a call needs to pass, if it is of the very block that was served before
      attr_reader :guard

      def initialize(mode, objects)
        block, *arguments = objects
        @mode = mode
        @lambda = block.lambda?
        types = arguments.map { mode == :parallel ? :Int64 : (Signature.type_of(_1) if _1 in NArray) }
        code, @refusal, readings = Translator.translate(mode, block, arguments, types).to_a
        @guard = Guard.new(arguments, readings)
        @launcher = code && launcher_for(code, objects)
      end

      # Whether it serves this call. If so, the objects of its readings have been added.
      def fits?(mode, objects)
        mode == @mode && objects[0].lambda? == @lambda && @guard.pass?(objects)
      end

      # @raise [CompileError]
      # @return [Launcher]
      def launcher = @launcher || raise(CompileError, @refusal)

      private

      def launcher_for(code, objects)
        examples = objects.dup.tap { @guard.pass?(_1) }
        marks_failures = @mode == :map && (code.failures.any? || code.results.size > 1)
        Launcher.new(code, examples, objects.size - 1, marks_failures:)
      rescue ArgumentError => e
        @refusal = e.message # it is past a limit
        nil
      end
    end
  end
end
