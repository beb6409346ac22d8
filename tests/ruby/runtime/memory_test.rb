# frozen_string_literal: true

require_relative "../test_helper"

# Most of these run in a process of their own, for its peak_bytes and its CURIUM_MEMORY_LIMIT.
class MemoryTest < CuriumTest
  MIB = 2**20

  on_each_device "discarded results are collected with no help", signatures: false do
    count, size = Curium.device.cpu? ? [200, 16] : [2000, 256]
    peak = output_of(<<~RUBY)
      x = SFloat.ones(#{size * MIB / 4}).evaluate
      #{count}.times { (x + _1).evaluate }
      print Curium.stats[:peak_bytes]
    RUBY

    assert_operator Integer(peak), :<=, 32 * size * MIB
  end

  on_each_device "results that grew old before they died are collected under a limit", signatures: false do
    assert_equal "[57.0, 58.0, 59.0]", under_limit(<<~RUBY)
      recent = []
      60.times do |step|
        recent = [*recent.last(2), DFloat.new(#{MIB}).fill(step).evaluate]
        3.times { GC.start(full_mark: false) }
      end
      print recent.map { _1[0] }
    RUBY
  end

  on_each_device "small pending reductions do not keep large dead arrays alive", signatures: false do
    assert_equal Array.new(60) { _1 * 1024.0 }.to_s, under_limit(<<~RUBY)
      sums = Array.new(60) { DFloat.new(1024, 1024).fill(_1).evaluate.sum(0) }
      print sums.map { _1[0] }
    RUBY
  end

  on_each_device "a pending total does not keep every term alive", signatures: false do
    assert_equal "60.0", under_limit("print 60.times.sum(DFloat[0]) { DFloat.ones(#{MIB}).evaluate }[-1]")
  end

  on_each_device "a pending total of a few large terms is stored while there is room", signatures: false do
    [13, 15].each do |size|
      assert_equal "30.0", under_limit("print 30.times.sum(DFloat[0]) { DFloat.ones(#{size * MIB / 8}).evaluate }[-1]")
    end
  end

  on_each_device "a scope bounds memory while its arrays are still referred to", signatures: false do
    assert_equal (8 * MIB).to_s, under_limit(<<~RUBY)
      held = []
      60.times { Curium.scope { (held << DFloat.ones(#{MIB}).evaluate).size } }
      print Curium.stats[:peak_bytes]
    RUBY
  end

  on_each_device "running out of memory raises at the call that evaluates, which can be repeated", signatures: false do
    message, *values = under_limit(<<~RUBY).lines(chomp: true)
      a = DFloat.ones(#{3 * MIB}).evaluate
      ballast = a.dup.evaluate
      b = a + 1
      begin
        b.evaluate
      rescue OutOfMemoryError => e
        puts e.message
      end
      ballast.free
      puts b.evaluate[-1], a[-1]
    RUBY

    assert_match(/#{Curium.device}.* #{24 * MIB} bytes.*CURIUM_MEMORY_LIMIT is #{64 * MIB}/, message)
    assert_equal %w[2.0 1.0], values
  end

  on_each_device "a write that runs out of memory changes nothing", signatures: false do
    assert_equal "refused [0.0, #{(5 * MIB) - 1}.0]", under_limit(<<~RUBY)
      a = DFloat.new(#{5 * MIB}).seq.evaluate
      begin
        a.store(a.reverse)
      rescue OutOfMemoryError
        print "refused "
      end
      print [a[0], a[-1]]
    RUBY
  end

  on_each_device "a small result lets go of an operand that was stored after it was built", signatures: false do
    assert_equal "true", under_limit(<<~RUBY)
      rows = Array.new(30) do |i|
        table = DFloat.new(1000, 1000).seq(i)
        table[0, true].dup.tap { table.evaluate }
      end
      print rows.each_with_index.all? { |row, i| row[0] == i }
    RUBY
  end

  on_each_device "small results let go of small operands too", signatures: false do
    assert_equal "2000", under_limit("print Array.new(2000) { DFloat.ones(1000, 8).evaluate.mean(axis: 0) }.size")
  end

  on_each_device "work in place, and fused work, need no room for a second array", signatures: false do
    assert_equal "[[3.0, 3.0], 8.0, 1.0, 0.0]", under_limit(<<~RUBY)
      array = DFloat.ones(5000, 1000).evaluate
      means = array.mean(axis: 0)
      array.inplace * 2
      extremes = (array + 1).minmax
      cube = (array.inplace**3)[0]
      array[array > 0] = 0
      print [extremes, cube, means[0], array.sum]
    RUBY
  end

  on_each_device "an array that is larger than the device can be sliced, but not stored" do
    huge = DFloat.new(2**45).seq

    assert_error(OutOfMemoryError, /#{2**48} bytes/) { huge.evaluate }
    assert_equal (2**46) - 3, huge[-2..].sum
  end

  on_each_device "a limit that is no size is an error", signatures: false do
    assert_match(/CURIUM_MEMORY_LIMIT is "lots"/, output_of(<<~RUBY, "CURIUM_MEMORY_LIMIT" => "lots"))
      begin
        DFloat[1]
      rescue ArgumentError => e
        print e.message
      end
    RUBY
  end

  on_each_device "positions and sizes past 32 bits are whole", signatures: false do
    assert_equal "[#{(2**31) + 9}, #{2**32}]", output_of(<<~RUBY)
      bytes = UInt8.zeros((2**31) + 10)
      bytes[-1] = 1
      print [bytes.argmax, (Int8.zeros(2**32) + 1).sum]
    RUBY
  end

  private

  def under_limit(program) = output_of(program, "CURIUM_MEMORY_LIMIT" => "64M")
end
