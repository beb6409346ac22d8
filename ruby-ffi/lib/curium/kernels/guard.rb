# frozen_string_literal: true

module Curium
  module Kernels
    # Checks that a call's arguments, and what its block captures, are of the kinds that some code was made for.
    #
    # Every call pays for that, and a loop over the checks would take longer than the rest of it. So each guard has a
    # method +pass?+ with its own written out, which takes the block and its arguments, and perhaps what {#scope_in}
    # gave. If they pass, it adds the readings' objects. Only numbers and the gem's own names go into that source.
    class Guard
      # These are called on Ruby's own objects, so no user's method can stand in for them.
      DIRECT_READERS = %i[binding local_variable_get receiver].freeze

      # @param arguments [Array] of one call
      # @param readings [Array<Reading>]
      def initialize(arguments, readings)
        @readings = readings
        @objects = [] # that the source refers to
        @binding = readings.find { _1.parent == 0 && _1.signature == :Binding }
        instance_eval(source(arguments), __FILE__, __LINE__)
      end

      # @param objects [Array] that have passed
      # @return [Binding, nil] the block's, which saves a later call of that very block from making one
      def scope_in(objects) = @binding && objects[@binding.index]

      private

      def source(arguments)
        <<~RUBY
          def pass?(objects, scope = nil)
            return false unless objects.size == #{arguments.size + 1}
            #{(0..arguments.size).map { "object#{_1}," }.join} = objects
            #{conditions(arguments).map { "return false unless #{_1};" }.join}
            true
          rescue NameError, IndexError
            false
          end
        RUBY
      end

      def conditions(arguments)
        given = arguments.map.with_index(1) do |argument, index|
          (argument in NArray) ? "#{name_of(argument.class)} === object#{index}" : "!(NArray === object#{index})"
        end
        read = @readings.map { "(object#{_1.index} = #{reader(_1)}; #{test(_1, "object#{_1.index}")})" }
        added = "objects.push(#{@readings.map { "object#{_1.index}" }.join(', ')})" unless @readings.empty?
        [*given, *read, *added]
      end

      def name_of(object) = "@objects[#{@objects.push(object).size - 1}]"

      def reader(reading)
        return "scope || object0.binding" if reading.equal?(@binding)

        source = reading.parent ? "object#{reading.parent}" : name_of(reading.holder)
        arguments = reading.arguments.map { name_of(_1) }
        name = reading.reader.name
        return "#{source}.#{name}(#{arguments.join(', ')})" if DIRECT_READERS.include?(name)

        "#{name_of(reading.reader)}.bind_call(#{[source, *arguments].join(', ')})"
      end

      def test(reading, object)
        return object if reading.signature == :Binding

        [*quick_test(reading.signature, object), "#{name_of(reading)}.describes?(#{object})"].join(" || ")
      end

      # @return [String, nil] a condition that is enough for the signature, and is quicker than working that out
      def quick_test(signature, object)
        case signature
        in :Float then "Float === #{object}"
        in :Int64 then "Integer === #{object} && #{object}.bit_length < 64"
        in Known then "#{name_of(signature.object)}.equal?(#{object})"
        in Integer then "#{name_of(signature)}.equal?(#{object})"
        in [:itself, same] then "#{name_of(same)}.equal?(#{object})"
        in [:narray, type, rank] then "#{name_of(Curium.const_get(type))} === #{object} && #{object}.ndim == #{rank}"
        in [:object, type, false] unless Hash >= type
          "#{name_of(type)}.equal?(Signature::CLASS.bind_call(#{object}))"
        in [RubyVM::InstructionSequence => code, Module => owner]
          "Method === #{object} && #{name_of(code)}.equal?(RubyVM::InstructionSequence.of(#{object})) && " \
          "#{name_of(owner)}.equal?(#{object}.owner)"
        else nil
        end
      end
    end
  end
end
