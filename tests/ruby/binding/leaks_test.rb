# frozen_string_literal: true

require "json"
require_relative "../test_helper"

# The `endurance` section of bench/ does the same for a million operations.
class LeaksTest < CuriumTest
  # glibc counts the blocks in its per-thread caches as in use, and YJIT allocates as methods grow hot.
  EXACT_HEAP = { "GLIBC_TUNABLES" => "glibc.malloc.tcache_count=0", "RUBY_YJIT_ENABLE" => nil }.freeze

  on_each_device "calls of every method leave no memory behind", signatures: false do
    arrays, heap = JSON.parse(output_of(<<~RUBY, EXACT_HEAP)).transpose
      require #{File.expand_path('../support/mixed_work', __dir__).dump}
      work = MixedWork.new(steps: 10)
      GC.disable # the library keeps as many pieces as one collection freed, so each must free the same
      print Array.new(11) { 4.times { work.round } && work.memory.values }.last(6)
    RUBY

    assert_equal 1, arrays.uniq.size, arrays
    assert_operator heap.each_cons(2).map { |before, after| after - before }.min, :<=, 0, heap
    assert_operator heap.last - heap.first, :<, 100_000, heap
  end
end
