# frozen_string_literal: true

require_relative "compiling/remedies"

module Curium
  # What a block of {Curium.compile} has in place of a Float argument, and of a number that depends on its arrays, such
  # as a sum. It combines with numbers and arrays as the Integer or Float would, to the same bits. Whatever needs its
  # value in Ruby raises, since that differs from call to call.
  #
  # So the arithmetic operators, +abs+ and rounding work. Conversions such as +to_f+, comparisons with numbers, and
  # tests such as <tt>zero?</tt> raise {RecordingError}.
  class TracedNumber < Numeric
    KINDS = { Int64: 0, UInt64: 0, DFloat: 0.0, DComplex: Complex(0.0, 0.0) }.freeze
    private_constant :KINDS

    private_class_method :new

    # It has a term of the trace's formula, or else an array.
    def initialize(trace, term: nil, array: nil)
      super()
      @trace = trace
      @term = term
      @array = array
      @line = Compiling::SourceLines.here
    end

    # As the Integer's or the Float's method of this name. It takes a number, and an operator also an array.
    %i[+ - * / % ** fdiv].each { |name| define_method(name) { |other| combine(name, self, other) } }

    # As the Integer's or the Float's method of this name.
    %i[-@ abs floor ceil round truncate].each { |name| define_method(name) { |*digits| transform(name, digits) } }

    # Combines with an array, as an Integer would. With a number it raises {RecordingError}.
    %i[& | ^].each do |name|
      define_method(name) { |other| other.is_a?(NArray) ? combine(name, self, other) : refuse(name) }
    end
    alias modulo %
    alias pow **
    alias magnitude abs

    # Raises {RecordingError}, since it needs the value in Ruby. Only <tt><</tt>, <tt><=</tt>, <tt>></tt> and
    # <tt>>=</tt> with an array work, and give a mask.
    Compiling::Remedies::BY_METHODS.each do |names, remedy|
      names.each do |name|
        define_method(name) do |*arguments|
          is_mask = (arguments.first in NArray | Overriding) && LeftNumber::OPERATIONS.key?(name)
          is_mask ? combine(name, self, arguments.first) : refuse(name, remedy)
        end
      end
    end

    # The quotient, rounded down.
    def div(other) = integer? && other.integer? ? self / other : (self / other).floor

    # The number plus 1.
    def succ = self + 1

    # The number minus 1.
    def pred = self - 1

    # The square of a real number. A complex one raises {RecordingError}.
    def abs2 = real? ? self * self : refuse(:abs2)

    # The real part.
    def real = real? ? self : @trace.number_in(array.real)

    # The imaginary part.
    def imag = real? ? 0 : @trace.number_in(array.imag)
    alias imaginary imag

    # The complex conjugate.
    def conj = real? ? self : @trace.number_in(array.conj)
    alias conjugate conj

    # Whether it stands for an Integer.
    def integer? = example.integer?

    # Whether it stands for an Integer or a Float.
    def real? = example.real?

    # Lets a plain number stand on the left of an operator.
    def coerce(number) = [Compiling::LeftOperand.new(number), self]

    # True for the same object. For any other it raises {RecordingError}.
    def eql?(other) = equal?(other) || refuse(:eql?)

    def inspect = "#<#{self.class} for #{example.integer? ? 'an' : 'a'} #{example.class}>"

    private

    # @return [Numeric] a plain number of its kind
    def example
      return KINDS.fetch(Handle.of(@array).type.name) unless @term

      @trace.formula.kind_of(@term) == Float ? 0.0 : 0
    end

    # @return [Array(Integer, NArray)] its term and its array, of which either may be nil
    def parts_in(trace)
      return [@term, @array] if trace.equal?(@trace)

      Compiling.fail_at(@line, "this number was made while a compiled function was recorded, and has no value " \
                               "outside that; return it from the block")
    end

    def array = parts_in(Compiling.trace).last || (@array = @trace.parameter(@term))

    # For a comparison with a plain number on the left.
    def reversed(name, left) = public_send(name, left)

    def as_index = integer? ? array : refuse("indexing by a Float", "take its `floor`")

    def refuse(name, remedy = "keep it an array, as `keepdims: true` does, or return it and go on after the call")
      parts_in(Compiling.trace)
      if (method = Compiling::SourceLines.method_outside(__FILE__))
        name = method
        remedy = Compiling::Remedies.inside(method)
      end
      Compiling.refuse("`#{name}` of a number that differs from call to call", remedy)
    end

    def combine(name, left, right)
      return with_array(name, right) if right in NArray | Overriding
      raise TypeError, "#{Shown[right]} cannot be combined with a number" unless right.is_a?(Numeric)

      return @trace.sums.add(left, right) if name == :+ && @trace.sums&.under_way?(left, right)

      operands = [left, right]
      has_terms = operands.grep(TracedNumber).all? { _1.__send__(:parts_in, Compiling.trace).first }
      return in_formula(name, operands) if has_terms

      result = on_device(operands) { Compiling::DeviceArithmetic.new(@trace).binary(name, *_1) }
      result ? @trace.number_in(result) : refuse(name)
    end

    # As a plain number would, it brings a mask to its own kind.
    def with_array(name, other)
      other = other.cast_to(other.class.upcast(example.class)) if other.is_a?(Bit)
      Operation[LeftNumber::OPERATIONS.fetch(name) { refuse(name) }].apply_to_any([self, other])
    end

    def transform(name, digits)
      return in_formula(name, [self, *digits]) if parts_in(Compiling.trace).first
      return refuse(name) unless digits.empty? && (real? || name == :-@)

      @trace.number_in(Compiling::DeviceArithmetic.new(@trace).unary(name, array))
    end

    def in_formula(name, operands)
      formula = @trace.formula
      receiver, *others = operands.map do |operand|
        operand.is_a?(TracedNumber) ? operand.__send__(:parts_in, @trace).first : formula.constant(operand)
      end
      @trace.number_for(formula.apply(receiver, name, others))
    end

    # Yields the operands as arrays and plain numbers, unless the result would be neither an Integer nor a Float.
    def on_device(operands)
      kinds = operands.map { (_1.is_a?(TracedNumber) ? _1.__send__(:example) : _1).class }
      return unless kinds.all? { [Integer, Float].include?(_1) } || kinds.sort_by(&:name) == [Float, Rational]

      yield(operands.map { _1.is_a?(TracedNumber) ? _1.__send__(:array) : _1 })
    end
  end
end
