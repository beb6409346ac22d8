# frozen_string_literal: true

module Curium
  module Kernels
    # Puts the code of blocks and methods in place of their calls.
    module Calls
      MAX_DEPTH = 96
      MAX_CALLS = 40_000
      MAX_INSTRUCTIONS = 60_000

      # A call, but for its receiver. +functional+ says that it has none in the source.
      Message = Struct.new(:name, :arguments, :keywords, :block, :functional)

      private

      def send_message(send)
        message = message_for(send)
        receiver = slots.pop
        return deliver(receiver, message).then { slots << _1 } unless send.block

        exit = Frame::Exit.new(slots.size, [])
        message.block = Closure.new(frame.bytecode.block(send.block), frame, false, @builder.block.number, exit)
        @flow.attempt { deliver(receiver, message).then { slots << _1 } }
        @flow.resume([@flow.leave, *exit.close])
      end

      def yield_to_block(send)
        message = message_for(send)
        block = frame.home.then { _1.block if _1.is_a?(Frame) } || refuse("`yield` with no block of its own")
        call_block(block, message.arguments).then { slots << _1 }
      end

      def message_for(send)
        block = slots.pop if send.flags.anybits?(Opcodes::BLOCK_ARGUMENT)
        keywords = send.keywords.zip(slots.pop(send.keywords.size)).to_h
        arguments = slots.pop(send.positional)
        arguments.concat(arguments.pop.then { elements_of(_1) || [_1] }) if send.flags.anybits?(Opcodes::SPLAT)
        is_functional = send.flags.anybits?(Opcodes::FUNCTIONAL)
        Message.new(send.name, arguments, keywords, (block unless block == NOTHING), is_functional)
      end

      # @param block a closure, or what follows an ampersand
      def call_block(block, arguments)
        case block
        in Closure then call_closure(block, arguments)
        in Known[Symbol => name, _] then dispatch(arguments.first, name, *arguments.drop(1))
        else dispatch(block, :call, *arguments)
        end
      end

      # A block with several parameters takes an Array apart.
      def call_closure(closure, arguments, keywords = {})
        parameters = closure.bytecode.parameters
        spreads = !closure.is_lambda && arguments.one? && !parameters[:ambiguous_param0] && parameters[:lead_num]
        return @flow.split(arguments.first) { enter_block(closure, elements_of(_1) || [_1], keywords) } if spreads

        if parameters[:ambiguous_param0] && (arguments in [Composite[:array, _, :with_position, _]]) &&
           !closure.bytecode.library?
          refuse("a block of one parameter for an item and its index", "give it two")
        end
        enter_block(closure, arguments, keywords)
      end

      def enter_block(closure, arguments, keywords)
        counts = closure.bytecode.argument_counts
        arguments = padded(arguments, arguments.size.clamp(counts)) unless closure.is_lambda
        inline(closure.bytecode, Message.new(:call, arguments, keywords)) { _1.closure = closure }
      end

      def call_method(bytecode, receiver, message, owner = nil)
        inline(bytecode, message) do |callee|
          callee.receiver = receiver
          callee.owner = owner
          callee.block = message.block
        end
      end

      def inline(bytecode, message)
        check_size
        locals = locals_for(bytecode, message)
        callee = Frame.new(bytecode, frame, slots.size).tap { yield _1 }
        slots.concat(locals)
        callee.send_to(bytecode.entry(message.arguments.size), @flow.leave)
        run_frame(callee)
      end

      def run_frame(callee)
        @flow.frame = callee
        sweep(0, callee.bytecode.instructions.size - 1)
        @flow.frame = callee.caller
        @flow.resume(callee.exit.close)
        @flow.reached.pop
      end

      def check_size
        refuse("recursion that does not end at a fixed depth") if frame.depth > MAX_DEPTH
        refuse("so much code") if (@calls += 1) > MAX_CALLS || @builder.size > MAX_INSTRUCTIONS
      end

      def locals_for(bytecode, message)
        parameters = bytecode.parameters
        refuse("a splat among parameters") if parameters.keys.intersect?(%i[rest_start post_start kwrest])
        unless bytecode.argument_counts.cover?(message.arguments.size)
          refuse("this call of `#{message.name}` with #{message.arguments.size} arguments")
        end
        padded(message.arguments, bytecode.locals.size).tap do |locals|
          keywords_for(parameters, message).each { |name, value| locals[bytecode.locals.index(name)] = value }
          locals[parameters[:block_start]] = message.block if parameters[:block_start] && message.block
        end
      end

      def keywords_for(parameters, message)
        defaults = parameters.fetch(:keyword, []).to_h { |name, *default| [name, default] }
        (message.keywords.keys - defaults.keys).each { refuse("the keyword #{_1}: for `#{message.name}`") }
        defaults.to_h do |name, default|
          refuse("a call of `#{message.name}` without #{name}:") if default.empty? && !message.keywords.key?(name)
          [name, message.keywords.fetch(name) { literal(default.first) }]
        end
      end

      def padded(values, count) = Array.new(count) { values[_1] || NOTHING }
    end
  end
end
