# frozen_string_literal: true

require_relative "../test_helper"

# Most operators take a shorter way into the library, and their small results share a finalizer.
class DeferringTest < CuriumTest
  # With a limit of 8M, by running short.
  COLLECT_FULLY = <<~RUBY
    begin
      Array.new(2) { DFloat.ones(2**19).evaluate }
      abort "there was room"
    rescue OutOfMemoryError
      GC.start
    end
  RUBY

  on_cpu "a result's class is that of its elements, whatever the numbers are", signatures: false do
    arrays = TYPES.map { _1[1, 1] }
    others = arrays + [2, 3, 2**40, 2**63, -1, 2.0, 0.5]
    wrong = arrays.product(%i[+ / ** < &], others).select do |array, operator, other|
      array.public_send(operator, other).then { _1.class != _1.dup.class }
    rescue TypeError, NoMethodError, RangeError, NArray::CastError # such operands have no result
      false
    end

    assert_empty wrong
  end

  on_cpu "a number that maximum or clip picks is rounded to the type", signatures: false do
    numbers = [0, -0.0, 0.1, 3, 2049, 70_000, (2**24) + 1, 2**62, 2**70, 1e300, NAN]
    calls = [->(a, n) { a.class.maximum(a, n) }, ->(a, n) { a.class.minimum(a, n, nan: true) },
             ->(a, n) { a.clip(n, nil) }, ->(a, n) { a.clip(nil, n) }]
    wrong = FLOATS.product(numbers, calls).reject do |type, number, call|
      array = type[-0.0, 0, 0.1, 2048, 2**24, NAN, INFINITY]
      [number, type[number]].map { call.call(array, _1) }.map { [_1.class, _1.to_binary] }.uniq.one?
    end

    assert_empty wrong
    assert_array Int32, [1, 2], Int32.maximum(Int32[0, 2], 1.5)
    assert_equal HFloat[Math.atan2(2048, 70_000)], HFloat::Math.atan2(HFloat[2048], 70_000)
  end

  on_each_device "a number on the left is an array, if the type beside it holds the number", signatures: false do
    wrong = spread_of(NUMBERS).product([0, 1, 100, -0.0, 0.5, INFINITY]).reject do |type, number|
      pair = [type[1].coerce(number).first, type.upcast(number.class).new.fill(number)]
      pair.map { [_1.class, _1.shape, _1.device, _1.to_binary] }.uniq.one?
    end

    assert_empty wrong
    assert_error(RangeError, /out of range for Int32/) { (2**40) + Int32[1] }
  end

  on_each_device "an operator minds errors, emptiness, inplace and scopes" do
    a = Int32[6, 8]

    assert_array Int32, [3, 4], a / Int32[2, 2]
    assert_raises(ZeroDivisionError) { a / Int32[2, 0] }
    assert_raises(NArray::ShapeError) { a / Int32[1, 2, 3] }
    assert_equal [0, 2], (a / Int32.new(0, 2)).shape
    assert_array Int32, [3, 4], a.dup.tap { _1.inplace / 2 }
    assert_array Int32, [3, 4], Int32[2, 2].tap { a / _1.inplace }
    leaked = nil
    Curium.scope { (leaked = a / 2).size }

    assert_raises(UnallocatedError) { leaked.to_a }
  end

  on_each_device "a reduction of one axis gives what it does of a list of one" do
    arrays = [DFloat[[1, NAN, 3], [4, 5, 6]], Int8[[1, 2], [3, 4]], SFloat[1, 2]]
    options = [{}, { keepdims: true }, { nan: true }]
    wrong = arrays.product(%i[sum mean max argmin], [0, -1], options).reject do |array, name, axis, more|
      [axis, [axis]].map { array.public_send(name, axis: _1, **more) }.map { [_1.class, _1.inspect] }.uniq.one?
    end

    assert_empty wrong
  end

  on_each_device "a reduction minds errors and scopes" do
    a = Int32[[6, 8]]
    leaked = nil
    Curium.scope { (leaked = a.sum(0)).size }

    assert_raises(UnallocatedError) { leaked.to_a }
    assert_raises(UnallocatedError) { Int32.new(2, 2).sum(0) }
    assert_raises(NArray::DimensionError) { a.sum(2) }
    assert_raises(NArray::ShapeError) { Int32.zeros(0, 2).sum(0) }
  end

  on_each_device "a small result outlives the others of its batch, frozen or not", signatures: false do
    a = DFloat[1, 2]
    kept = Array.new(200) { a + _1 }.each_slice(7).map(&:first)
    Ractor.make_shareable(kept.last)
    100.times { a + 1 }
    GC.start

    assert_equal Array.new(29) { [1.0 + (7 * _1), 2.0 + (7 * _1)] }, kept.map(&:to_a)
    assert_array DFloat, [2, 4], a * 2
  end

  on_cpu "a small result is whole after a full collection, however it was copied or changed", signatures: false do
    assert_equal "[[2.0, 3.0]]", output_of(<<~RUBY, "CURIUM_MEMORY_LIMIT" => "8M")
      a = DFloat[1, 2]
      half_copied = (a + 1).tap { _1.define_singleton_method(:initialize_copy) { |_| $copy = self } }.tap(&:clone)
      kept = [a + 1, (a + 1).tap(&:dup), (a + 1).freeze, Ractor.make_shareable(a + 1), (a + 1).reshape!(2, 1),
              Kernel.instance_method(:freeze).bind_call(a + 1).tap(&:shape).tap(&:shape), half_copied]
      2.times do
        #{COLLECT_FULLY}
        $copy = nil
      end
      print kept.map { _1.to_a.flatten }.uniq
    RUBY
  end

  on_cpu "freezing all that a small result refers to disturbs no other", signatures: false do
    assert_equal "[[2.0, 3.0]]", output_of(<<~RUBY, "CURIUM_MEMORY_LIMIT" => "8M")
      def freeze_all(object, seen = {}.compare_by_identity)
        return object if object.is_a?(Module) || seen.key?(object)

        seen[object] = true
        parts = object.is_a?(Hash) ? object.values : object.instance_variables.map { object.instance_variable_get(_1) }
        parts.each { freeze_all(_1, seen) }
        object.freeze
      end
      a = DFloat[1, 2]
      kept = [a + 1, (a + 1).tap(&:shape), freeze_all(a + 1), *Array.new(100) { a + 1 }]
      #{COLLECT_FULLY}
      print kept.map(&:to_a).uniq
    RUBY
  end

  on_each_device "survivors do not keep their batches' memory when it runs short", signatures: false do
    assert_equal "200", output_of(<<~RUBY, "CURIUM_MEMORY_LIMIT" => "8M")
      a = DFloat.ones(2048).evaluate
      kept = Array.new(200) { Array.new(64) { (a + _1).evaluate }.first }
      print kept.count { _1[0] == 1 }
    RUBY
  end

  on_cpu "a large result is released without waiting for small ones", signatures: false do
    assert_operator Integer(output_of(<<~RUBY)), :<, 2**22
      small = DFloat[1]
      kept = Array.new(50) { (DFloat.ones(2**17) + 1).evaluate && (small + 1) }
      GC.start
      print Curium.stats[:live_bytes]
    RUBY
  end
end
