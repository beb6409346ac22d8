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

      # @param may_write [Array<Boolean>] for each of the kernel's parameters
      def initialize(kernel_id, may_write)
        super()
        @kernel_id = kernel_id
        @may_write = may_write
        @threads = FFI::MemoryPointer.new(THREADS_SIZE)
        @grid = @block = nil
        @shared_memory = 0
        make_room(may_write.size)
      end

      # The caller keeps the kernel and the arguments alive.
      def start(arguments, grid, block, shared_memory, stream)
        count = arguments.size
        make_room(count) if count > @numbers.size # too many still go to the library, for its message
        write_values(arguments, count)
        same = @grid == grid && @block == block && @shared_memory == shared_memory
        write_threads(grid, block, shared_memory) unless same
        use_stream(stream) unless stream == @stream
        status = ABI::Quick.curium_kernel_call(@kernel_id, @values, count, @threads, @options)
        recover(status, :curium_kernel_call, [@kernel_id, @values, count, @threads, @options]) unless status == 0
      end

      private

      # At each position it holds an array, of which only the id is kept, or a number.
      def make_room(count)
        @values = FFI::MemoryPointer.new(Values::SIZE, count)
        @ids = Array.new(count)
        @numbers = Array.new(count)
      end

      def write_values(arguments, count)
        position = -1
        while (position += 1) < count # a block would cost as much as its body
          value = arguments[position]
          if value.is_a?(NArray)
            value.__send__(:check_writable) if @may_write[position]
            id = value.__send__(:id)
            write_id(position, id) unless @ids[position] == id
          elsif !value || !@numbers[position].equal?(value)
            value.nil? ? write_id(position, 0) : write_number(position, value)
          end
        end
      end

      def write_id(position, id)
        @ids[position] = @numbers[position] = nil
        @values.put_int64(position * Values::SIZE, Values::ARRAY).put_uint64((position * Values::SIZE) + 8, id)
        @ids[position] = id
      end

      def write_number(position, value)
        @ids[position] = @numbers[position] = nil
        number = case value
                 when Integer then value.bit_length > 64 ? value.to_f : value # which a double can take
                 when true, false then value ? 1 : 0
                 else value
                 end
        Values.write(@values, position * Values::SIZE, number)
        @numbers[position] = value
      end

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

        raise TypeError, "grids, blocks and shared memory are given in whole numbers, not #{value.inspect[0, 80]}"
      end
    end
    private_constant :Launch
  end
end
