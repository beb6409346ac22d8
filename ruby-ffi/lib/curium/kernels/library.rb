# frozen_string_literal: true

module Curium
  module Kernels
    # Ruby's own methods, written in the subset. The files of library/ are compiled but never run: a {Translator} puts a
    # method's code in place of each call, as it does a user's.
    module Library
      FOLDER = File.join(__dir__, "library", "")

      # For each sort of receiver, its class in Ruby and the modules that have its methods.
      SORTS = {
        integer: [Integer, %w[Integers Counting Reals]], float: [Float, %w[Floats Rounding Reals]],
        complex: [Complex, %w[Complexes]], range: [Range, %w[Ranges Enumerables]],
        boolean: [TrueClass, []], nil: [NilClass, []],
        array: [Array, %w[Arrays Enumerables]], enumerator: [Enumerator, %w[Enumerators Enumerables]],
        narray: [NArray, %w[NArrays]], table: [Array, %w[Tables Arrays Enumerables]], closure: [Proc, []],
        math: [Math.singleton_class, %w[Maths]], function: [Object, %w[Functions]], object: [Object, []]
      }.freeze

      ALIASES = {
        modulo: :%, magnitude: :abs, to_int: :to_i, next: :succ, imaginary: :imag, conjugate: :conj, angle: :arg,
        phase: :arg, rectangular: :rect, length: :size, inject: :reduce, collect: :map, detect: :find,
        find_index: :index, member?: :include?, kind_of?: :is_a?, yield_self: :then, rank: :ndim
      }.freeze

      MODULES = Dir.glob("*.rb", base: FOLDER).each_with_object({}) do |file, modules|
        children = ->(code) { code.to_enum(:each_child).to_a }
        children[RubyVM::InstructionSequence.compile_file(FOLDER + file)].each do |body|
          modules[body.label[/\w+(?=>)/]] = children[body].to_h { [_1.label.to_sym, _1] }
        end
      end.freeze

      # @return [Bytecode, nil]
      def self.find(sort, name)
        [*SORTS.fetch(sort).last, "Objects"].each do |owner|
          MODULES.fetch(owner)[name]&.then { return Bytecode.of(_1) }
        end
        nil
      end
    end
  end
end
