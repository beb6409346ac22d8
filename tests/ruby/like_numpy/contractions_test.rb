# frozen_string_literal: true

require_relative "../support/numpy_test_case"

class ContractionsTest < NumPyTestCase
  CASES = {
    "ij,jk->ik" => [[3, 4], [4, 5]], "ij,jk" => [[3, 4], [4, 5]], "ij,jk->ki" => [[3, 4], [4, 5]], "ba" => [[2, 3]],
    "aB,Bc , cA" => [[2, 3], [3, 4], [4, 2]], "ii" => [[3, 3]], "iji->ij" => [[3, 2, 3]], "ij->" => [[2, 3]],
    "i,i" => [[5], [5]], "i,j->ji" => [[2], [3]], "ij,j" => [[3, 4], [4]], "ijk,j" => [[2, 3, 4], [3]],
    ",ij" => [[], [2, 2]], "" => [[]], "ij,ij->j" => [[1, 3], [2, 3]], "ij,jk->k" => [[3, 1], [4, 2]],
    "...ij,...jk" => [[2, 1, 3, 4], [5, 4, 2]], "i...,i...->..." => [[3, 2, 1], [3, 4]], "...ii->...i" => [[2, 3, 3]],
    "a...b,b...->a..." => [[2, 3, 4], [4]], "bhqd,bhkd->bhqk" => [[2, 3, 7, 8], [2, 3, 6, 8]],
    "bhqk,bkhd->bqhd" => [[2, 3, 7, 6], [2, 6, 3, 8]], "abcd,dbef->feca" => [[2, 3, 4, 5], [5, 3, 2, 3]],
    "ij,jk,kl,li" => [[2, 3], [3, 4], [4, 5], [5, 2]], "ir,jr,kr->ijk" => [[2, 3], [4, 3], [5, 3]],
    "iajk,ba->ibjk" => [[2, 3, 4, 5], [6, 3]], "niak,nab->kbin" => [[2, 3, 4, 17], [2, 4, 5]],
    "nij,nj->ni" => [[2, 20, 30], [2, 30]], "ab,bc->ac" => [[2, 0], [0, 3]], "ab,cb->ac" => [[0, 2], [3, 2]],
    "ab->b" => [[0, 2]]
  }.freeze

  on_each_device "einsum gives NumPy's results, from any layout", signatures: false do
    CASES.each do |subscripts, shapes|
      layouts = operands_of(DFloat, shapes).map { layouts_of(_1) }
      5.times { |turn| assert_einsum(subscripts, layouts.map.with_index { |views, i| views.rotate(turn + i).first }) }
    end
  end

  on_each_device "einsum takes every type of numbers", signatures: false do
    spread_of(NUMBERS).product(%w[ij,jk->ki ijk,j iji->ij ij,jk->k]) do |type, subscripts|
      assert_instance_of type, assert_einsum(subscripts, operands_of(type, CASES[subscripts]))
    end
  end

  on_each_device "random networks give NumPy's results", signatures: false do
    random = Random.new(1)
    (Curium.device.cpu? ? 300 : 30).times do |seed|
      lengths = ("a".."g").to_h { [_1, [1, 2, 3, 4, 17].sample(random:)] }
      count = [1, 2, 2, 3, 4, 6, 10].sample(random:)
      inputs = Array.new(count) { Array.new(random.rand(5)) { lengths.keys.sample(random:) } }
      output = inputs.flatten.uniq.sample(random.rand(5), random:)
      shapes = inputs.map { lengths.values_at(*_1) }
      operands = operands_of(DFloat, shapes, seed:).map { layouts_of(_1).sample(random:) }
      assert_einsum("#{inputs.map(&:join).join(',')}->#{output.join}", operands, tolerance: 1e-11)
    end
  end

  on_each_device "operands are promoted before anything is summed" do
    assert_array DFloat, [300.0], Curium.einsum("i,j->j", Int8[100, 100, 100], [1.0])
    assert_equal 3, Curium.einsum("i,i", Bit[1, 0, 1], Int32[1, 5, 2])
    assert_array HFloat, [[1000.0]], Curium.einsum("ij,jk", Int32[[128_000, 0]], HFloat[[1.0 / 128], [1]])
    assert_array Int8, [44], Curium.einsum("ij->i", Int8[[100, 100, 100]])
  end

  on_each_device "the result is a new array, which a scope frees", signatures: false do
    CASES.merge("ij" => [[2, 3]]).each do |subscripts, shapes|
      operands = operands_of(DFloat, shapes)
      result = nil
      Curium.scope { (result = Curium.einsum(subscripts, *operands)) && nil }
      assert_raises(UnallocatedError, subscripts) { result.to_a } if result.is_a?(NArray) && !result.empty?
      assert_equal operands_of(DFloat, shapes), operands
    end
  end

  # In the order of the operands, each would make an array of 2^40 elements.
  on_each_device "the order of contraction keeps the terms small, for few operands and for many" do
    tall = DFloat.ones(2**20, 2).evaluate
    assert_equal [2.0**21], Curium.einsum("ir,jr,j->i", tall, tall, tall[true, 0]).minmax.uniq
    chain = ("a".."k").each_cons(2).map(&:join).values_at(0, 1, 4, 5, 8, 9, 2, 3, 6, 7)
    factors = chain.map { _1.ord.odd? ? tall : tall.transpose }
    assert_equal 2.0**125, Curium.einsum("#{chain.join(',')}->", *factors)
  end

  on_each_device "a product that BLAS can read and write as it lies copies nothing", signatures: false do
    { "ij,kj->ki" => [[40, 50], [60, 50]], "abc,cde->abde" => [[6, 7, 8], [8, 9, 10]],
      "bhqd,bhkd->bhqk" => [[2, 3, 20, 16], [2, 3, 20, 16]],
      "ijkl,qj->iqkl" => [[5, 6, 7, 8], [9, 6]] }.each do |subscripts, shapes|
      operands = operands_of(DFloat, shapes)
      assert_equal 1, growth { Curium.einsum(subscripts, *operands).evaluate }[:launches], subscripts
    end
  end

  on_each_device "tensordot gives NumPy's results" do
    a, b = operands_of(DFloat, [[2, 3, 4], [3, 4, 2]])
    [0, 2, [1, 0], [[2, 0], [1, -1]], [[0, 1, 2], [2, 0, 1]], [[], []]].product(layouts_of(a).first(3)) do |axes, view|
      assert_as_numpy "np.tensordot(a, b, axes)", Curium.tensordot(view, b, axes:), a:, b:, axes:
    end
    assert_array Int32, [[0, 0]], Curium.tensordot(Int32.zeros(1, 0), Int32.zeros(0, 2), 1)
    assert_equal 11, Curium.tensordot([1, 2], [3, 4], 1)
  end

  on_cpu "bad subscripts and shapes are named", signatures: false do
    a = DFloat.ones(2, 3)
    { "ij,jk" => /for 2 operands, not 1/, "i" => /1 letters for operand 0.*\[2,3\]/, "ijk..." => /3 letters/,
      "i1" => /no letter or ellipsis at "1"/, "i..j" => /at "..j"/, "...i..." => /two ellipses/, "ij-i" => /at "-i"/,
      "ij->k" => /subscript k in the output, but in no/, "ij->ii" => /subscript i twice/, "ij->i,j" => /at ",j"/,
      "i...->i" => /need an ellipsis/, "iλ" => /ASCII/, "ij\0" => /ASCII/ }.each do |subscripts, message|
      assert_error(ArgumentError, message) { Curium.einsum(subscripts, a) }
    end
    assert_error(NArray::ShapeError, /0 and 1.*subscript j \(3 != 2\)/) { Curium.einsum("ij,jk", a, a) }
    assert_error(NArray::ShapeError, /differ in the ellipsis/) { Curium.einsum("...,...", a, a.transpose) }
    assert_error(NArray::ShapeError, /subscript i repeats on unequal axes/) { Curium.einsum("ii", a) }
    assert_error(ArgumentError, /65 operands are too many/) { Curium.einsum((["ij"] * 65).join(","), *[a] * 65) }
    assert_error(ArgumentError, /for 1 operand, not 0/) { Curium.einsum("") }
    assert_error(TypeError, /must be a String/) { Curium.einsum(a, a) }
    assert_error(TypeError, /not defined for Bit/) { Curium.einsum("i,i", Bit[1], Bit[1]) }
    assert_error(NArray::ShapeError, /axis 1 of .* axis 0 of .*3 != 2/) { Curium.tensordot(a, a, 1) }
    assert_error(ArgumentError, /do not pair up/) { Curium.tensordot(a, a, [[0], []]) }
    assert_error(ArgumentError, /name an axis twice/) { Curium.tensordot(a, a, [[0, 0], [0, 0]]) }
    assert_error(ArgumentError, /axes is a count/) { Curium.tensordot(a, a, -1) }
    assert_error(NArray::DimensionError, /axis -3/) { Curium.tensordot(a, a, 3) }
  end

  on_each_device "sums of a half type are not rounded before their product, nor is a number" do
    wide = HFloat[[2048, 1], [2048, 0]]
    many = HFloat.new(300).fill(300)

    assert_equal [1, 90_000], [Curium.einsum("ij,i->", wide, HFloat[1, -1]), Curium.einsum("i->", many)]
    assert_array HFloat, [1, -1], Curium.einsum("ij,ik->k", wide, HFloat[[1, -1], [-1, 1]])
  end

  private

  def operands_of(type, shapes, seed: 0) = shapes.map.with_index { |shape, i| numbers(type, *shape, seed: seed + i) }

  def assert_einsum(subscripts, operands, tolerance: nil)
    names = operands.each_with_index.to_h { |operand, index| [:"x#{index}", operand] }
    Curium.einsum(subscripts, *operands).tap do |result|
      assert_as_numpy("np.einsum('#{subscripts}', #{names.keys.join(', ')})", result, tolerance:, **names)
    end
  end
end
