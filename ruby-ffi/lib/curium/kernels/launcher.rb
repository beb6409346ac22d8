# frozen_string_literal: true

require_relative "loader"

module Curium
  module Kernels
    # Calls the library's kernel for some {Code}. Each method takes the objects that the code's sources are among.
    class Launcher
      # How each kind of curium_value is packed. An array's kind is 0.
      FORMATS = { Values::ARRAY => "x8Qx8", Values::INTEGER => "qqx8", Values::REAL => "qdx8" }.freeze

      # @param examples [Array] the objects of one call
      # @param argument_count [Integer] of the objects that follow the block
      def initialize(code, examples, argument_count, marks_failures:)
        @sources = code.sources.compact
        @written = code.written
        @argument_count = argument_count
        @result_count = code.results.size + (marks_failures ? 1 : 0)
        @owner = Loader.load(code, marks_failures:)
        kinds = kinds_of(examples) if @result_count == 1
        write_defer(kinds) if kinds
      end

      # @return [NArray, Array<NArray>] pending
      def call(objects)
        defer(objects) || begin
          operands = operands_for(objects) { broadcast_shape(objects[1, @argument_count].grep(NArray)) }
          results = Call.open do |call|
            call.list(:curium_scalar_kernel_map, @owner.id, call.values(operands), operands.size, count: @result_count)
          end
          results.one? ? results.first : results
        end
      end

      def for_each_index(shape, objects)
        objects.values_at(*@written).each { _1.__send__(:check_writable) }
        operands = operands_for(objects) { shape }
        Call.open do |call|
          call.invoke(:curium_scalar_kernel_for_each_index, @owner.id, Values.pack(shape), shape.size,
                      call.values(operands), operands.size, Curium.device.index)
        end
      end

      private

      # @return [Array<Integer>, nil] of their curium_values, unless one needs more than packing
      def kinds_of(objects)
        @sources.map do |source|
          case source == Translator::SEED ? nil : objects[source]
          when NArray then Values::ARRAY
          when Float then Values::REAL
          when Integer then Values::INTEGER
          else return nil
          end
        end
      end

      # The short way, which only a launcher that has written its own can take.
      def defer(_objects) = nil

      # The time goes to Ruby's own calls, so it makes few.
      def write_defer(kinds)
        @format = FORMATS.values_at(*kinds).join
        words = kinds.zip(@sources).map do |kind, source|
          kind == Values::ARRAY ? "objects[#{source}].__send__(:handle_id)" : "#{kind}, objects[#{source}]"
        end
        instance_eval <<~RUBY, __FILE__, __LINE__ + 1
          # def defer(objects)
          #   Deferring.scalar_kernel(@owner.id, [objects[1].__send__(:handle_id), 3, objects[3]].pack(@format), 2)
          # end
          def defer(objects)
            Deferring.scalar_kernel(@owner.id, [#{words.join(', ')}].pack(@format), #{kinds.size})
          end
        RUBY
      end

      # @yieldreturn [Array<Integer>] the shape of the points
      def operands_for(objects)
        @sources.map do |source|
          next objects[source] unless source == Translator::SEED || objects[source].is_a?(Array)

          Operation.beside(objects.values_at(*@sources - [Translator::SEED])) do
            source == Translator::SEED ? UInt64.new(yield).rand(2**64) : table(objects[source])
          end
        end
      end

      def table(numbers) = (numbers.first.integer? ? Int64 : DFloat).cast(numbers)

      # The library checks that they fit.
      def broadcast_shape(arrays)
        shapes = arrays.map(&:shape)
        (1..shapes.map(&:size).max).map { |back| shapes.filter_map { _1[-back] }.find { _1 != 1 } || 1 }.reverse
      end
    end
  end
end
