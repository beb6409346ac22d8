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
      # Stands for any element of an Array, and for a Hash's key that is no name.
      ELEMENT = Object.new.freeze

      class << self
        def variables(owner, scope, names)
          reader = scope.eval("-> { [#{names.join(', ')}] }", __FILE__, __LINE__) # -> { [w, @rate] }
          new(owner, names, reader) do |values, changed|
            names.zip(values) do |name, value|
              next unless changed.include?(name) && !name.start_with?("(")

              scope.eval("->(_new) { #{name} = _new }", __FILE__, __LINE__).call(value) # ->(_new) { w = _new }
            end
          end
        end

        def instance_variables_of(object)
          names = INSTANCE_VARIABLES.bind_call(object)
          return if names.empty?

          new(object, names, READERS[names].bind(object)) do |values, changed|
            names.zip(values) { |name, value| object.instance_variable_set(name, value) if changed.include?(name) }
          end
        end

        # For those of the names that the object has no instance variable of yet.
        def missing_variables_of(object, wanted)
          names = wanted - INSTANCE_VARIABLES.bind_call(object)
          return if names.empty?

          new(object, names, READERS[names].bind(object)) do |_, changed|
            changed.each { object.remove_instance_variable(_1) }
          end
        end

        def class_variables_of(mod)
          names = mod.class_variables
          return if names.empty?

          new(mod, names, -> { names.map { mod.class_variable_get(_1) } }) do |values, _|
            names.zip(values) { |name, value| mod.class_variable_set(name, value) } # rubocop:disable Style/ClassVars
          end
        end

        def contents_of(container)
          case container
          when Array then new(container, nil, -> { container }) { |all, _| container.replace(all) }
          when Hash then entries_of(container)
          when Struct
            new(container, container.members, container.method(:to_a)) do |all, _|
              all.each_index { container[_1] = all[_1] }
            end
          else new(container, nil, -> { [container.dup] }) { |(text), _| container.replace(text) }
          end
        end

        private

        def entries_of(hash)
          names = hash.keys.flat_map { [nil, (_1 in Symbol | String) ? _1 : ELEMENT] }
          new(hash, names, hash.method(:flatten)) { |all, _| hash.clear.update(all.each_slice(2).to_h) }
        end
      end

      attr_reader :owner, :values, :reader

      # @param names [Array, nil] of the values, unless they are an Array's or a String's
      # @param reader [#call] gives the values
      # @yield sets them back to some values, of which those with some names have changed
      def initialize(owner, names, reader, &writer)
        @owner = owner
        @names = names
        @reader = reader
        @writer = writer
        @values = reader.call.dup
      end

      def array? = @names.nil? && (@owner in Array)

      def entries(&) = @names&.zip(@values, &)

      # @return [Array] the names of the values that have changed; nil stands for a size, a Hash's keys, or a text
      def changes
        now = @reader.call
        return [] if @values.eql?(now)
        return [nil] if now.size != @values.size || (@owner in String)

        changed = @values.each_index.reject { [@values[_1]].eql?([now[_1]]) }
        @names ? @names.values_at(*changed).uniq : [ELEMENT]
      end

      def restore = changes.then { @writer.call(@values, _1) unless _1.empty? }

      # @param ignored [Array] as {#changes} gives
      # @return [Watch, nil] one for the rest, which cannot restore them
      def without(ignored)
        return self if ignored.empty?
        return if !@names || ignored.include?(nil)

        kept = @names.each_index.reject { ignored.include?(@names[_1]) }
        Watch.new(@owner, [*@names.values_at(*kept), nil], -> { @reader.call.then { _1.values_at(*kept) << _1.size } })
      end
    end
  end
end
