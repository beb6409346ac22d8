# frozen_string_literal: true

require "curium"

# A seeded sequence of operations, views, writes, reductions, reads and frees. No choice depends on a
# value, so one seed gives one program however and wherever it is evaluated.
#
# A portable program feeds back only results that IEEE arithmetic fixes, so that two devices agree exactly.
class RandomProgram
  include Curium

  TYPES = [Bit, Int8, Int16, Int32, Int64, UInt8, UInt16, UInt32, UInt64,
           HFloat, BFloat, SFloat, SFloat, SFloat, DFloat, DFloat, SComplex, DComplex].freeze
  ACTIONS = { create: 2, unary: 3, binary: 8, with_number: 4, function: 2, select: 1, cast: 1, take_view: 5,
              reduce: 4, store: 4, update: 3, mask: 1, scatter: 1, shift: 2, read: 3, evaluate: 1, free: 1, forget: 2 }
            .flat_map { |action, weight| [action] * weight }.freeze
  LENGTH = 60

  # @param collect [Boolean] whether to run the garbage collector at random steps
  def initialize(seed, portable:, collect: false)
    @random = ::Random.new(seed)
    @collector = ::Random.new(seed + 1) if collect
    @portable = portable
    @lengths = pick([[3, 4, 5], [1, 2, 8], [4, 16, 33], [2, 7, 64], [3, 40, 1100], [4, 128, 256]])
    @arrays = []
    @log = []
    NArray.srand(seed)
  end

  # @return [Array<String>] what the program read, and the errors it met
  def run
    3.times { create }
    LENGTH.times do |step|
      attempt(step) { send(pick(ACTIONS)) }
      GC.start(full_mark: false) if @collector&.rand(20)&.zero?
    end
    @arrays.each { |array| attempt(:end) { record(array) } }
    @log
  end

  private

  def attempt(step)
    yield
  rescue Curium::Error, ZeroDivisionError, TypeError, RangeError => e
    @log << "#{step}: #{e.class}"
  end

  def pick(choices) = choices.sample(random: @random)
  def chance?(odds) = @random.rand(odds).zero?
  def any = chance?(2) ? @arrays.last : pick(@arrays)
  def number = pick([1, 2, 3, -2, 7, 0.5, -1.25, 3.7])
  def remember(result) = result.is_a?(NArray) ? @arrays << result : record(result)

  def record(value)
    return @log << value.inspect unless value.is_a?(NArray)

    flat = value.flatten
    sample = flat.size > 600 ? flat[(0..).step(flat.size / 200)] : flat
    unequal = value.is_a?(Bit) ? value.count_true : (value.view + 0).ne(flat[-1]).count_true
    @log << "#{value.class} #{value.shape} #{unequal} #{sample.to_a}"
  end

  # An array that broadcasts to the other's shape.
  def partner_of(array)
    pick(@arrays.select { _1.ndim <= array.ndim && broadcasts?(_1.shape, array.shape.last(_1.ndim)) })
  end

  def broadcasts?(lengths, to) = lengths.zip(to).all? { |length, wanted| [1, wanted].include?(length) }

  def call_if_defined(array, name, *arguments)
    remember(array.public_send(name, *arguments)) if array.respond_to?(name)
  end

  def create
    shape = pick([@lengths, @lengths.last(2), @lengths.last(2), @lengths.last(1), [@lengths[1], 1], [@lengths[1]] * 2])
    values = (Int32.new(*shape).seq(@random.rand(99), 7 + @random.rand(99)) % 23) - 9
    values = chance?(2) ? values.rand(-9, 14) : SFloat.new(*shape).rand(-9, 14) if chance?(3)
    array = (chance?(2) ? values : values * 0.375).cast_to(pick(TYPES))
    @arrays << (chance?(3) ? array : array.evaluate)
  end

  def unary
    array = any
    names = %i[-@ ~ square sign floor round conj real isnan dup]
    call_if_defined(array, pick(@portable && array.respond_to?(:imag) ? names : [*names, :abs]))
  end

  def binary
    array = any
    call_if_defined(array, pick(%i[+ + - - * * / % & | ^ < >= eq ne]), partner_of(array))
  end

  def with_number
    array = any
    return remember(number - array) if chance?(4) && !array.is_a?(Bit)

    chance?(6) ? call_if_defined(array, :**, pick([2, 3])) : call_if_defined(array, pick(%i[+ - * / >]), number)
  end

  def function
    array = any
    return remember(NMath.public_send(pick(%i[sin exp log tanh sqrt atan]), array)) unless @portable

    remember(NMath.sqrt(array)) unless array.respond_to?(:imag)
  end

  def select
    array = any
    remember(Curium.where(partner_of(array).ne(1), array, chance?(2) ? number : partner_of(array)))
  end

  def cast = remember(any.cast_to(pick(TYPES)))

  def index_for(length)
    first = @random.rand(length)
    last = first + @random.rand(length - first)
    positions = Array.new(1 + @random.rand(length.clamp(..50))) { @random.rand(-length...length) }
    ranges = [first..last, first..-1, (first..).step(2), (last..first).step(-1)]
    pick([true, true, true, :reverse, first, *ranges, positions])
  end

  def view_of(array)
    case @random.rand(7)
    when 0 then array.transpose(*Array(0...array.ndim).shuffle(random: @random))
    when 1 then array.flatten[index_for(array.size).then { _1.is_a?(Integer) ? _1.._1 : _1 }]
    when 2 then array.ndim < 4 ? array.expand_dims(@random.rand(array.ndim + 1)) : array.view
    when 3 then array.reshape(*array.shape.rotate)
    else array[*array.shape.map { index_for(_1) }, :rest].then { _1.is_a?(NArray) ? _1 : array.view }
    end
  end

  def take_view = remember(view_of(any))

  def reduce
    array = any
    name = pick(array.is_a?(Bit) ? %i[count_true all? any?] : %i[sum sum mean prod min max argmin argmax])
    axes = Array(0...array.ndim).sample(@random.rand(3), random: @random)
    options = { axis: axes, keepdims: chance?(2), nan: chance?(4) }
    return unless array.respond_to?(name)

    remember(@portable ? reduce_portably(array, name, options) : array.public_send(name, **options))
  end

  # Small whole numbers add up exactly in any order, and adding 0 drops the sign of a zero.
  def reduce_portably(array, name, options)
    return array.public_send(name, **options) unless array.respond_to?(:isnan)
    return array.public_send(name, **options) + 0 unless %i[sum mean prod].include?(name)

    whole = array.real.cast_to(Int8).cast_to(array.class) if array.respond_to?(:real)
    (whole || array.cast_to(Int8).cast_to(array.class)).public_send(name == :prod ? :sum : name, **options)
  end

  def store
    target = chance?(3) ? any : view_of(any)
    target.store(chance?(3) ? number : partner_of(target) || number)
  end

  def update
    target = chance?(2) ? any : view_of(any)
    target.inplace.public_send(pick(%i[+ - *]), partner_of(target) || number) unless target.is_a?(Bit)
  end

  # The mask follows from positions, so that the view's size does not depend on a value.
  def mask
    array = any
    chosen = (Int32.new(*array.shape).seq % (2 + @random.rand(3))).eq(0)
    chance?(2) ? remember(array[chosen]) : array[chosen] = number
  end

  def scatter
    array = any
    return if array.is_a?(Bit) || (@portable && array.respond_to?(:isnan))

    positions = Int32.new(1 + @random.rand(3000)).seq(@random.rand(99), @random.rand(99)) % array.size
    array.scatter_add(positions, positions * number)
  end

  # A write whose source overlaps it.
  def shift
    array = any
    return if array.is_a?(Bit) || array.shape.fetch(-1, 0) < 2

    array[false, 1..] = chance?(2) ? array[false, 0..-2] : array[false, 0..-2] + array[false, 1..].reverse
  end

  def read = chance?(2) ? record(any) : any.then { record(_1[@random.rand(_1.size)]) }
  def evaluate = any.evaluate
  def forget = @arrays.size > 4 && @arrays.delete_at(@random.rand(@arrays.size))

  def free
    array = forget or return
    array.free
    @arrays.unshift(array) if chance?(4)
  end
end
