# frozen_string_literal: true

require_relative "../test_helper"

# A map that reads a large concatenation, padding or roll is cut at its borders, and stores no copy of it.
class JoinsTest < CuriumTest
  on_each_device "a concatenation fuses with what makes its parts and with what reads it", signatures: false do
    x = grid(SFloat)
    turned = -> { SFloat.concatenate([-x[true, 100..], x[true, 0...100] * 2], axis: 1) }

    assert_fused(2, turned.call.evaluate + x) { turned.call + x }
    assert_equal turned.call.evaluate[true, (-1..0).step(-1)] + 1, turned.call[true, (-1..0).step(-1)] + 1
  end

  on_each_device "a part of a join that lies in one piece is one pass" do
    x = grid(Int8)

    assert_fused(1, x[2.., true] + 1) { Int8.concatenate([x * 2, x])[(side + 2).., true] + 1 }
  end

  on_each_device "rolls along both axes fuse, through a pending source", signatures: false do
    x = grid(UInt8)
    around = ->(a, axis, &each) { a + each.call(a.roll(1, axis:)) + each.call(a.roll(-1, axis:)) }
    expected = around.call(around.call(x, 0) { by_index(_1) }.evaluate, 1) { by_index(_1) }

    assert_fused(9, expected) { around.call(around.call(x, 0, &:itself), 1, &:itself) }
  end

  on_each_device "a stencil reads every kind of padding without storing it", signatures: false do
    x = grid(SFloat)
    stencil = ->(u) { u[0..-4, 1..-3] + u[3.., 1..-3] + u[1..-3, 0..-4] + (u[1..-3, 3..] * 2) }
    %i[constant edge reflect symmetric wrap].each do |mode|
      expected = stencil.call(by_index(x.pad([1, 2], mode:)))

      assert_fused(9, expected) { stencil.call(x.pad([1, 2], mode:)) }
    end
  end

  on_each_device "a join keeps its values when its source is written, flattened or reduced", signatures: false do
    x = grid(Int32)
    expected = by_index(x.roll(5, axis: 1))
    joins = Array.new(3) { x.roll(5, axis: 1) } << Int32.hstack([x[true, -5..], x[true, 0...-5]])

    assert_equal expected.flatten + 1, joins[0].flatten + 1
    assert_equal expected.sum(axis: 0), joins[1].sum(axis: 0)
    x[3, true] = 0

    joins.each { assert_equal expected + 1, _1 + 1 }
  end

  on_each_device "many steps of a periodic stencil equal the same steps one by one", signatures: false do
    run = lambda do |u, &each|
      12.times { u = each.call(u + u.roll(1, axis: 0) - u.roll(-2, axis: 0) + u.roll(3, axis: 1)) }
      u
    end
    start = grid(Int32)

    assert_equal run.call(start, &:evaluate), run.call(start, &:itself)
  end

  private

  # Large enough for nine launches to pay.
  def side = Curium.device.cpu? ? 203 : 2201
  def grid(type) = type.new(side, side).rand(20).evaluate

  # A reduction reads a join by its offsets, or stores it whole.
  def by_index(array) = array[false, :new].max(axis: -1).evaluate

  def assert_fused(launches, expected)
    Curium.evaluate(expected, yield) # a call that must compile is repeated, with its first launches
    actual = nil
    grown = growth { actual = yield.evaluate }

    assert_equal expected, actual
    assert_equal [launches, actual.byte_size], grown.values_at(:launches, :allocated_bytes)
  end
end
