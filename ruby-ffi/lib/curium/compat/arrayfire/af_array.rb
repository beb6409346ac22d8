# frozen_string_literal: true

module ArrayFire
  # An array of up to four dimensions, whose elements are given and read column by column.
  class Af_Array
    TYPES = {
      f32: Curium::SFloat, f64: Curium::DFloat, c32: Curium::SComplex, c64: Curium::DComplex, b8: Curium::Bit,
      s16: Curium::Int16, s32: Curium::Int32, s64: Curium::Int64,
      u8: Curium::UInt8, u16: Curium::UInt16, u32: Curium::UInt32, u64: Curium::UInt64
    }.freeze
    APPROXIMATION = 1e-3
    private_constant :TYPES, :APPROXIMATION

    # @param values [Curium::NArray] of up to four axes, which become the dimensions in order
    # @return [Af_Array] a copy
    def self.from_narray(values) = Grid.wrap(values.dup)

    # With no arguments, the array is empty.
    # @param ndims [Integer] how many of +dims+ count
    # @param elements [Array<Numeric>] column by column
    # @param type [Symbol] :f64, :f32, :c64, :c32, :b8, :s16, :s32, :s64, :u8, :u16, :u32 or :u64
    def initialize(ndims = 1, dims = [0], elements = [], type = :f64) # rubocop:disable Metrics/ParameterLists
      array_class = TYPES.fetch(type) { raise ArgumentError, "the type #{type.inspect} is none of #{TYPES.keys}" }
      grid = Grid.build(ndims, dims) do |shape|
        values = array_class.cast(elements)
        count = shape.reduce(:*)
        raise ArgumentError, "dims #{dims} need #{count} elements, not #{values.size}" unless values.size == count

        values.reshape(*shape)
      end
      Grid.assign(self, grid)
    end

    # @return [Curium::NArray] a copy whose shape is {#dims}
    def to_narray = @grid.reshape(*(is_empty ? [0] : dims))

    # @return [Array<Float, Complex>] column by column
    def elements = (is_complex ? @grid : Curium::DFloat.cast(@grid)).transpose.flatten.to_a

    # @return [Integer] up to the last dimension that is not 1; at least 1, unless the array is empty
    def ndims = is_empty ? 0 : (@grid.shape.rindex { _1 != 1 } || 0) + 1

    # @return [Array<Integer>]
    def dims = @grid.shape.first(ndims)

    # @return [Af_Array]
    def copy_array = dup

    # Starts the work that the array stands for.
    # @return [true]
    def eval = @grid.evaluate.then { true }

    # Makes the array empty. Its memory goes once no other array shares it.
    # @return [true]
    def release_array = initialize.then { true }

    # rubocop:disable Naming/AccessorMethodName, Naming/PredicateName -- these are arrayfire-rb's names
    def get_elements = @grid.size
    def get_type = TYPES.key(@grid.class)
    def is_empty = @grid.empty?
    def is_scalar = @grid.size == 1
    def is_row = ndims == 2 && dims.first == 1
    def is_column = ndims == 1 && !is_scalar
    def is_vector = dims.one? { _1 > 1 }
    def is_complex = %i[c32 c64].include?(get_type)
    def is_real = !is_complex
    def is_double = %i[f64 c64].include?(get_type)
    def is_single = %i[f32 c32].include?(get_type)
    def is_floating = is_double || is_single
    def is_realfloating = is_floating && is_real
    def is_integer = !is_floating && !is_bool
    def is_bool = get_type == :b8
    def is_sparse = false
    # rubocop:enable Naming/AccessorMethodName, Naming/PredicateName

    alias get_data_ptr elements
    alias to_cpu elements
    alias get_numdims ndims
    alias get_dims dims
    alias retain_array copy_array

    # Element by element, with an Af_Array or a number. A dimension of length 1 is repeated.
    %i[+ - * / < <= > >= =~ !~].each do |name|
      own = { "=~": :eq, "!~": :ne }.fetch(name, name)
      define_method(name) do |other|
        Grid.wrap(Grid.numbers(self).public_send(own, other.is_a?(Numeric) ? other : Grid.numbers(other)))
      end
    end

    %i[sin cos tan asin acos atan sinh cosh tanh asinh acosh atanh exp log2 log1p log10 sqrt cbrt erf erfc lgamma
       tgamma].each { |name| define_method(name) { Grid.wrap(Curium::NMath.public_send(name, Grid.inexact(self))) } }

    def floor = Grid.wrap(Grid.inexact(self).floor)
    def ceil = Grid.wrap(Grid.inexact(self).ceil)

    # Whether the dimensions and the elements are equal.
    def ==(other) = other.is_a?(Af_Array) && dims == other.dims && (is_empty || Grid.of(self =~ other).all?)

    # Whether there are as many elements, and each is within 0.001 of the other's.
    def approx_equal(other)
      own, theirs = [self, other].map { Grid.inexact(_1).transpose.flatten }
      own.size == theirs.size && (is_empty || (own.eq(theirs) | ((own - theirs).abs <= APPROXIMATION)).all?)
    end

    # @return [String] the four dimensions, and then the rows of each matrix
    def to_s
      matrices = is_empty ? [] : Grid.inexact(self).transpose(3, 2, 0, 1).to_a.flatten(1)
      text = matrices.map { |rows| rows.map { |row| "#{row.map { cell(_1) }.join(' ')}\n" }.join }
      "[#{@grid.shape.join(' ')}]\n#{text.join("\n")}"
    end

    def inspect = "#<#{self.class} #{get_type} #{dims} on #{@grid.device}>"

    private

    def cell(number) = number.real? ? format("%10.3f", number) : "(#{number.rect.map { format('%.3f', _1) }.join(',')})"
  end
end
