# frozen_string_literal: true

require_relative "../test_helper"
require_relative "../support/every_method"

# The faults that users of array libraries meet in one method, looked for in all of them.
class EveryMethodTest < CuriumTest
  # Each gives a view with the elements of an array, which lie in another order.
  LAYOUTS = {
    "reversed" => ->(a) { a.reverse.dup.evaluate.reverse },
    "transposed" => ->(a) { a.transpose.dup.evaluate.transpose },
    "strided" => ->(a) { a.repeat(2, axis: 1).pad(1).evaluate[1..4, (1..8).step(2)] },
    "gathered" => ->(a) { a[[1, 0, 3, 2], true].dup.evaluate[[1, 0, 3, 2], true] }
  }.freeze

  LAYOUTS.each do |layout, view_of|
    on_each_device "a #{layout} view gives what its copy does", signatures: false do
      EveryMethod.each do |name, type, call|
        assert_equal outcome(call, *pair(type)), outcome(call, *pair(type).map(&view_of)), name
      end
    end
  end

  on_each_device "only a writer changes an argument, and only its receiver", signatures: false do
    EveryMethod.each do |name, type, call|
      arrays = pair(type)
      outcome(call, *arrays)
      kept = EveryMethod::WRITERS.include?(name) ? (1..) : (0..)

      assert_equal pair(type)[kept], arrays[kept], name
    end
  end

  on_each_device "a result that is no view keeps its value when its operands are written", signatures: false do
    EveryMethod.each do |name, type, call|
      arrays = pair(type)
      result = attempt(call, *arrays)
      next if result.is_a?(Enumerator) || [result].flatten.any? { shares_elements?(_1, arrays) }

      arrays.each { _1[0..2, 1..3] = 0 }

      assert_equal outcome(call, *pair(type)).first(1), [EveryMethod.plain(result)], name
    end
  end

  on_each_device "an operand that overlaps an inplace receiver acts as its copy does", signatures: false do
    EveryMethod.each do |name, type, call|
      next unless EveryMethod::WITH_ARRAY.include?(name)

      %i[transpose reverse].each do |view|
        alone, shared = Array.new(2) { pair(type).last }

        assert_equal outcome(call, alone.inplace, alone.send(view).dup.evaluate).first(2),
                     outcome(call, shared.inplace, shared.send(view)).first(2), "#{name} with its #{view}"
      end
    end
  end

  # On a GPU that is also held to the CPU's outcome.
  [[[0], [0, 4], [4, 0], [0, 0], [2, 0, 2]], [[], [1], [1, 1], [1, 1, 1]]].zip(%w[empty tiny]) do |shapes, kind|
    on_each_device "an array that is #{kind} gets a result or a plain refusal", signatures: false do
      shapes.each do |shape|
        EveryMethod.each do |name, type, call|
          outcomes = ["cpu", Curium.device].map do |device|
            Curium.with_device(device) { outcome(call, type.ones(shape).evaluate, type.ones(shape)) }
          end

          assert_equal(*outcomes, "#{name} of #{shape}") unless name == :device || name.start_with?("pin")
        end
      end
    end
  end

  on_each_device "a freed array is refused, unless the call reads none of its elements", signatures: false do
    EveryMethod.each do |name, type, call|
      arrays = pair(type).each(&:free)
      result = EveryMethod.plain(attempt(call, *arrays))

      assert_equal outcome(call, *pair(type)).first, result, name unless name in :allocate | :inspect
    rescue UnallocatedError => e
      assert_match(/freed/, e.message, name)
    end
  end

  on_each_device "a frozen array is refused by every writer, and by nothing else", signatures: false do
    refused = []
    EveryMethod.each do |name, type, call|
      arrays = pair(type).each(&:freeze)

      assert_equal outcome(call, *pair(type)).first, outcome(call, *arrays).first, name
    rescue FrozenError
      refused << name
    end

    assert_equal [*EveryMethod::WRITERS, :inplace!, :out_of_place!, :not_inplace!].sort, refused.sort
  end

  on_each_device "a new thread with a stream of its own gets the same result", signatures: false do
    stream = Stream.new
    EveryMethod.each do |name, type, call|
      arrays = pair(type)

      assert_equal outcome(call, *pair(type)), Thread.new { stream.use { outcome(call, *arrays) } }.value, name
    end
  end

  on_cpu "a long chain of one method gives what its steps do alone, on a fiber's small stack", signatures: false do
    EveryMethod.each do |name, type, call|
      result = attempt(call, *pair(type))
      next unless result.is_a?(type) && result.shape == [4, 4]

      chains = %i[itself evaluate].map { |step| ->(a, b) { 120.times.reduce(a) { |x, _| call[x, b].send(step) } } }

      assert_equal(*chains.map { |chain| Fiber.new { outcome(chain, *pair(type)) }.resume }, name)
    end
  end

  on_gpu "NaN, infinities and the least integer give what they do on the CPU", signatures: false do
    EveryMethod.each do |name, type, call|
      next if name == :device || name.start_with?("pin", "Linalg.", "FFT.")

      outcomes = ["cpu", Curium.device].map { Curium.with_device(_1) { outcome(call, *extremes(type)) } }

      assert_equal(*outcomes, name)
    end
  end

  if COMPILES_FIRST
    on_gpu "other lengths of the same kind compile nothing", signatures: false do
      EveryMethod.each do |name, type, call|
        compiles = [35, 39].map { |n| growth { outcome(call, *Array.new(2) { type.ones(n, n).evaluate }) }[:compiles] }

        assert_equal 0, compiles.last, name
      end
    end
  end

  test "each call is a fair one, which succeeds on a matrix or a row", signatures: false do
    refused = []
    EveryMethod.each do |name, type, call|
      cases = [pair(type), pair(type).map { _1[0, true] }, pair(type).map { _1[0..0, 0..0, :new] }]
      refused << name if cases.all? { attempt(call, *_1).is_a?(Class) }
    end

    assert_empty refused
  end

  private

  def pair(type) = EveryMethod.pair(type)

  def extremes(type)
    integers = [[-2**31, -1, 7, 7], [(2**31) - 1, 1, -1, 3]]
    rows = type == Int32 ? integers : [[NAN, INFINITY, 2, 2], [-INFINITY, 0, -1, 3]]
    [rows, rows.reverse].map { type.cast(_1 * 2) }
  end

  def attempt(call, *arrays)
    NArray.srand(1)
    result = nil
    capture_io { result = call.call(*arrays) } # cov warns of too few points
    result
  rescue *EveryMethod::REFUSALS => e
    e.class
  end

  # The result, and the arrays afterwards.
  def outcome(call, *arrays) = EveryMethod.plain([attempt(call, *arrays), *arrays])

  def shares_elements?(result, arrays)
    result.is_a?(NArray) && (arrays.any? { _1.equal?(result) } || result.send(:library_view?))
  end
end
