# frozen_string_literal: true

# An Array has a fixed size.
module Arrays
  def size = array_size(self)
  def empty? = size == 0
  def first = self[0]
  def last = self[-1]
  def to_a = self
  def dup = map { _1 }
  def freeze = frozen_array(self)
  def reverse = Array.new(size) { self[-1 - _1] }
  def +(other) = other.then { joined(self, _1) }
  def *(other) = Array.new(size * other) { self[_1 % size] }
  def zip(other) = block_given? ? zip(other).each { yield _1 } && nil : Array.new(size) { [self[_1], other[_1]] }
  def ==(other) = other.is_a?(Array) && size == other.size && zip(other).all? { |own, given| own == given }
  def <<(_item) = refuse_here("an Array that grows", "make it with Array.new(size, value)")
  def push(item) = self << item
  def [](index) = element_at(self, position_for(index))
  def position_for(index) = index.is_a?(Numeric) ? index.to_i : refuse_here("an Array's index that is no number")

  def []=(index, value)
    set_element(self, position_for(index), value)
  end

  def checked_position(index, text)
    fail_if(empty? | (index < -size) | (index >= size), IndexError, "index ", index, text)
    choose(index < 0, index.widened + size, index)
  end

  def each_index
    size.times { yield _1 } unless unrolled(size) { yield _1 }
    self
  end

  def each = each_index { yield self[_1] }
  def reverse_each = each_index { yield self[-1 - _1] }
  def map! = each_index { self[_1] = yield self[_1] }
  def fill(value = nil) = each_index { self[_1] = block_given? ? yield(_1) : value }
  def sort = block_given? ? refuse_here("`sort` with a block") : sorted(self)

  def sort!
    sorted = block_given? ? refuse_here("`sort!` with a block") : sort
    fill { sorted[_1] }
  end

  def unordered?(_other) = refuse_here("an order of Arrays", "use `min_by` or `max_by`")
  def check_order(other) = unordered?(other)
  def check_orders = size > 1 && each { _1.check_order(0) }

  def in_order(first, second)
    swaps = second < first
    [choose(swaps, second, first), choose(swaps, first, second)]
  end
end

# A long Array of numbers that the block has captured, which is passed as an NArray.
module Tables
  def size = axis_length(self, 0)
  def [](index) = access(self, :load, [position_for(index)])

  def []=(_index, _value)
    refuse_here("a write to a captured Array", "use an NArray, in Curium.parallel")
  end
end

# An NArray that the block has captured. Its elements are reached with an index for each axis, or with one.
module NArrays
  def ndim = axis_count(self)
  def shape = Array.new(ndim) { axis_length(self, _1) }
  def size = shape.reduce(1, :*)
  def empty? = size == 0
  def ==(_other) = refuse_here("a comparison of NArrays")
  def dup = refuse_here("a copy of an NArray")

  def indices_for(given)
    return given if given.size == ndim

    refuse_here("other than one index, or one for each axis of an array") unless given.size == 1
    rest = given[0].to_i.widened
    fail_if((rest < -size) | (rest >= size), IndexError, "index ", rest, " is outside the array's elements")
    shape.reverse.map { |length| (rest % length).tap { rest /= length } }.reverse
  end
end
