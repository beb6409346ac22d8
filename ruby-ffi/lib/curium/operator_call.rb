# frozen_string_literal: true

require_relative "protocol"
require_relative "values"

module Curium
  # A Call for curium_apply alone, where the result is known to have a given type and not to be empty.
  # A program's operators nearly all come through here, so it does as little as it can.
  class OperatorCall
    include Protocol

    IDLE = [] # rubocop:disable Style/MutableConstant -- the GVL makes pop and push atomic

    # Where the words lie, in the memory of two curium_values and a handle.
    FIRST = 8
    SECOND_KIND = Values::SIZE
    SECOND = SECOND_KIND + 8
    RESULT = 2 * Values::SIZE

    # @param second [Handle, Float, Integer, nil] an Integer fits int64_t
    # @return [NArray]
    def self.apply(number, first, second, type)
      call = IDLE.pop || new
      call.apply(number, first, second, type)
    ensure
      IDLE.push(call) if call
    end

    def initialize
      super
      @words = FFI::MemoryPointer.new(RESULT + 8).put_int64(0, Values::ARRAY)
      @result = @words + RESULT
    end

    def apply(number, first, second, type)
      fiber = Thread.current
      use_stream(fiber[:curium_stream])
      @words.put_uint64(FIRST, first.id)
      run(number, second ? write_second(second) : 1)
      owner = Handle.new(@words.get_uint64(RESULT), type)
      (fiber[:curium_scope] ? Call.open { |call| Scope.adopt(owner, call) } : owner).to_narray
    ensure
      # An interrupt, such as a timeout, may come before there is an owner.
      ABI::Quick.curium_release(@words.get_uint64(RESULT), nil) unless owner
      @words.put_uint64(RESULT, 0)
    end

    private

    # @return [Integer] the count of operands
    def write_second(value)
      case value
      when Float then @words.put_int64(SECOND_KIND, Values::REAL).put_double(SECOND, value)
      when Integer then @words.put_int64(SECOND_KIND, Values::INTEGER).put_int64(SECOND, value)
      else @words.put_int64(SECOND_KIND, Values::ARRAY).put_uint64(SECOND, value.id)
      end
      2
    end

    def run(number, count)
      status = ABI::Quick.curium_apply(number, @words, count, @result, @options)
      recover(status, :curium_apply, [number, @words, count, @result, @options]) unless status == 0
    end
  end
  private_constant :OperatorCall
end
