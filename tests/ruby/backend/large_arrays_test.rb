# frozen_string_literal: true

require "etc"
require_relative "../test_helper"

# Arrays past 2^31 and 2^32 elements. Each test has a process of its own, so that its memory goes back afterwards.
#
# Its program has `n` elements to work on, and `flags`, which is zeros but for 1, 2 and 3 at `marks`.
class LargeArraysTest < CuriumTest
  GIB = 2**30
  LEAST_PROCESSORS = 8 # with fewer, these take minutes

  # @param bytes [Integer] what the program needs for each element
  # @yieldreturn what it should give, from n and the marks
  def self.large(name, program, bytes:, powers: [31, 32])
    powers.each do |power|
      on_each_device "#{name} past 2^#{power}", signatures: false do
        n = (2**power) + 70_656 # a multiple of 1,024
        marks = [5, (2**31) + 1, n - 2]
        require_room(n * bytes)

        assert_equal yield(n, marks).inspect, output_of(<<~RUBY)
          n, marks = #{n}, #{marks}
          flags = UInt8.zeros(n).tap { _1[marks] = [1, 2, 3] }
          print((#{program}).inspect)
        RUBY
      end
    end
  end

  large("element-wise operations", <<~RUBY, bytes: 2) { |n, _| [[2, 3, 4], n + 6, 3, n + 12, n] }
    sums = (flags + 1).evaluate
    [sums[marks].to_a, sums.sum, (flags[1..] > flags[..-2]).count_true, (sums.inplace + flags).sum, sums.fill(1).sum]
  RUBY

  large("sequences and random numbers", <<~RUBY, bytes: 2) { |n, marks| [marks, n - 1, true, false] }
    noise = UInt8.new(n).rand(256).evaluate
    [marks.map { Int64.new(n).seq[_1.._1].max }, Int64.new(n).seq.max,
     (noise[-65_536..].mean - 127.5).abs < 2, noise[-70_656..] == noise[...70_656]]
  RUBY

  large("reductions", <<~RUBY, bytes: 2) { |n, marks| [6, marks[2], marks[2], marks[1], n - 3, true, n] }
    [flags.sum, flags.argmax, flags.max_index, flags.eq(2).cast_to(Int8).argmax, flags.eq(0).count_true,
     flags.eq(3).any?, (flags.mean * n * n / 6).round]
  RUBY

  large("reductions along axes", <<~RUBY, bytes: 3) do |n, marks|
    [1024, n / 2, n / 1024].map do |columns|
      flags.reshape!(nil, columns)
      [1, 0].map { |axis| Curium.scope { flags.max(axis:).ne(0).where.to_a } }
    end
  RUBY
    [1024, n / 2, n / 1024].map { |columns| marks.map { _1.divmod(columns) }.transpose.map { _1.uniq.sort } }
  end

  large("cumsum", <<~RUBY, bytes: 2) { |n, marks| [[1, 3, 6], (n - marks[0]) + (2 * (n - marks[1])) + 6, 3, 3] }
    found = Curium.scope { flags.cumsum.then { [_1[marks].to_a, _1.sum] } }
    found + [1, 0].map { |axis| Curium.scope { flags.reshape!(nil, 1024).cumsum(axis:)[-1, -2] } }
  RUBY

  large("a running count", "Int64.ones(n).cumsum[-1]", bytes: 17, powers: [31]) { |n, _| n }

  large("sorts", <<~RUBY, bytes: 11) { [[0, 1, 2, 3], 6, [0, 3], 0] }
    found = Curium.scope { flags.sort.then { [_1[-4..].to_a, _1.sum] } }
    found << Curium.scope { flags.reshape!(nil, 1024).sort(axis: 1)[-1, -2..].to_a } << flags.median
  RUBY

  large("the order of a sort", "flags.argsort[-4..].to_a", bytes: 42, powers: [31]) { |n, marks| [n - 1, *marks] }

  large("searches", <<~RUBY, bytes: 3) { |n, marks| [marks, [1, 2, 3], [n - 3, 1, 1, 1], [n - 2, n]] }
    found = Curium.scope { [flags.ne(0).where.to_a, flags[flags > 0].to_a, flags.bincount.to_a] }
    flags[marks.first(2)] = 0
    flags[-1] = 3
    found << flags.searchsorted([1, 4]).to_a
  RUBY

  large("a selection", "flags.eq(0).where[-2..].to_a", bytes: 10) { |n, _| [n - 3, n - 1] }

  large("indexing", <<~RUBY, bytes: 2) { |n, _| [[3, 3, 3, 3], [2, 3], 3, [9, 2, 8], n - 4] }
    found = [[flags[n - 2], flags[-2], flags.reverse[1], flags[(0..).step(2)][-1]], flags[Int64[*marks]][1..].to_a]
    found << flags.view.reshape!(nil, 1024).transpose[-2, -1]
    flags.scatter_add([5, n - 2, 5], [4, 5, 4])
    flags[-1] = 1
    found << flags[marks].to_a << flags.eq(0).count_true
  RUBY

  large("copies", <<~RUBY, bytes: 3) { |n, marks| [marks[2], 1, n - 1, n - 1, n - 1 - (n / 1024), marks[2], n - 1] }
    copies = [-> { flags.dup }, -> { flags.reverse.dup }, -> { flags.roll(1) }, -> { flags[0..0].concatenate(flags) },
              -> { flags.view.reshape!(nil, 1024).transpose.dup }]
    found = copies.map { |copy| Curium.scope { copy.call.evaluate.argmax } }
    before = flags + 0
    flags[1..] = flags[..-2]
    found << before.argmax << flags.argmax
  RUBY

  large("transfers", <<~RUBY, bytes: 4) { |_, marks| [3, marks[2], marks[2]] }
    bytes = flags.to_binary
    [bytes.getbyte(-2), UInt8.from_binary(bytes).argmax, flags.to("cpu").argmax]
  RUBY

  private

  def require_room(bytes)
    if Curium.device.cpu? && Etc.nprocessors < LEAST_PROCESSORS
      skip "arrays past 2^31 elements need #{LEAST_PROCESSORS} processors, and there are #{Etc.nprocessors}"
    end
    needed = (bytes / GIB) + 2
    free = free_bytes / GIB
    skip "this needs #{needed} GiB on #{Curium.device}, and #{free} are free" if needed > free
  end

  def free_bytes
    return CUDA::Driver.cuMemGetInfo.first unless Curium.device.cpu?

    limits = Dir.glob("/sys/fs/cgroup/memory.max").filter_map { Integer(File.read(_1), exception: false) }
    [Integer(File.read("/proc/meminfo")[/^MemAvailable:\s*(\d+)/, 1]) * 1024, *limits].min
  end
end
