# frozen_string_literal: true

require "rbconfig"

module Curium
  module Kernels
    # Calls of the methods of captured objects, such as the block's +self+.
    module Objects
      FOREIGN_PATHS = ["<internal:", RbConfig::CONFIG["rubylibprefix"], "#{File.expand_path('../..', __dir__)}/"].freeze
      # These only read, so each call of the kernel can call them for it.
      READERS = { Hash => %i[[] fetch size length key?], Struct => %i[[]] }.freeze
      RESPONDS = Kernel.instance_method(:respond_to?)
      RECORDS = [Struct, *(::Data if defined?(::Data))].freeze

      private

      def deliver_to_object(receiver, message)
        if (receiver.object in KernelFunction) && Dispatch::CALLS.include?(message.name)
          return call_block(read(receiver.reading, :instance_variable_get, :@block), message.arguments)
        end

        method = method_of(receiver, message.name)
        check_visibility(method, message)
        code = RubyVM::InstructionSequence.of(method)&.then { Bytecode.of(_1) }
        return call_method(code, receiver, message, method.owner) if code && users?(code)
        return deliver_to_ruby(receiver, method.owner, message) if code || !reads?(method, message)

        read(receiver.reading, :__send__, message.name, *message.arguments.map(&:object))
      end

      def users?(code) = code.type == :method && !code.path.start_with?(*FOREIGN_PATHS)

      def method_of(receiver, name)
        @readings.object_of(@readings.read(receiver.reading, :method, name))
      rescue NameError
        refuse("a call of `#{name}`, which is not defined")
      end

      def check_visibility(method, message)
        return if message.functional || RESPONDS.bind_call(method.receiver, message.name)

        refuse("a call of the private method `#{message.name}`") if method.owner.private_method_defined?(message.name)
      end

      # Whether it is an attribute's reader, a Struct's, or a look-up of a known key.
      def reads?(method, message)
        return false unless message.block.nil? && message.arguments.all?(Known)
        return false if Signature.computes_values?(method.receiver)
        return READERS[method.owner].include?(method.name) if READERS.key?(method.owner)

        is_member = RECORDS.any? { method.owner < _1 } && method.receiver.members.include?(method.name)
        method.arity.zero? && (is_member || !method.source_location.nil?)
      end

      def deliver_to_ruby(receiver, owner, message)
        return deliver(Known.new(Math), message.dup.tap { _1.functional = false }) if owner == Math
        return from_library(:function, receiver, message) if [Kernel, BasicObject].include?(owner)

        refuse("a call of #{owner.singleton_class? ? "#{receiver.object}." : "#{owner}#"}#{message.name}")
      end
    end
  end
end
