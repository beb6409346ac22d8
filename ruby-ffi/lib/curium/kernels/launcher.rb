# frozen_string_literal: true

require_relative "loader"

module Curium
  module Kernels
    # Calls the library's kernel for some {Code}. Each method takes the objects that the code's sources are among.
    class Launcher
      WRITERS = { Values::ARRAY => :put_uint64, Values::INTEGER => :put_int64, Values::REAL => :put_double }.freeze

      # Memory for the values of a short call. The GVL makes pop and push atomic.
      IDLE = [] # rubocop:disable Style/MutableConstant -- it is a pool
      MAX_SHORT_VALUES = 32

      # @param examples [Array] the objects of one call
      # @param argument_count [Integer] of the objects that follow the block
      def initialize(code, examples, argument_count, marks_failures:)
        @sources = code.sources.compact
        @written = code.written
        @argument_count = argument_count
        @result_count = code.results.size + (marks_failures ? 1 : 0)
        @owner = Loader.load(code, marks_failures:)
        kinds = kinds_of(examples) if @result_count == 1 && @sources.size <= MAX_SHORT_VALUES
        instance_eval(defer_source(kinds), __FILE__, __LINE__) if kinds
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
      def defer_source(kinds)
        <<~RUBY
          def defer(objects)
            memory = IDLE.pop || FFI::MemoryPointer.new(Values::SIZE, MAX_SHORT_VALUES)
            #{kinds.each_with_index.map { |kind, place| write_value(kind, place) }.join('; ')}
            result = Deferring.scalar_kernel(@owner.id, memory, #{kinds.size})
            IDLE << memory
            result
          end
        RUBY
      end

      def write_value(kind, place)
        offset = place * Values::SIZE
        object = "objects[#{@sources[place]}]#{'.__send__(:handle_id)' if kind == Values::ARRAY}"
        "memory.put_int64(#{offset}, #{kind}).#{WRITERS.fetch(kind)}(#{offset + 8}, #{object})"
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
