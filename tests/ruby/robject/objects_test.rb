# frozen_string_literal: true

require_relative "../test_helper"

# What only an RObject does. The signatures that it inherits name numbers, so the checker would refuse its Strings.
class RObjectTest < CuriumTest
  def self.test(name, **, &) = super(name, signatures: false, &)

  test "it loads at its first use" do
    assert_equal "[false, true]", output_of(<<~RUBY)
      loaded = -> { $LOADED_FEATURES.any?(/robject/) }
      a = NArray[[1, nil], [2, 3.5]]
      Curium.scope { Curium.evaluate(a.concatenate(a).store(1).cast_to(Int8)) }
      print [loaded.call, NArray["a"] && loaded.call]
    RUBY
  end

  on_each_device "NArray picks it for anything but numbers, true, false and nil" do
    assert_array RObject, [["a", 1], [:b, nil]], NArray[["a", 1], [:b, nil]]
    assert_array RObject, [[1], ["a"]], NArray[Int8[1], RObject["a"]]
    assert_array RObject, [1, "a"], NArray.hstack([Int8[1], RObject["a"]])
    assert_equal [DFloat, Bit], [NArray[1r, nil].class, NArray[true, nil].class]
    assert_equal [RObject] * 2, [Bit.upcast(RObject), RObject.upcast(DComplex)]
  end

  on_cpu "it holds the very objects, and not the Array that it was made from" do
    objects = [+"a", { b: 1 }, Time.at(0)]
    array = RObject.cast(objects)
    array[2] = 2**80

    assert_same objects[0], array.reverse.dup[2]
    assert_equal [Time.at(0), 2**80], [objects[2], array[2]]
    assert_equal [[], { b: 1 }], RObject.cast({ b: 1 }).then { [_1.shape, _1.extract] }
    assert_equal [nil, nil], RObject.new(2).to_a
    assert_equal [[2**80, 0.5, nil]], RObject.parse("#{2**80} 0.5 nil").to_a
  end

  on_each_device "views write through, by any index" do
    array = RObject[%w[a b c], %w[d e f]]
    array.transpose[0, true] = %i[x y]
    array[Bit[[0, 1, 0], [0, 0, 0]]] = nil
    array[Int32[1], RObject[2]].fill([7, 8])
    array[1, 1] = ["z"]

    assert_equal [[:x, nil, "c"], [:y, "z", [7, 8]]], array.to_a
    assert_equal %w[c z], Bit[0, 0, 1, 0, 1, 0].mask(array.flatten).to_a
    assert_error(NArray::ShapeError, /shape \[2\] into one element/) { array[0] = [1, 2] }
    assert_error(NArray::ShapeError, /does not broadcast/) { array.store(RObject[1, 2]) }
    assert_raises(IndexError) { array[6] }
  end

  on_cpu "a store reads its source first, and a frozen array refuses it" do
    array = RObject[:a, :b, :c]
    array.store(array.reverse)
    view = array.freeze[1..]

    assert_equal %i[c b a], array.to_a
    assert_raises(FrozenError) { view[0] = 1 }
    assert_raises(FrozenError) { view.fill(1) }
    assert_raises(FrozenError) { array.reshape!(3, 1) }
    assert_equal [1, :b, :a], array.dup.tap { _1[0] = 1 }.to_a
  end

  on_cpu "reshape! leaves a view its shape, and free drops the elements" do
    array = RObject[:a, :b]
    view = array.view

    assert_equal [[[:a], [:b]], %i[a b]], [array.reshape!(2, 1).to_a, view.free.to_a]
    assert_equal [[[nil], [nil]], [nil, nil]], [array.free.to_a, view.to_a]
  end

  on_each_device "operators call the elements' own methods" do
    assert_array RObject, [%w[ax bx], %w[ay by]], RObject["a", "b"] + [["x"], ["y"]]
    assert_array RObject, [3, -4], RObject[7, -7] / 2
    assert_array RObject, [(1 << 70) | 1], (RObject[1] << 70) | 1
    assert_array RObject, [1/2r, 2/3r], 1 - RObject[1/2r, 1/3r]
    assert_equal [[3, -4], [1, 1]], RObject[7, -7].divmod(2).map(&:to_a)
    assert_equal [5/6r, "b"], [RObject[1/2r, 1/3r].sum, RObject["a", "b"].max]
    assert_array Bit, [0, 1, 0], RObject["a", NAN, nil].isnan
    assert_raises(NoMethodError) { RObject[nil] + 1 }
  end

  on_each_device "an array of numbers takes one as an operand, a source and an index" do
    assert_array RObject, [3/2r, 5/2r], Int32[1, 2] + RObject[1/2r]
    assert_array Bit, [0, 1], DFloat[1, 2] > RObject[3/2r]
    assert_array DFloat, [0.5, NAN], DFloat.new(2).store(RObject[1/2r, nil])
    assert_array Int8, [0, 5], Int8.zeros(2).tap { _1[1..] = RObject[5] }
    assert_array Int8, [6], Int8[5, 6][RObject[1]]
    assert_array Bit, [1, 0], Bit.cast(RObject[nil, 1].map(&:nil?))
    assert_equal Int8[1, 2], RObject[1, 2]
    assert_error(TypeError, /"a" cannot be an element of DFloat/) { DFloat.cast(RObject["a"]) }
  end

  on_cpu "an inplace operand gets the result" do
    left = RObject["a"]
    right = RObject["b"]
    left.inplace * 2
    left + right.inplace

    assert_equal [["aa"], ["aab"]], [left.to_a, right.to_a]
  end

  on_each_device "it is on the CPU, and its numbers are on the current device" do
    array = RObject[[1, 2], [3, 4]]
    numbers = [array.eq(1), array.isnan, DFloat.cast(array), DFloat[array, array], array.argmax(axis: 0),
               array.triu_indices, DFloat.vstack([array, DFloat[[5, 6]]])]

    assert_predicate array.device, :cpu?
    assert_equal [Curium.device], numbers.map(&:device).uniq
  end

  on_gpu "it does not move to a GPU" do
    assert_error(DeviceError, /cannot move to cuda/) { RObject[1].to(Curium.device) }
  end

  on_each_device "whatever needs numbers says so" do
    array = RObject[[1.0, 2.0], [3.0, 4.0]]
    numbers = DFloat.cast(array)
    Dir.mktmpdir do |folder|
      [-> { NMath.exp(array) }, -> { numbers.dot(array) }, -> { numbers.clip(array, 9) }, -> { Linalg.inv(array) },
       -> { FFT.fft2(array) }, -> { NN.softmax(array) }, -> { Curium.where(numbers > 1, array, 0) },
       -> { Curium.einsum("ii", array) }, -> { Curium.save("#{folder}/a.npz", { "a" => array }) },
       -> { array.save("#{folder}/a.npy") }, -> { array.to_dlpack }, -> { array.data_pointer },
       -> { Curium.kernel { _1 + 1 }.call(array) },
       -> { Curium.compile { _1 + 1 }.call(array) }, -> { Curium.grad(&:sum).call(array) },
       -> { numbers.sum(dtype: RObject) }, -> { RObject.from_binary("\0" * 8) }].each do |call|
        assert_error(TypeError, /needs (an array|a type) of numbers.*RObject/, &call)
      end
    end
  end

  on_each_device "a kernel refuses one that it captures, and a long map leaves that block to Ruby" do
    names = RObject["a", "bcd"]

    assert_error(CompileError, /cannot have an RObject/) { Curium.kernel { names[_1].size }.call(Int32[1]) }
    assert_equal 60_000, Int32.ones(20_000).map { names[_1].size }.sum
  end

  on_each_device "a compiled block may see one, but not use it" do
    model = Struct.new(:labels, :weights).new(RObject[1, 2], DFloat[1, 2])
    scale = Curium.compile { model.weights * _1 }

    assert_equal [[2, 4], [3, 6]], [2.0, 3.0].map { scale.call(_1).to_a }
    assert_error(RecordingError, /an RObject cannot be recorded/) { Curium.compile { _1 * model.labels[0] }.call(1.0) }
  end

  on_each_device "a scope frees neither an RObject nor the arrays in one that it returns" do
    escaped = nil
    returned = Curium.scope do
      escaped = RObject["a", "b"].tile(2)[[3, 0]]
      RObject.new(1).fill(DFloat[1] + 1)
    end
    Curium.evaluate(escaped)
    Curium.evaluate([escaped])

    assert_equal [%w[b a], [2]], [escaped.to_a, returned[0].to_a]
  end

  on_cpu "it shows its elements as Ruby does" do
    array = RObject[["a", :b], [nil, 1.5]]

    assert_equal %(Curium::RObject#shape=[2,2]\n[["a", :b], \n [nil, 1.5]]), array.inspect
    assert_equal %(Curium::RObject(view)#shape=[2]\n["a", :b]), array[0, true].inspect
    assert_array RObject, [%w[a b], ["", "1.5"]], array.format
    assert_equal [["<a>", "<b>"], ["<>", "<1.5>"]], array.format_to_a("<%s>")
    assert_equal '[["a","b"],[null,1.5]]', array.to_json
  end

  on_cpu "Marshal has Numo's payload, and keeps a user's variables" do
    view = RObject[:a, "b", nil][1..]

    assert_equal [1, [2], 0, ["b", nil]], view.marshal_dump
    view.instance_variable_set(:@note, 7)
    loaded = Marshal.load(Marshal.dump(view))

    assert_equal [["b", nil], 7], [loaded.to_a, loaded.instance_variable_get(:@note)]
    assert_error(ArgumentError, /do not fill shape \[2\]/) { RObject.allocate.marshal_load([1, [2], 0, [1]]) }
    assert_error(ArgumentError, /payload/) { RObject.allocate.marshal_load([1, [1], 0, "a"]) }
  end

  on_cpu "a shape that the host cannot hold raises" do
    assert_error(OutOfMemoryError, /cannot allocate an RObject/) { RObject.new(2**48) }
  end

  on_each_device "an empty one has a shape and no elements" do
    empty = RObject.new(0, 2)

    assert_equal [[0, 2]] * 4, [empty + 1, empty.eq(1), DFloat.cast(empty), empty.dup].map(&:shape)
    assert_array RObject, ["a"], RObject[].append("a")
    assert_raises(NArray::ShapeError) { empty.sum }
  end

  on_each_device "beside a mask, true and false are a mask too" do
    flags = RObject[true, true, false, false]
    mask = Bit[1, 0, 1, 0]

    assert_equal [Bit[1, 0, 0, 0], Bit[1, 1, 1, 0], Bit[0, 1, 1, 0]], [flags & mask, flags | mask, flags ^ mask]
    assert_equal RObject[3, 4], RObject[2, 4] | Bit[1, 0]
    assert_equal [true, false, false, false], flags.tap { _1.inplace & mask }.to_a
  end

  on_each_device "objects that are inserted among numbers widen them" do
    assert_equal RObject[0.5, 1, 2], Int32[1, 2].insert(0, RObject[0.5])
  end
end
