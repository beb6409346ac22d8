# frozen_string_literal: true

require_relative "../test_helper"
require_relative "../support/slow_work"

# Inputs that other array libraries have got wrong. every_method_test.rb looks for each kind of fault in every method,
# and the faults of memory, threads, fork, caches and large sizes are in the files on those.
class KnownFaultsTest < CuriumTest
  include SlowWork

  on_each_device "an all-false mask selects an empty array, which has no minimum" do
    nothing = DFloat[[1, 2], [3, 4]].then { _1[_1 > 9] }

    assert_equal [0], nothing.flatten.shape
    assert_raises(NArray::ShapeError) { nothing.min }
  end

  on_each_device "no random numbers take no launch, and an odd count of normals is whole" do
    assert_equal 0, growth { assert_empty DFloat.new(0, 4).rand.evaluate }[:launches]
    assert_equal [9, 9], [DFloat.new(3, 3).rand_norm, Curium::Random::Generator.new.normal(3, 3)].map { _1.unique.size }
  end

  on_each_device "a vector is multiplied by a transposed matrix" do
    [Int32, SFloat].each { assert_array _1, [5, 11, 17], _1[1, 2].dot(_1[[1, 2], [3, 4], [5, 6]].transpose) }
  end

  on_each_device "the extremes of NaN, of infinities and of ties" do
    assert_equal [9, INFINITY, 0], [DFloat[2, 9, NAN].max, DFloat[INFINITY, INFINITY].min, SFloat.ones(5000).argmax]
    assert_predicate DFloat[NAN].min, :nan?
  end

  on_each_device "a NaN that the device made sorts last, whatever its sign bit" do
    [SFloat, DFloat].product([1, 5000]) do |type, copies|
      made = (type[3, INFINITY, 1] - type[0, INFINITY, 0]).repeat(copies)

      [made, -(0 - made)].each { assert_array type, [1, 3, NAN], _1.sort[(0..).step(copies)] }
    end
  end

  on_each_device "a column is whole, though another upload follows at once" do
    table = slowly(Int32.zeros(100_000, 2))
    table[true, 0] = Array(1..100_000)
    other = Int32.cast([-1] * 100_000)

    assert_equal [Array(1..100_000), -100_000], [table[true, 0].to_a, other.sum]
  end

  on_gpu "10,000 discarded results of 64 MB take bounded memory", signatures: false do
    assert_operator Integer(output_of(<<~RUBY)), :<=, 2**31
      x = SFloat.ones(16_000_000).evaluate
      10_000.times { (x + _1).evaluate }
      print Curium.stats[:peak_bytes]
    RUBY
  end

  on_each_device "a freed array gives one clear error, and the exit is quiet", signatures: false do
    assert_match(/freed/, output_of("DFloat[1, 2].free.then { |a| a.sum rescue print $!.message }"))
  end
end
