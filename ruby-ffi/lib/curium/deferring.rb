# frozen_string_literal: true

require_relative "batches"

module Curium
  # The short way to an element-wise operation: one C call that passes only numbers, and neither launches nor fails.
  module Deferring
    NO_OPERAND = Object.new.freeze

    class << self
      # @param first [Handle]
      # @return [NArray, nil] nil if the operation must go through Operation#apply
      def apply(number, first, second = NO_OPERAND)
        batch, unused = BATCHES.current
        return unless (id = unused.pop)

        result(id, defer(id, number, first.id, second), batch, unused)
      end

      # @param like [Handle]
      # @return [NArray, nil] the value as an array with no axes, unless it needs another type or the general way
      def number_like(like, value)
        batch, unused = BATCHES.current
        return unless (id = unused.pop)

        result(id, defer_number(id, like, value), batch, unused)
      end

      private

      # Asking whether an array is a Float would search its sixty ancestors.
      def defer(id, number, first, second)
        if second.instance_of?(Float) then ABI::Quick.curium_defer_real(id, number, first, second)
        elsif second.is_a?(NArray)
          second.inplace? ? ABI::DECLINED : ABI::Quick.curium_defer_arrays(id, number, first, Handle.of(second).id)
        elsif second.equal?(NO_OPERAND) then ABI::Quick.curium_defer_arrays(id, number, first, 0)
        elsif second.is_a?(Integer) && second.bit_length < 64
          ABI::Quick.curium_defer_integer(id, number, first, second)
        else
          ABI::DECLINED
        end
      end

      def defer_number(id, like, value)
        if value.instance_of?(Float) && like.type.inexact? then ABI::Quick.curium_defer_real_like(id, like.id, value)
        elsif value.is_a?(Integer) && value.bit_length < 64
          ABI::Quick.curium_defer_integer_like(id, like.id, value)
        else
          ABI::DECLINED
        end
      end

      def result(id, deferral, batch, unused)
        if deferral == ABI::DECLINED
          unused.push(id)
          return
        end

        handle = Handle.new(id, ElementType::ALL[deferral % ABI::DEFERRED_LARGE], batch)
        handle.leave_batch if deferral >= ABI::DEFERRED_LARGE
        Call.open { |call| Scope.adopt(handle, call) } if Scope.current
        handle.to_narray
      end
    end
  end
  private_constant :Deferring
end
