# frozen_string_literal: true

# What follows from +each+.
module Enumerables
  def count(value = :none)
    return count { _1 == value } unless same?(:none, value)
    return item_count unless block_given?

    total = firm_of(0)
    each { |item| total += 1 if yield item }
    total
  end

  def item_count = count { true }
  def sum(initial = 0, &block) = add_up(initial, &block)

  # As in Ruby, Floats are added with Kahan and Babuska's compensation.
  def add_up(initial)
    total = firm_of(initial)
    error = 0.0
    each do |item|
      term = block_given? ? yield(item) : item
      following = total + term
      if following.is_a?(Float)
        is_larger = device(:greater_equal, total.to_f.abs, term.to_f.abs) # with no margin, since either way will do
        lost = choose(is_larger, (total - following) + term, (term - following) + total)
        error = choose(following.finite?, error + lost, error)
      end
      total = following
    end
    total.is_a?(Float) ? total + error : total
  end

  def reduce(initial = :none, operator = nil)
    return reduce(operator ? initial : :none) { |a, b| send_to(a, operator || initial, b) } unless block_given?

    is_first = same?(:none, initial)
    result = is_first ? nil : firm_of(initial)
    each do |item|
      result = is_first ? item : yield(result, item)
      is_first = false
    end
    result
  end

  def min = block_given? ? refuse_here("`min` with a block") : extreme(:at_most)
  def max = block_given? ? refuse_here("`max` with a block") : extreme(:at_least)
  def minmax = block_given? ? refuse_here("`minmax` with a block") : [min, max]
  def min_by = best_by(1) { yield _1 }
  def max_by = best_by(-1) { yield _1 }

  def extreme(selection)
    has_nan = false
    found = reduce do |best, item|
      has_nan |= best.unordered?(item)
      send_to(best, selection, item)
    end
    fail_if(has_nan, ArgumentError, "comparison with NaN failed")
    found
  end

  def best_by(sign)
    best = nil
    each do |item|
      key = yield item
      best = [key, item] if best.nil? || best[0].check_order(key) || (sign > 0 ? key < best[0] : key > best[0])
    end
    best && best[1]
  end

  def all? = !any? { |item| !(block_given? ? yield(item) : item) }
  def none? = !any? { |item| block_given? ? yield(item) : item }
  def include?(value) = any? { _1 == value }

  def any?
    each { |item| return true if block_given? ? yield(item) : item }
    false
  end

  def find
    each { |item| return item if yield item }
    nil
  end

  def index(value = :none)
    uses_block = block_given? && same?(:none, value)
    each_with_index { |item, position| return position if uses_block ? yield(item) : item == value }
    nil
  end

  def each_with_index
    position = firm_of(-1)
    each { |item| yield with_position(item, position += 1) }
    self
  end

  def map
    items = to_a
    Array.new(items.size) { yield items[_1] }
  end

  def flat_map = map { yield _1 }.reduce([]) { |all, part| all + (part.is_a?(Array) ? part : [part]) }
end

# Of Integers, to iterate, and of any real numbers, to test.
module Ranges
  def begin = part(self, 0)
  def end = part(self, 1)
  def first = self.begin
  def last = self.end
  def exclude_end? = part(self, :detail)
  def ===(other) = cover?(other)
  def include?(other) = cover?(other)
  def ==(_other) = refuse_here("a comparison of Ranges")
  def to_a = Array.new(size) { whole_begin + _1 }
  def whole_begin = first.is_a?(Integer) ? first.widened : refuse_here("a loop over a Range that starts at no Integer")
  def whole_end = last && (exclude_end? ? last.ceil.widened - 1 : last.floor)
  def size = choose(whole_end < whole_begin, 0, whole_end - whole_begin + 1)
  def item_count = size
  def %(other) = step(other) { yield _1 }

  # As in Ruby, these three take no time, whatever the size.
  def min = block_given? ? refuse_here("`min` with a block") : (first if cover?(first))

  def max
    refuse_here("`max` with a block") if block_given?
    return (last if first <= last) unless exclude_end?

    refuse_here("`max` of a Range that excludes a Float") unless last.is_a?(Integer)
    last - 1 if whole_begin < last
  end

  def sum(initial = 0, &block)
    return add_up(initial, &block) if block_given? || !initial.is_a?(Integer)

    ends = whole_begin + whole_end
    initial + (size.even? ? size / 2 * ends : ends / 2 * size)
  end

  def check_ends = fail_if(first.unordered?(last), ArgumentError, "bad value for range")

  def cover?(other)
    refuse_here("`cover?` of a Range") if other.is_a?(Range)
    return false unless other.is_a?(Numeric)

    is_below_end = last.nil? || (exclude_end? ? other < last : other <= last)
    (first.nil? || first <= other) & is_below_end
  end

  def each
    if exclude_end? && last
      index = whole_begin
      while index < last
        yield index
        index += 1
      end
    else
      whole_begin.count_through(whole_end, 1) { yield _1 }
    end
    self
  end

  def reverse_each
    whole_end.widened.count_through(whole_begin, -1) { yield _1 }
    self
  end

  def step(stride = 1)
    fail_if(stride < 0, ArgumentError, "a Range's step can't be negative; use `step` or `downto` of a number")
    first.step_through(last, stride, exclude_end?) { yield _1 }
    self
  end
end

# What an iterator gives without a block.
module Enumerators
  def each = enumerate(self) { yield _1 }
  def ==(_other) = refuse_here("a comparison of Enumerators")

  def with_index(offset = 0)
    position = offset.widened - 1
    each { |item| yield with_position(item, position += 1) }
  end

  def each_with_index(&block) = with_index(0, &block)

  def to_a
    position = firm_of(-1)
    items = []
    each do |item|
      fixed(position += 1)
      items += [item]
    end
    items
  end
end
