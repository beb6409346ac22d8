# frozen_string_literal: true

require_relative "batches"

module Curium
  # The short way to an element-wise operation or a reduction: one C call that passes only numbers, and neither
  # launches nor fails. Each method gives an NArray, or nil if the operation must go the general way. The time goes to
  # Ruby's own calls, so they make few.
  module Deferring
    class << self
      # @param operand [Integer] the id of a handle
      def unary(number, operand)
        batch, unused = BATCHES.current
        batch, unused = BATCHES.start if unused.empty?
        return unless (id = unused.pop)

        result(id, ABI::Quick.curium_defer_arrays(id, number, operand, 0), batch, unused)
      end

      # @param first [Integer] the id of a handle
      def binary(number, first, second)
        batch, unused = BATCHES.current
        batch, unused = BATCHES.start if unused.empty?
        return unless (id = unused.pop)

        # Asking whether an array is a Float would search its sixty ancestors.
        deferral = if second.instance_of?(Float) then ABI::Quick.curium_defer_real(id, number, first, second)
                   elsif second.is_a?(NArray) && (other = second.__send__(:id_unless_inplace))
                     ABI::Quick.curium_defer_arrays(id, number, first, other)
                   elsif int64?(second) then ABI::Quick.curium_defer_integer(id, number, first, second)
                   end
        result(id, deferral || ABI::DECLINED, batch, unused)
      end

      # The value as an array with no axes, unless it needs another type.
      # @param like [Integer] the id of a handle, which has that type
      def number_like(like, type, value)
        batch, unused = BATCHES.current
        batch, unused = BATCHES.start if unused.empty?
        return unless (id = unused.pop)

        deferral = if value.instance_of?(Float) && type.inexact?
                     ABI::Quick.curium_defer_real_like(id, like, value)
                   elsif int64?(value) then ABI::Quick.curium_defer_integer_like(id, like, value)
                   end
        result(id, deferral || ABI::DECLINED, batch, unused)
      end

      # @param array [Integer] the id of a handle
      def reduction(number, array, axis, flags)
        return unless int64?(axis)

        batch, unused = BATCHES.current
        batch, unused = BATCHES.start if unused.empty?
        return unless (id = unused.pop)

        result(id, ABI::Quick.curium_defer_reduce(id, number, array, axis, flags), batch, unused)
      end

      # @param kernel [Integer] the id of a handle
      # @param values [FFI::Pointer] curium_values
      def scalar_kernel(kernel, values, count)
        batch, unused = BATCHES.current
        batch, unused = BATCHES.start if unused.empty?
        return unless (id = unused.pop)

        result(id, ABI::Quick.curium_defer_scalar_kernel(id, kernel, values, count), batch, unused)
      end

      private

      def int64?(value) = value.is_a?(Integer) && value.bit_length < 64

      def result(id, deferral, batch, unused)
        if deferral == ABI::DECLINED
          unused.push(id)
          nil
        elsif deferral >= ABI::DEFERRED_LARGE || (!Interrupts::SCOPE_TRACE.empty? && Scope.current)
          result_with_handle(id, deferral, batch)
        else
          ElementType::ALL[deferral].array_class.allocate.__send__(:attach_batched_id, id, batch)
        end
      end

      def result_with_handle(id, deferral, batch)
        handle = Handle.new(id, ElementType::ALL[deferral % ABI::DEFERRED_LARGE], batch)
        handle.leave_batch if deferral >= ABI::DEFERRED_LARGE
        Call.open { |call| Scope.adopt(handle, call) } if Scope.current
        handle.to_narray
      end
    end
  end
  private_constant :Deferring
end
