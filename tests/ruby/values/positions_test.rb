# frozen_string_literal: true

require_relative "../test_helper"

class PositionsTest < CuriumTest
  on_each_device "an index that is no position raises, and changes nothing", signatures: false do
    a = DFloat[10, 20, 30]
    [DFloat[2, NAN], HFloat[-INFINITY], [2, NAN], [DFloat.cast(NAN)]].each do |index|
      calls = [-> { a[index] = -1 }, -> { a[index] }, -> { a.at(index) }, -> { a.scatter_add(index, 1) },
               -> { a.delete(index) }, -> { a.insert(index, 1) }]
      calls.each { assert_raises(IndexError, &_1) }
    end
    [NAN, INFINITY].each { |index| assert_raises(IndexError) { a[index] } }
    assert_equal [10, 20, 30], a.to_a
  end

  # The checker of signatures cannot take an endless Enumerator.
  on_each_device "every form of range is an index", signatures: false do
    a = DFloat[10, 20, 30]

    [(1..-1).each, (1..).each, (1..-1).step(1), (1..2).each, 1.step(-1), 1.upto(2)].each do |range|
      assert_equal [20, 30], a[range].to_a
    end
    assert_equal [[30, 20], [10, 20], [20]], [a[(1..-1).reverse_each], a[(..-2).each], a[(1...-1).each]].map(&:to_a)
    assert_error(IndexError, /1\.\.-1 cannot be part of a list/) { a[[0, 1..-1]] }
  end

  on_each_device "every form of range names axes" do
    a = Int32.new(2, 3, 4).seq

    [(0..2).step(2), (0..).step(2), (0..-1) % 2, 2.step(0, -2), [0, 2].each].each do |axes|
      assert_equal a.sum(axis: [0, 2]), a.sum(axis: axes)
      assert_equal a.sort(0, 2), a.sort(axis: axes)
      assert_equal a.reverse(0, 2), a.reverse(axes)
      assert_equal a.roll(1, axis: [0, 2]), a.roll(1, axis: axes)
    end
    assert_equal a.var(1, 2), a.var(axis: (1..-1).each)
    assert_equal Linalg.norm(a, axis: [1, 2]), Linalg.norm(a, axis: 1..)
    assert_equal FFT.fftn(a, axes: [0, 2]), FFT.fftn(a, axes: (0..).step(2))
    assert_error(ArgumentError, /1\.\.\.1 names no axis/) { a.sum(axis: 1...1) }
  end
end
