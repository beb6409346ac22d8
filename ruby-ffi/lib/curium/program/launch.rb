# frozen_string_literal: true

module Curium
  class Program
    # The memory that a call of one kernel passes to the C library. A launch takes a few microseconds, and most are
    # much like the one before, so the memory is kept, and only what has changed is written.
    class Launch
      include Protocol

      # Where the fields of a curium_launch lie.
      GRID = 0
      BLOCK = 32
      SHARED_MEMORY = 64
      THREADS_SIZE = 72

      # @param may_write [Array<Boolean>] for each of a kernel's parameters
      # @return [Class] a subclass with +start(*arguments, grid, block, shared_memory, stream)+. It is written out for
      #   those parameters, because a loop over them would cost more than all of the library's checks.
      def self.for(may_write)
        Class.new(self).tap { _1.class_eval(<<~RUBY, __FILE__, __LINE__ + 1) }
          def start(#{may_write.each_index.map { |at| "a#{at}, " }.join}grid, block, shared_memory, stream) # a0, a1, grid
            #{may_write.each_with_index.map { |writes, at| line_for(at, writes) }.join('; ')} # write_value(0, a0) unless ...
            same = @grid == grid && @block == block && @shared_memory == shared_memory
            write_threads(grid, block, shared_memory) unless same
            use_stream(stream) unless stream == @stream
            use_trace unless Interrupts::COMPILE_TRACE.empty?
            status = ABI::Quick.curium_kernel_call(@kernel_id, @values, @count, @threads, @options)
            recover(status, :curium_kernel_call, [@kernel_id, @values, @count, @threads, @options]) unless status == 0
          end
        RUBY
      end

      # Asking a value for its class is slow too, so it is first taken for the kind of thing that was there before.
      def self.line_for(at, writes)
        same = "(id = @ids[#{at}]) ? id == a#{at}.instance_variable_get(:@handle_id) : a#{at}.equal?(@others[#{at}])"
        check = "a#{at}.__send__(:check_writable) if @ids[#{at}] && (@bases[#{at}] || a#{at}.frozen?)" if writes
        "write_value(#{at}, a#{at}) unless #{same}; #{check}"
      end
      private_class_method :line_for

      def initialize(kernel_id, count)
        super()
        @kernel_id = kernel_id
        @count = count
        # The zeros are null pointers, and a launch that is left to the library.
        @values = FFI::MemoryPointer.new(Values::SIZE, count)
        @ids = Array.new(count) # of the arrays, which must not be kept alive
        @bases = Array.new(count) # whether each has a base, which could be frozen
        @others = Array.new(count)
        @threads = FFI::MemoryPointer.new(THREADS_SIZE)
        @grid = @block = nil
        @shared_memory = 0
      end

      private

      def write_value(position, value)
        @ids[position] = nil
        @others[position] = self # which is no argument, in case this one is refused
        offset = position * Values::SIZE
        case value
        when Integer then write_integer(offset, value)
        when NArray then return write_array(position, value)
        when nil then write_id(offset, 0)
        when true, false then write_integer(offset, value ? 1 : 0)
        else Values.write(@values, offset, value)
        end
        @others[position] = value
      end

      def write_integer(offset, value)
        return @values.put_int64(offset, Values::INTEGER).put_int64(offset + 8, value) if value.bit_length < 64

        # A float may take one that is too wide for any integer. What no float takes is left for Values to refuse.
        Values.write(@values, offset, value.bit_length > 64 && value.abs <= Float::MAX ? value.to_f : value)
      end

      def write_array(position, array)
        write_id(position * Values::SIZE, id = Handle.id_of(array))
        @bases[position] = !array.instance_variable_get(:@viewed).nil?
        @ids[position] = id
      end

      def write_id(offset, id) = @values.put_int64(offset, Values::ARRAY).put_uint64(offset + 8, id)

      def write_threads(grid, block, shared_memory)
        @shared_memory = Float::NAN # which equals nothing, in case one of the three is refused
        write_extent(GRID, @grid = grid.dup)
        write_extent(BLOCK, @block = block.dup)
        @threads.put_int64(SHARED_MEMORY, integer(shared_memory))
        @shared_memory = shared_memory
      end

      def write_extent(offset, lengths)
        return @threads.put_int64(offset, 0) if lengths.nil?
        return @threads.put_int64(offset, 1).put_int64(offset + 8, integer(lengths)) unless lengths.is_a?(Array)
        raise ArgumentError, "a grid or a block has 1 to 3 lengths, not #{lengths}" unless lengths.size.between?(1, 3)

        @threads.put_array_of_int64(offset, [lengths.size, *lengths.map { integer(_1) }])
      end

      def integer(value)
        return value.to_i if (value in Integer | Float | Rational) && (value % 1).zero?

        raise TypeError, "grids, blocks and shared memory are given in whole numbers, not #{Shown[value]}"
      end
    end
    private_constant :Launch
  end
end
