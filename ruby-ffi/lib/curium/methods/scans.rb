# frozen_string_literal: true

module Curium
  module Methods
    # Cumulative sums and their kin, in the array's shape and type. Without axes they run through all the elements.
    # With <tt>nan: true</tt> they skip NaN. A receiver that is marked +inplace+ gets the result.
    module Scans
      # @return [NArray] the cumulative sum
      def cumsum(*axes, **options) = scan_named(:cumsum, :sum, axes, **options)

      # @return [NArray] the cumulative product
      def cumprod(*axes, **options) = scan_named(:cumprod, :prod, axes, **options)

      # @!method cummax(*axes, axis: nil, nan: false)
      #   @return [NArray] the cumulative maximum
      # @!method cummin(*axes, axis: nil, nan: false)
      #   @return [NArray] the cumulative minimum
      Functions.taking("array scan_options").each do |name|
        define_method(name) do |*axes, axis: nil, nan: false|
          axes = Values.integers(chosen_axes(name, axes, axis))
          replacing_if_inplace { compute_named(name, axes, nan ? ABI::NAN : 0) }
        end
      end

      private

      def scan_named(name, reduction, axes, axis: nil, nan: false, keepdims: false) # rubocop:disable Lint/UnusedMethodArgument -- as in Numo
        axes = chosen_axes(name, axes, axis)
        arguments = [ABI::REDUCTIONS.index(reduction), handle_id, Values.pack(axes), axes.size, nan ? ABI::NAN : 0]
        replacing_if_inplace { |call| call.array(:curium_scan, *arguments) }
      end
    end

    Numbers.include(Scans)
  end
end
