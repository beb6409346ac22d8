# frozen_string_literal: true

module Curium
  module Compiling
    # A plain number on the left of an operator, with a traced one on the right.
    class LeftOperand
      def initialize(number)
        @number = number
      end

      %i[+ - * / % ** fdiv].each do |name|
        define_method(name) { |right| right.__send__(:combine, name, @number, right) }
      end
      def divmod(other) = [div(other), self % other]

      def div(other) = @number.integer? && other.integer? ? self / other : (self / other).floor

      %i[< <= > >= <=>].each { |name| define_method(name) { |right| right.__send__(:reversed, name, @number) } }
    end
  end
end
