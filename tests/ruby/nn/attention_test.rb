# frozen_string_literal: true

require_relative "../support/network_test_case"

class AttentionTest < NetworkTestCase
  def by_definition(query, key, value, mask: nil, diagonal: nil, scale: query.shape[-1]**-0.5)
    key, value = [key, value].map { _1.ndim > 2 ? _1.repeat(query.shape[-3] / _1.shape[-3], axis: -3) : _1 }
    weights = NMath.exp(query.dot(key.swapaxes(-1, -2)) * scale)
    weights *= mask.is_a?(Bit) ? DFloat.cast(mask) : NMath.exp(mask) if mask
    weights = weights.tril(diagonal) if diagonal
    (weights / weights.sum(axis: -1, keepdims: true).clip(1e-300, nil)).dot(value)
  end

  def operands(batch, heads, queries, keys, width, key_heads: heads, value_width: width)
    [spread(*batch, heads, queries, width), spread(*batch, key_heads, keys, width, seed: 2),
     spread(*batch, key_heads, keys, value_width, seed: 3)].map { _1 * 2 }
  end

  on_each_device "plain, scaled, causal, and with grouped heads" do
    [operands([], 2, 3, 5, 4), operands([2, 1], 4, 5, 3, 2, key_heads: 2), operands([2], 1, 4, 4, 3, value_width: 5),
     operands([], 1, 3, 4, 2).map { _1[0, false] }].each do |arrays|
      lower = arrays[1].shape[-2] - arrays[0].shape[-2]

      assert_near by_definition(*arrays), NN.attention(*arrays)
      assert_near by_definition(*arrays, diagonal: 0, scale: 0.3), NN.attention(*arrays, causal: true, scale: 0.3)
      assert_near by_definition(*arrays, diagonal: lower), NN.attention(*arrays, causal: :lower_right)
    end
  end

  on_each_device "masks broadcast, and a query that sees no key gives zeros" do
    arrays = operands([2], 2, 3, 5, 4)
    [[5], [3, 1], [3, 5], [2, 1, 1, 5], [2, 3, 5], [2, 2, 3, 5]].each do |shape|
      [spread(*shape, seed: 4) > 0, spread(*shape, seed: 4)].each do |mask|
        assert_near by_definition(*arrays, mask:, diagonal: 0), NN.attention(*arrays, mask:, causal: true)
      end
    end
    assert_equal 0, NN.attention(*arrays, Bit.zeros(5)).abs.max(nan: true)
  end

  on_each_device "batches broadcast" do
    query, key, value = operands([3], 2, 2, 4, 2)
    arrays = [query, key[0, false], value[1..1, false]]

    assert_near by_definition(*arrays), NN.attention(*arrays)
  end

  on_each_device "derivatives, also of a mask", signatures: false do
    assert_derivatives(*operands([], 2, 3, 3, 2, key_heads: 1)) { |*all| NN.attention(*all, causal: true) }
    assert_derivatives(*operands([], 1, 2, 3, 2)) { |*all| NN.attention(*all, mask: Bit[[0, 0, 0], [1, 0, 1]]) }
    assert_derivatives(*operands([], 2, 2, 3, 2), spread(3)) { |*all, mask| NN.attention(*all, mask:, causal: true) }
  end

  [[[2], 4, 1, 700, 64], [[1], 2, 1, 5000, 24], [[2], 3, 17, 17, 32], [[1], 1, 2, 40, 256]].each do |sizes|
    on_each_device "each type of #{sizes.flatten}", signatures: false do
      mask = Int32.new(sizes[3]).seq % 7 < 5

      assert_each_type(*operands(*sizes), noise: 4096) { |*all| NN.attention(*all, causal: :lower_right) }
      assert_each_type(*operands(*sizes, key_heads: 1), noise: 4096) do |*all|
        NN.attention(*all, mask: mask.to(all[0].device))
      end
    end
  end

  # Tensor cores take the weights of the values in a half type.
  def assert_flash(arrays, types: [BFloat], &block) = assert_each_type(*arrays, types:, noise: 2**16, &block)

  [[[3], 4, 130, 130, 32], [[1], 6, 300, 77, 72], [[1], 2, 50, 700, 128]].each do |sizes|
    on_gpu "tiles of #{sizes.flatten} on tensor cores" do
      arrays = operands(*sizes, key_heads: 2)
      by_key = Int32.new(sizes[3]).seq % 7 < 5

      assert_flash(arrays, types: [HFloat, BFloat]) { |*all| NN.attention(*all, causal: :lower_right) }
      assert_flash(arrays) { |*all| NN.attention(*all, mask: by_key.to(all[0].device), causal: true) }
      assert_flash(arrays) { |*all| NN.attention(*all, mask: SFloat.cast(spread(*sizes[2..3]))) }
    end
  end

  on_gpu "long sequences of half types, from one projection" do
    [[2, 600, 3, 6, 64], [2, 1500, 3, 8, 16]].each do |shape|
      assert_flash([spread(*shape) * 2], types: [HFloat, BFloat]) do |all|
        NN.attention(*Array.new(3) { all[true, true, _1, true, true].transpose(0, 2, 1, 3) }, causal: true)
      end
    end
  end

  [[700, 803], [1900, 2301]].each do |queries, keys|
    on_gpu "#{keys} keys with masks, fewer queries and grouped heads" do
      arrays = operands([2], 4, queries, keys, 32, key_heads: 2)
      padding = Int32.new(2, 1, 1, keys).seq % keys < Int32[0, 500][true, :new, :new, :new]

      assert_flash(arrays) { |*all| NN.attention(*all, causal: :lower_right) }
      assert_flash(arrays) { |*all| NN.attention(*all, mask: padding.to(all[0].device)) }
      assert_flash(arrays) { |*all| NN.attention(*all, mask: SFloat.cast(spread(queries, keys))) }
    end
  end

  [[2, 256], [8, 2048]].each do |heads, length|
    on_gpu "of #{length} queries, those whose every key has a huge negative term still weigh them" do
      [[BFloat, SFloat, -1e9], [BFloat, SFloat, -7.7e33], [BFloat, BFloat, -BFloat::MAX], [HFloat, HFloat, -65_504],
       [HFloat, SFloat, -3e20], [HFloat, SFloat, -SFloat::MAX]].each do |type, mask_type, term|
        *others, value = operands([], heads, length, length, 64).map { type.cast(_1) }
        mask = mask_type.zeros(length, length).tap { _1[100.., true] = term }
        of_values = Curium.grad { SFloat.cast(NN.attention(*others, _1, mask:)).sum }.call(value)

        # Each query's weights add up to 1.
        assert_near SFloat.ones(heads, 64) * length, SFloat.cast(of_values).sum(axis: 1), 0.01, [type, term].inspect
        assert_near SFloat.ones(heads, length, 64), NN.attention(*others, type.ones(value.shape), mask:), 0.01
      end
    end
  end

  on_gpu "many heads go backward, and repeat" do
    arrays = operands([3], 24, 2048, 2048, 16).map { BFloat.cast(_1) }
    gradient = Curium.grad { |all| (SFloat.cast(NN.attention(*all, causal: true))**2).sum }
    whole = gradient.call(arrays)

    assert_equal whole, gradient.call(arrays)
    last_heads = gradient.call(arrays.map { SFloat.cast(_1[2, -2.., false]) })
    last_heads.zip(whole) { |expected, own| assert_near expected, own[2, -2.., false], 0.02 }
  end

  on_each_device "the table of scores is never stored whole", signatures: false do
    length = Curium.device.cpu? ? 4096 : 32_768
    peak = output_of(<<~RUBY)
      arrays = Array.new(3) { SFloat.new(#{length}, 4).rand }
      Curium.evaluate(*Curium.grad { NN.attention(*_1).sum }.call(arrays))
      p Curium.stats[:peak_bytes]
    RUBY

    assert_operator Integer(peak), :<, 4 * length * length * 0.75
  end

  on_cpu "tiles of every axis agree with the definition", signatures: false do
    arrays = operands([2], 2, 1500, 1600, 2) << spread(1500, 1600)
    own, expected = [->(*all, mask) { NN.attention(*all, mask:, causal: true) },
                     ->(*all, mask) { by_definition(*all, mask:, diagonal: 0) }].map do |function|
      Curium.value_and_grad { (function.call(*_1)**2).sum }.call(arrays).flatten
    end

    expected.zip(own) { assert_near(*_1) }
  end

  test "empty axes, and bad arguments" do
    x = SFloat.ones(2, 3, 4)

    assert_equal [0], NN.attention(x, SFloat.zeros(2, 0, 4), SFloat.zeros(2, 0, 1)).unique.to_a
    assert_error(NArray::ShapeError, "the query and the key differ in width") { NN.attention(x, x[false, 1..], x) }
    assert_error(NArray::ShapeError, "the key's heads do not divide") { NN.attention(x[0..0, false], x, x) }
    assert_error(NArray::ShapeError, "a mask of shape [4] does not broadcast") do
      NN.attention(x, x, x, mask: Bit.ones(4))
    end
    assert_error(TypeError, "the mask is Int32; give a Bit array") { NN.attention(x, x, x, mask: Int32.ones(3)) }
  end

  on_each_device "heads that share their keys decode with no copies of them", signatures: false do
    query = spread(2, 6, 1, 5)
    key, value = [2, 3].map { spread(2, 2, 7, 5, seed: _1) }
    mask = Bit[1, 0, 1, 1, 1, 0, 1]

    assert_near NN.attention(query, key.repeat(3, axis: 1), value.repeat(3, axis: 1), mask:),
                NN.attention(query, key, value, mask:)
    assert_derivatives(query[0, true, true, 0..1], key[0, true, 0..2, 0..1]) { |q, k| NN.attention(q, k, k) }
  end

  on_each_device "a huge value that is masked leaves the gradient finite" do
    value = DFloat[[1, 2], [3, 5], [1e308, 1e308]]
    gradient = Curium.grad { NN.attention(_1, DFloat[[1], [2], [3]], value, mask: Bit[1, 1, 0]).sum }

    assert_near Curium.grad { NN.attention(_1, DFloat[[1], [2]], value[0..1, true]).sum }.call(DFloat[[1]]),
                gradient.call(DFloat[[1]])
  end
end
