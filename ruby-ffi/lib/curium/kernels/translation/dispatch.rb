# frozen_string_literal: true

module Curium
  module Kernels
    # Finds what a call does, by the sort of its receiver.
    module Dispatch
      NUMERIC = %i[integer float complex math].freeze
      CALLS = %i[call [] yield ===].freeze

      private

      def dispatch(receiver, name, *arguments) = deliver(receiver, Calls::Message.new(name, arguments, {}))

      # Of a method that only the library has.
      def call_library(receiver, name) = from_library(sort_of(receiver), receiver, Calls::Message.new(name, [], {}))

      def deliver(receiver, message)
        check_refinements(message.name)
        return primitive(message) if message.functional && primitive?(message.name)

        sort = sort_of(receiver)
        union = sort ? (message.arguments.grep(Union).first if NUMERIC.include?(sort)) : receiver
        return deliver_to(sort, receiver, message) unless union

        each_case(union) do |one|
          own, *arguments = [receiver, *message.arguments].map { _1 == union ? one : _1 }
          deliver(own, message.dup.tap { _1.arguments = arguments })
        end
      end

      # A case that Ruby would raise for, such as +nil+ in a sum, raises only at the points that have it.
      def each_case(value, &)
        @splits += 1 if value.is_a?(Union)
        @flow.split(value, &)
      ensure
        @splits -= 1 if value.is_a?(Union)
      end

      def mismatch(error, text)
        @splits.zero? ? raise(CompileError, "#{frame.location}: #{text}") : @flow.fail_if(Known.new(true), error, text)
      end

      # @return [Symbol, nil] one of Library::SORTS, or nil for a union
      def sort_of(value)
        case value
        when Variable then value.kind
        when Known then sort_of_known(value)
        when Composite then value.form
        when LocalArray then :array
        when GivenArray then value.reading.signature.first
        when Closure then :closure
        when Captured then :object
        end
      end

      def sort_of_known(value)
        refuse("an Array or a block that an earlier iteration of a loop has made") if value.equal?(STALE)
        return value.kind if value.kind.is_a?(Symbol)

        { nil => :nil, Math => :math }.fetch(value.object, :object)
      end

      def deliver_to(sort, receiver, message)
        return deliver_to_object(receiver, message) if receiver.is_a?(Captured)
        if sort == :closure && CALLS.include?(message.name)
          return call_closure(receiver, message.arguments, message.keywords)
        end

        check_method(sort, receiver, message.name) unless frame.library? || (sort in :narray | :object)
        message.name = Library::ALIASES.fetch(message.name, message.name)
        folded(receiver, message) || built_in(sort, receiver, message) || from_library(sort, receiver, message)
      end

      def built_in(sort, receiver, message)
        return indexed(receiver, message) if sort == :narray
        return operate(receiver, message.name, *message.arguments) if sort in :integer | :float | :boolean
        return unless receiver in Known[Module, _]

        owner = receiver.object
        check_definition(owner.singleton_class, message.name) if owner.respond_to?(message.name)
        module_function_of(owner, message)
      end

      def module_function_of(owner, message)
        case [owner.name, message.name]
        in ["Array", :new] then new_array(message)
        in ["Kernel", :lambda] then primitive(message)
        in ["Random" | "Kernel", :rand] then from_library(:function, NOTHING, message)
        in ["Complex", :rect | :polar] | ["Integer", :sqrt] => names
          from_library(:function, NOTHING, message.dup.tap { _1.name = names.join("_").downcase.to_sym })
        in [_, :===] then @flow.split(message.arguments.first) { Known.new(sort_class(_1) <= owner || false) }
        else nil
        end
      end

      def sort_class(value)
        value.is_a?(Captured) ? Signature::CLASS.bind_call(value.object) : Library::SORTS.fetch(sort_of(value)).first
      end

      def description_of(value)
        name = sort_class(value).to_s
        article = name.start_with?(/[AEIO]/) ? "an" : "a"
        { nil: "nil", boolean: "true or false" }.fetch(sort_of(value), "#{article} #{name}")
      end

      def from_library(sort, receiver, message)
        bytecode = Library.find(sort, message.name) || missing(sort, receiver, message.name)
        return call_method(bytecode, receiver, message) if message.block || !bytecode.needs_block?

        parts = [receiver, *message.arguments, *message.keywords.values]
        Composite.new(:enumerator, parts, [message.name, *message.keywords.keys])
      end
    end
  end
end
