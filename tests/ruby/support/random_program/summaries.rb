# frozen_string_literal: true

class RandomProgram
  # The Writer's actions that combine many elements: reductions, scans, sorts, searches and products.
  module Summaries
    WEIGHTS = { reduce: 8, normalize: 2, spread: 1, scan: 2, order: 3, search: 1, product: 2 }.freeze

    private

    def reduce
      with_array do |name, array|
        names = %i[sum sum mean prod min max ptp argmin argmax max_index count_true count_false all? any?]
        method = pick(names.select { array.respond_to?(_1) })
        options = "axis: #{axes(array)}, keepdims: #{chance?(2)}#{', nan: true' if chance?(5)}"
        compute(reduction(name, array, method, options))
      end
    end

    # Adding 0 drops the sign of a zero, which depends on the order.
    def reduction(name, array, method, options)
      return "#{name}.#{method}(#{options})" unless @portable && array.respond_to?(:isnan)
      return "#{name}.#{method}(#{options}) + 0" unless %i[sum mean prod].include?(method)

      "#{summable(name, array)}.#{method == :prod ? :sum : method}(#{options})"
    end

    # A reduction that is broadcast back, as in a softmax.
    def normalize
      with_array(:max) do |name, array|
        options = "axis: #{pick([-1, -1, axis(array)])}, keepdims: true"
        compute("#{name} #{pick(%w[- *])} (#{reduction(name, array, pick(%i[max sum]), options)})")
      end
    end

    def spread
      return if @portable

      with_array(:square) { |name, array| compute("#{name}.#{pick(%w[var stddev rms])}(axis: #{axes(array)})") }
    end

    def scan
      with_array(:cumsum) do |name, array|
        method = @portable && array.respond_to?(:isnan) ? :cumsum : pick(%i[cumsum cumsum cumprod])
        compute("#{summable(name, array)}.#{method}(axis: #{axes(array)})")
      end
    end

    def order
      with_array(:sort) do |name, array|
        compute(pick(["#{name}.sort(axis: #{axes(array)})", "#{name}.sort_index(axis: #{axes(array)})",
                      "#{name}.argsort(axis: #{axis(array)})", "#{name}.median(axis: #{axes(array, 1)})"]))
      end
    end

    def search
      with_array(:unique) do |name, array|
        compute(pick(["#{name}.unique", "#{name}.unique(return_inverse: true, return_counts: true)",
                      "#{name}.flatten.sort.searchsorted(#{partner(array.shape)})", "#{mask(name, array)}.where",
                      "#{name}.cast_to(UInt8).flatten.bincount", "#{name}.histogram(bins: 4, range: [-8, 8])"]))
      end
    end

    def product
      with_array(:square) do |name, array|
        next if array.ndim.zero? || array.size > 5000

        left = summable(name, array)
        right = array.ndim > 1 && chance?(2) ? "#{left}.swapaxes(-1, -2)" : "#{left}.flatten[0...#{array.shape.last}]"
        compute(chance?(4) ? "#{left}.mulsum(#{left}, axis: -1) + 0" : "#{left}.dot(#{right}) + 0")
      end
    end
  end
end
