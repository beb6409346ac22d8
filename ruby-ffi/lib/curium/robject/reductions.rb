# frozen_string_literal: true

module Curium
  module Methods
    # The reductions and scans of an RObject. They take axes, +keepdims:+ and +nan:+ as those of DFloat do, and give an
    # element if no axis is left.
    module ObjectReductions
      # The sum, by the elements' <tt>+</tt>.
      def sum(...) = reduce_objects(:sum, ...)

      # The product, by the elements' <tt>*</tt>.
      def prod(...) = reduce_objects(:prod, ...)

      # The mean.
      def mean(...) = reduce_objects(:mean, ...)

      # The root of the mean square.
      def rms(...) = reduce_objects(:rms, ...)

      # The variance, which divides by the count less +ddof+.
      def var(*axes, ddof: 1, nan: false, **options)
        reduce_lines(:var, axes, **options) { variance_of(counted_elements(_1, nan), ddof) }.extract
      end

      # The square root of {#var}.
      def stddev(...) = var(...).then { |var| var.is_a?(RObject) ? var.map { Math.sqrt(_1) } : Math.sqrt(var) }

      # As {NArray}'s reduction of this name, by the elements' own order.
      { min: :<, max: :> }.each do |name, better|
        define_method(name) do |*axes, nan: false, **options|
          reduce_lines(name, axes, **options) { _1[extreme_index(_1, better, nan)] }.extract
        end

        define_method(:"arg#{name}") do |*axes, nan: false, **options|
          as_positions(reduce_lines(:"arg#{name}", axes, **options) { extreme_index(_1, better, nan) })
        end

        define_method(:"#{name}_index") do |*axes, nan: false, **options|
          as_positions(reduce_lines(__method__, axes, **options) { |line, at| at[extreme_index(line, better, nan)] })
        end
      end

      # The least and the greatest element.
      def minmax(...) = [min(...), max(...)]

      # The greatest element minus the least.
      def ptp(...) = max(...) - min(...)

      # The cumulative sum.
      def cumsum(...) = scan_objects(:cumsum, :+, ...)

      # The cumulative product.
      def cumprod(...) = scan_objects(:cumprod, :*, ...)

      private

      def reduce_objects(name, *axes, nan: false, **options)
        reduce_lines(name, axes, **options) { __send__(:"#{name}_of", counted_elements(_1, nan)) }.extract
      end

      def counted_elements(elements, nan) = nan ? elements.reject { nan_element?(_1) } : elements
      def sum_of(elements) = elements.empty? ? 0 : elements.reduce(:+)
      def prod_of(elements) = elements.empty? ? 1 : elements.reduce(:*)
      def mean_of(elements) = sum_of(elements) / elements.size.to_f
      def rms_of(elements) = Math.sqrt(mean_of(elements.map { _1.abs**2 }))

      def variance_of(elements, ddof)
        mean = mean_of(elements)
        sum_of(elements.map { (_1 - mean).abs**2 }) / [elements.size - ddof, 0].max.to_f
      end

      def as_positions(found) = found.ndim.zero? ? found.extract : found.cast_to(Int32)

      # @yieldparam elements [Array] those that reduce to one
      # @yieldparam indices [Array<Integer>] their row-major positions
      # @return [RObject]
      def reduce_lines(name, axes, axis: nil, keepdims: false)
        axes, lines = lines_along(name, axes, axis)
        elements = flat_elements
        lengths = shape.each_with_index.filter_map { |length, number| axes.include?(number) ? (1 if keepdims) : length }
        new_objects(lines.map { |line| yield line.map { elements[_1] }, line }, lengths)
      end

      def scan_objects(name, operator, *axes, axis: nil, nan: false)
        elements = flat_elements
        lines_along(name, axes, axis).last.each do |line|
          line.each_cons(2) { elements[_1.last] = scanned_element(elements.values_at(*_1), operator, nan) }
        end
        deliver_result(new_objects(elements))
      end

      def scanned_element(pair, operator, nan) = counted_elements(pair, nan).reduce(operator) || pair.first

      # @return [Array(Array<Integer>, Array<Array<Integer>>)] the axes, and the row-major positions in each line
      def lines_along(name, axes, axis)
        all = Array(0...ndim)
        axes = chosen_axes(name, axes, axis).then { _1.empty? ? all : all & _1 }
        order = Positions.list(Positions.counting(shape).transpose(*(all - axes), *axes))
        [axes, order.each_slice(shape.values_at(*axes).reduce(1, :*)).to_a]
      end
    end

    Objects.include(ObjectReductions)
  end
end
