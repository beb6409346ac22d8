# frozen_string_literal: true

module Curium
  module Kernels
    # Checks that a call's arguments, and what its block captures, are of the kinds that some code was made for.
    #
    # Every call pays for that, and a loop over the checks would take longer than the rest of it. So each guard has a
    # method +pass?+ with its own written out, which takes the block and its arguments, and if they pass, adds the
    # readings' objects. Only numbers and the gem's own names go into that source.
    class Guard
      # These are called on Ruby's own objects, so no user's method can stand in for them.
      DIRECT_READERS = %i[binding local_variable_get receiver].freeze

      # @param arguments [Array] of one call
      # @param readings [Array<Reading>]
      def initialize(arguments, readings)
        @classes = arguments.map { _1.class if _1 in NArray }
        @readings = readings
        @arguments = readings.map { _1.arguments.first }
        instance_eval <<~RUBY, __FILE__, __LINE__ + 1
          # def pass?(objects)
          #   return false unless objects.size == 2
          #   object0, object1, = objects
          #   return false unless @classes[0] === object1
          #   return false unless (object2 = object0.binding; object2)
          #   return false unless (object3 = object2.local_variable_get(@arguments[1]); Float === object3)
          #   return false unless objects.push(object2, object3)
          #   true
          # rescue NameError, IndexError
          #   false
          # end
          def pass?(objects)
            return false unless objects.size == #{arguments.size + 1}
            #{(0..arguments.size).map { "object#{_1}," }.join} = objects
            #{conditions.join}
            true
          rescue NameError, IndexError
            false
          end
        RUBY
      end

      private

      def conditions
        given = @classes.map.with_index(1) do |expected, index|
          expected ? "@classes[#{index - 1}] === object#{index}" : "!(NArray === object#{index})"
        end
        read = @readings.each_with_index.map do |reading, place|
          "(object#{reading.index} = #{reader(reading, place)}; #{test(reading, place)})"
        end
        added = "objects.push(#{@readings.map { "object#{_1.index}" }.join(', ')})" unless @readings.empty?
        [*given, *read, *added].map { "return false unless #{_1}\n" }
      end

      def reader(reading, place)
        name = reading.reader.name
        source = reading.parent ? "object#{reading.parent}" : "@readings[#{place}].holder"
        return "@readings[#{place}].read_from(#{source})" unless DIRECT_READERS.include?(name)

        "#{source}.#{name}(#{"@arguments[#{place}]" if reading.arguments.any?})"
      end

      def test(reading, place)
        object = "object#{reading.index}"
        case reading.signature
        when :Binding then object
        when :Float then "Float === #{object}"
        when :Int64 then "Integer === #{object} && #{object}.bit_length < 64"
        else "@readings[#{place}].describes?(#{object})"
        end
      end
    end
  end
end
