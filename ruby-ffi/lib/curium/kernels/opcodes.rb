# frozen_string_literal: true

module Curium
  module Kernels
    # Turns the instructions of any Ruby from 3.1 on into the few that a {Translator} runs. Each method is named for an
    # opcode, takes its operands, and gives a list of instructions. An opcode that is not here is outside the subset.
    module Opcodes
      SPLAT = 1
      BLOCK_ARGUMENT = 2
      FUNCTIONAL = 4
      # The flag of <tt>**options</tt> is 128 in Ruby 3.1, and 64 from 3.3 on.
      DOUBLE_SPLAT = 64 | 128
      NEWARRAY_METHODS = { 1 => :max, 2 => :min, 3 => :hash, 4 => :pack, 5 => :pack, 6 => :include? }.freeze

      # What a +send+ asks for. +block+ is the array of a literal block's bytecode.
      Send = Struct.new(:name, :positional, :keywords, :flags, :block)

      CONSTRUCTS = {
        /global|special\z/ => "a global variable", /setinstancevariable/ => "assigning to an instance variable",
        /classvariable/ => "a class variable", /setconstant/ => "assigning to a constant", /hash|kw/ => "a Hash",
        /str|intern|_with/ => "a String", /regexp|once/ => "a Regexp", /super/ => "`super`", /defined/ => "`defined?`",
        /define/ => "a definition", /check(match|type)/ => "pattern matching, or a splat after `when`",
        /checkkeyword/ => "a keyword's computed default", /array/ => "this splat"
      }.freeze

      PLAIN = {
        nop: [], opt_setinlinecache: [], putnil: [[:push, nil]], opt_getinlinecache: [[:push, nil]],
        putobject_INT2FIX_0_: [[:push, 0]], putobject_INT2FIX_1_: [[:push, 1]], putself: [[:push_self]],
        pop: [[:drop, 1]], opt_case_dispatch: [[:drop, 1]], dup: [[:copy, 1]], swap: [[:reverse, 2]], leave: [[:leave]]
      }.freeze

      # These keep their first operand.
      RENAMED = {
        putobject: :push, putstring: :push, putchilledstring: :push, opt_str_freeze: :push, duparray: :push,
        adjuststack: :drop, dupn: :copy, opt_reverse: :reverse, topn: :pick, setn: :put,
        newarray: :make_array, newrange: :make_range, getconstant: :get_constant, getinstancevariable: :get_field,
        throw: :escape, jump: :jump, branchif: :branch_if, branchunless: :branch_unless, branchnil: :branch_nil
      }.freeze

      class << self
        # @return [Array<Array>] each an instruction's name and operands
        def decode(opcode, operands)
          return PLAIN[opcode] if PLAIN.key?(opcode)
          return [[RENAMED[opcode], operands.first]] if RENAMED.key?(opcode)
          return __send__(opcode, *operands) if singleton_class.private_method_defined?(opcode, false)
          return [[:send_message, send_of(operands.last)]] if calls?(opcode, operands)

          unsupported(CONSTRUCTS.find { |pattern, _| pattern.match?(opcode) }&.last || "the instruction #{opcode}")
        end

        # @return [Array(Symbol, Integer, Integer), nil] for an access to a local variable, its name and operands
        def local_access(opcode, operands)
          return unless (match = /\A([gs]et)(?:local|blockparam)(?:proxy|_WC_(\d))?\z/.match(opcode))

          [:"#{match[1]}_local", operands[0], match[2]&.to_i || operands[1]]
        end

        def unsupported(construct) = [[:unsupported, construct]]

        # @return [Send]
        def send_of(data, block = nil) = Send.new(data[:mid], data[:orig_argc], data[:kw_arg] || [], data[:flag], block)

        def call_of(name, count) = [:send_message, Send.new(name, count, [], 0)]

        # The optimised operators have the call as their last operand.
        def calls?(opcode, operands) = opcode.start_with?("opt_") && (operands in [Hash] | [Hash, Hash])

        private

        def send(data, block)
          return unsupported("a double splat") if !data[:kw_arg] && data[:flag].anybits?(DOUBLE_SPLAT)

          [[:send_message, send_of(data, block)]]
        end

        def opt_send_without_block(data) = send(data, nil)

        def invokeblock(data) = [[:yield_to_block, send_of(data)]]

        # It is followed by a short way, and names the ordinary call of +new+.
        def opt_new(_data, label) = [[:jump, label]]

        # That object has +lambda+, for an arrow.
        def putspecialobject(kind) = kind == 1 ? [[:push, Kernel]] : unsupported("a definition")

        def expandarray(count, flags) = flags.zero? ? [[:expand, count]] : unsupported("a splat in an assignment")

        def splatarray(_copies) = [call_of(:to_a, 0), call_of(:dup, 0)]

        def opt_ary_freeze(array, _data) = [[:push, array], call_of(:freeze, 0)]

        def opt_aref_with(key, data) = [[:push, key], [:send_message, send_of(data)]]

        def opt_getconstant_path(names)
          scope = names.first == :"" ? Object : nil
          [[:push, scope], *(names - [:""]).flat_map { [[:push, true], [:get_constant, _1]] }]
        end

        def opt_newarray_max(count) = opt_newarray_send(count, :max)

        def opt_newarray_min(count) = opt_newarray_send(count, :min)

        def opt_newarray_send(count, method)
          name = NEWARRAY_METHODS.fetch(method, method)
          return [[:make_array, count], call_of(name, 0)] unless name == :include?

          [[:reverse, count], [:make_array, count - 1], [:reverse, 2], call_of(name, 1)]
        end

        def opt_duparray_send(array, name, count) = [[:push, array], [:reverse, 2], call_of(name, count)]
      end
    end
  end
end
