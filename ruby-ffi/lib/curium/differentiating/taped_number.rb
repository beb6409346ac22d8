# frozen_string_literal: true

module Curium
  module Differentiating
    # A Float that has a derivative, such as a sum in a differentiated block. It can be compared and printed, but
    # becomes a plain Float only once its gradient has been taken.
    class TapedNumber < TracedNumber
      %i[== != < <= > >= <=> eql?].each do |name|
        define_method(name) do |other|
          next super(other) if (other in NArray | Overriding) && LeftNumber::OPERATIONS.key?(name)

          value.public_send(name, plain(other))
        end
      end
      %i[zero? positive? negative? nan? finite? infinite? to_i to_int hash to_s inspect].each do |name|
        define_method(name) { value.public_send(name) }
      end
      %i[to_r to_c rationalize i].each { |name| define_method(name) { to_f.public_send(name) } }

      def to_f = @array.extract.then { _1.is_a?(TracedNumber) ? refuse(:to_f) : _1 }

      def clamp(*bounds)
        least, most = (bounds.first in Range) ? [bounds.first.begin, bounds.first.end] : bounds
        [[self, *least].max, *most].min
      end

      private

      def value = Curium.stop_gradient(self)

      def plain(other) = other.is_a?(TapedNumber) ? other.__send__(:value) : other

      def reversed(name, left) = left.public_send(name, value)

      def transform(name, digits) = digits.empty? ? super : value.public_send(name, *digits)

      def parts_in(_trace) = [nil, @array]

      def combine(name, left, right)
        return super unless name == :** && right.is_a?(Numeric)

        Operation[:power].apply([left, right].map { _1.is_a?(TracedNumber) ? _1.__send__(:array) : _1 }).extract
      end

      def refuse(name, _remedy = nil)
        name = Compiling::SourceLines.method_outside(__FILE__) || name
        raise GradientError, "`#{name}` would lose this number's derivative; use its operators, and NMath in place " \
                             "of Math, or pass it through Curium.stop_gradient"
      end
    end
  end
end
