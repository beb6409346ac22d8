# frozen_string_literal: true

module Curium
  module Methods
    # What sorts and scans have in common. Each takes axes as a reduction does, and treats them as one.
    module AlongAxes
      private

      def chosen_axes(name, axes, axis)
        raise NArray::ShapeError, "#{name}: the array is empty, of shape #{shape}" if empty?

        axis_list(name, axis.nil? ? axes : [*axes, axis])
      end

      # Gives the block's array, or as in Numo, writes it over a receiver that is marked +inplace+.
      def replacing_if_inplace(&block)
        return Call.open(&block) unless inplace?

        check_writable
        result = Call.open(&block)
        store(result)
      ensure
        result&.free
      end
    end
  end
end
