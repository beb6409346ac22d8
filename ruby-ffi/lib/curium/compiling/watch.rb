# frozen_string_literal: true

module Curium
  module Compiling
    # The values that one scope, object or container holds, to be compared with what it holds later.
    class Watch
      INSTANCE_VARIABLES = Kernel.instance_method(:instance_variables)
      # For each list of instance variables, a method that reads them at once.
      READERS = Hash.new do |readers, names|
        source = "def read = [#{names.join(', ')}]"
        readers[names] = Module.new.tap { _1.module_eval(source) }.instance_method(:read)
      end

      class << self
        def variables(block, names)
          scope = block.binding
          reader = scope.eval("-> { [#{names.join(', ')}] }", __FILE__, __LINE__) # -> { [w, @rate] }
          new(block, names, reader) do |name, value|
            scope.eval("->(_new) { #{name} = _new }", __FILE__, __LINE__).call(value) # ->(_new) { w = _new }
          end
        end

        # @param ignored [Array<Symbol>]
        def instance_variables_of(object, ignored)
          names = INSTANCE_VARIABLES.bind_call(object) - ignored
          return if names.empty?

          new(object, names, READERS[names].bind(object)) { |name, value| object.instance_variable_set(name, value) }
        end

        def contents_of(container)
          case container
          when Array then new(container, nil, -> { container }) { container.replace(_1) }
          when Hash
            new(container, nil, container.method(:flatten)) { container.clear.update(_1.each_slice(2).to_h) }
          when Struct
            new(container, nil, container.method(:to_a)) { |all| all.each_index { container[_1] = all[_1] } }
          else
            encoding = container.encoding
            new(container, nil, -> { container.bytes }) { container.replace(_1.pack("C*").force_encoding(encoding)) }
          end
        end
      end

      attr_reader :owner, :values, :reader

      # @param names [Array, nil] of the values, unless they are a container's
      # @param reader [#call] gives the values
      # @yield sets one of them by its name, or all of a container's
      def initialize(owner, names, reader, &writer)
        @owner = owner
        @names = names
        @reader = reader
        @writer = writer
        @values = reader.call.dup
      end

      def contents? = @names.nil?

      def current? = @values.eql?(@reader.call)

      # @return [Array] the names of the values that have changed; for a container, nil stands for them all
      def changes
        return [] if current?
        return [nil] unless @names

        @names.zip(@values, @reader.call).reject { |_, old, new| [old].eql?([new]) }.map(&:first)
      end

      def restore = changes.each { @names ? @writer.call(_1, @values[@names.index(_1)]) : @writer.call(@values) }
    end
  end
end
