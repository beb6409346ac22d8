# frozen_string_literal: true

require_relative "../test_helper"
require_relative "../support/dlpack_tensors"
require_relative "../support/slow_work"

class DLPackTest < CuriumTest
  include DLPackTensors
  include SlowWork

  CODES = { Bit => [6, 8], Int8 => [0, 8], Int16 => [0, 16], Int32 => [0, 32], Int64 => [0, 64], UInt8 => [1, 8],
            UInt16 => [1, 16], UInt32 => [1, 32], UInt64 => [1, 64], HFloat => [2, 16], BFloat => [4, 16],
            SFloat => [2, 32], DFloat => [2, 64], SComplex => [5, 64], DComplex => [5, 128] }.freeze

  on_each_device "every type goes out under its code, and comes back, in both forms" do
    CODES.to_a.product([true, false]) do |(type, code), versioned|
      array = type[[1, 0, 1], [0, 0, 1]]
      managed = (versioned ? Versioned : Unversioned).new(array.to_dlpack(versioned:))
      place = Curium.device.cpu? ? [1, 0] : [2, Curium.device.index]

      assert_equal [*code, 1, *place, 0], %i[code bits lanes place device byte_offset].map { managed.tensor[_1] }
      assert_equal [[2, 3], [3, 1], array.data_pointer], [managed.shape, managed.strides, managed.tensor[:data]]
      back = Curium.from_dlpack(managed, versioned:)

      assert_array type, array.to_a, back
      assert_equal [array.device, array.data_pointer], [back.device, back.data_pointer]
    end
  end

  on_each_device "DLPack's booleans come in as Bit" do
    assert_array Bit, [0, 1, 1], Curium.from_dlpack(foreign(UInt8[0, 1, 1], code: 6))
  end

  on_each_device "views go out with their strides, and writes show on both sides" do
    array = Int32.new(4, 6).seq
    { array.transpose => [[1, 6], 0], array[1..2, (1..).step(2)] => [[6, 2], 7], array.reverse => [[-6, -1], 23],
      array[:new, 2, :reverse] => [[6, -1], 17] }.each do |view, (strides, first)|
      managed = exported(view)

      assert_equal [view.shape, strides], [managed.shape, managed.strides]
      assert_equal array.data_pointer + (4 * first), managed.tensor[:data]
      back = Curium.from_dlpack(managed)
      expected = (view + 100).to_a
      back.inplace + 100

      assert_equal [expected] * 2, [view.to_a, back.to_a]
    end
  end

  on_each_device "arrays that are empty, have no axes or were never written" do
    [DFloat.new(0, 3), DFloat.cast(2.5), DFloat.new(2)].zip([[], [2.5], [0, 0]]) do |array, elements|
      managed = exported(array)

      assert_equal elements.empty?, managed.tensor[:data].null?
      back = Curium.from_dlpack(managed)

      assert_equal [array.shape, elements], [back.shape, back.flatten.to_a]
    end
  end

  on_each_device "a negative stride that was divided without its sign, as by CuPy, is read as meant" do
    memory = DFloat.new(4).seq

    assert_array DFloat, [3, 2, 1], Curium.from_dlpack(foreign(memory, shape: [3], strides: [(2**61) - 1], first: 3))
  end

  on_each_device "an import at any offset and strides behaves as its copy does" do
    memory = SFloat.new(400).rand.evaluate
    [[nil, 1], [[1, 8], 0], [[-19, 2], 203]].each do |strides, first|
      array = Curium.from_dlpack(foreign(memory, shape: [8, 8], strides:, first:))
      rows, columns = strides || [8, 1]
      elements = memory.to_a
      copy = SFloat.cast(Array.new(8) { |i| Array.new(8) { |j| elements[first + (i * rows) + (j * columns)] } })

      assert_equal [strides.nil?, strides == [1, 8]], [array.contiguous?, array.fortran_contiguous?]
      uses_of(copy).zip(uses_of(array)) { |expected, actual| assert_close expected, actual, 1e-5, floor: 1 }
    end
  end

  on_each_device "a write to a strided import leaves its neighbours alone" do
    memory = Int16.zeros(7)
    array = Curium.from_dlpack(foreign(memory, shape: [3], strides: [2], first: 1))
    array.fill(5)
    array[Int32[0, 2]] = Int16[7, 9]

    assert_equal [0, 7, 0, 5, 0, 9, 0], memory.to_a
  end

  on_each_device "results keep the values from before the other side's write" do
    array = DFloat[1, 2, 3]
    before_export = array + 1
    other = Curium.from_dlpack(array.to_dlpack)
    results = [before_export, array + 1, other + 1]
    other[0] = 10
    array[1] = 20

    assert_equal [[2, 3, 4]] * 3, results.map(&:to_a)
    assert_equal [3, 20, 10], array.store(other.reverse).to_a
  end

  on_each_device "read-only and overlapping elements refuse writes" do
    memory = DFloat[1, 2, 3]
    sources = [foreign(memory, flags: 1), foreign(memory, shape: [2, 2], strides: [1, 1]),
               foreign(memory, shape: [2, 3], strides: [0, 1]), memory.broadcast_to(2, 3).to_dlpack,
               memory.dup.freeze[0..].to_dlpack]
    sources.map { Curium.from_dlpack(_1) }.zip([6, 8, 12, 12, 6]) do |array, sum|
      assert_error(ArgumentError, /read-only/) { array[0..1] = 0 }
      assert_error(ArgumentError, /read-only array through unversioned/) { array.to_dlpack(versioned: false) }
      assert_equal [sum, 1], [array.sum, exported(array).then { |again| again[:flags].tap { again.delete } }]
    end
    assert_raises(FrozenError) { memory.dup.freeze.to_dlpack(versioned: false) }
  end

  on_each_device "exported elements outlive the array, until the deleter runs on another thread", signatures: false do
    assert_equal "8000 499500.0 0\n", output_of(<<~RUBY)
      require #{File.expand_path('../support/dlpack_tensors', __dir__).dump}
      include DLPackTensors
      first, second = Curium.scope { DFloat.new(1000).seq.then { |array| Array.new(2) { exported(array) } } }
      GC.start
      Curium.scope { DFloat.ones(1000).evaluate && nil }
      held = Curium.stats[:live_bytes]
      sum = Curium.scope { Curium.from_dlpack(first).to_a.sum }
      Curium.synchronize
      Thread.new { second.delete }.join
      puts [held, sum, Curium.stats[:live_bytes]].join(" ")
    RUBY
  end

  on_each_device "an import is deleted once, after its last use, and its deleter may use Curium from any thread" do
    sums = []
    tensor = foreign(DFloat[1, 2, 3]) { sums << Thread.new { DFloat[1, 2].sum }.join(10)&.value }
    array = Curium.from_dlpack(tensor)
    onward = exported(array[1..])
    array.free
    Curium.synchronize

    assert_empty sums
    onward.delete
    2.times { Curium.synchronize }

    assert_equal [3], sums
  end

  on_each_device "the collector, a scope and an empty tensor delete too", signatures: false do
    deleted = []
    Curium.scope { Curium.from_dlpack(foreign(DFloat[1].keep) { deleted << :scope }).sum }
    Curium.from_dlpack(foreign(DFloat[1], shape: [0]) { deleted << :empty })
    tensors = Array.new(200) { foreign(DFloat[1]) { deleted << :collected } }
    Thread.new { tensors.each { Curium.from_dlpack(_1) } }.join
    GC.start
    Curium.synchronize

    assert_equal %i[collected empty scope], deleted.uniq.sort
  ensure
    tensors&.each { _1[:deleter] = nil }
  end

  on_each_device "a long chain of imports, a forked child and exit release quietly", signatures: false do
    assert_equal "true\n3.0\n", output_of(<<~RUBY)
      array = DFloat[1, 2]
      30_000.times { array = Curium.from_dlpack(array.to_dlpack).tap { array.free } }
      unclaimed = array.to_dlpack
      puts Process.wait2(fork { array.free && GC.start }).last.success?, array.sum
    RUBY
  end

  on_gpu "a consumer's stream follows the work that makes the elements" do
    with_foreign_stream do |stream|
      rounds do |round|
        landing = SFloat.zeros(1000).data_pointer
        Curium.synchronize
        managed = exported(slowly(SFloat.new(1000).fill(round)), stream:)
        copy_on(stream, landing, managed.tensor[:data])

        refute_predicate Stream.current.record, :done? if round == 3
        CUDA::Driver.cuStreamSynchronize(stream)
        managed.delete

        assert_equal [round] * 1000, landing.instance_variable_get(:@array).to_a
      end
    end
  end

  on_gpu "the memory is not reused while the consumer's stream still reads it" do
    with_foreign_stream do |stream|
      rounds do |round|
        array = SFloat.new(1000).fill(round)
        landing = SFloat.zeros(1000).data_pointer
        managed = exported(array, stream:)
        Stream.new.use { slowly(SFloat[1]).to_dlpack(stream:) }.then { Versioned.new(_1).delete }
        copy_on(stream, landing, managed.tensor[:data])
        managed.delete
        array.free
        SFloat.new(1000).fill(-1).evaluate
        CUDA::Driver.cuStreamSynchronize(stream)

        assert_equal [round] * 1000, landing.instance_variable_get(:@array).to_a
      end
    end
  end

  on_gpu "an import's deleter waits for the GPU, and the host does not" do
    rounds do |round|
      deleted = 0
      array = Curium.from_dlpack(foreign(SFloat[round]) { deleted += 1 })
      result = slowly(array)
      array.free

      assert_equal 0, deleted if round == 3
      assert_equal [[round], 1], [result.to_a, deleted]
    end
  end

  on_each_device "a tensor that cannot be taken is named, and stays the caller's" do
    memory = DFloat[1, 2, 3]
    { { code: 8, bits: 8 } => [TypeError, /code 8 with 1 x 8 bits/], { lanes: 4 } => [TypeError, /4 x 64 bits/],
      { place: 10 } => [DeviceError, /device type 10/], { place: 2, device: 99 } => [DeviceError, /cuda:99/],
      { byte_offset: 4 } => [ArgumentError, /no multiple of their 8 bytes/], { data: nil } => [ArgumentError, /null/],
      { shape: [-1] } => [ArgumentError, /negative/], { shape: [1] * 33 } => [ArgumentError, /33 axes/],
      { rank: -1 } => [ArgumentError, /-1/], { strides: [-2**63] } => [ArgumentError, /reach too far/],
      { shape: [2**32] * 2 } => [ArgumentError, /too large/] }.each do |fields, (error, message)|
      deleted = false
      assert_error(error, message) { Curium.from_dlpack(foreign(memory, **fields) { deleted = true }) }
      Curium.synchronize

      refute deleted
    end
    assert_error(ArgumentError, /DLPack 2; ask for version 1/) do
      Curium.from_dlpack(foreign(memory).tap { _1[:major] = 2 })
    end
  end

  on_each_device "mistakes in Ruby raise", signatures: false do
    array = DFloat[1, 2, 3]
    tensor = array.to_dlpack

    assert_error(ArgumentError, /made with versioned: true/) { Curium.from_dlpack(tensor, versioned: false) }
    Curium.from_dlpack(tensor)

    assert_error(ArgumentError, /imported already/) { Curium.from_dlpack(tensor) }
    assert_error(ArgumentError, /null pointer/) { Curium.from_dlpack(FFI::Pointer::NULL) }
    [nil, "tensor", array].each { |other| assert_error(TypeError, /FFI::Pointer/) { Curium.from_dlpack(other) } }
    assert_error(ArgumentError, /no regular strides/) { array[[2, 0]].to_dlpack }
    assert_error(ArgumentError, /-2 is no stream/) { array.to_dlpack(stream: -2) }
    assert_error(TypeError, /a stream is/) { array.to_dlpack(stream: 1.5) }
    assert_raises(UnallocatedError) { array.tap(&:free).to_dlpack }
  end

  private

  def uses_of(array)
    [array * 2, array.sum(axis: 0), array.cumsum, array.sort(axis: 1), array.dot(array), array[array > 0.5],
     array.reshape(4, 16), array.max_index(axis: 0), FFT.rfft2(array), Marshal.load(Marshal.dump(array))]
      .map { _1.flatten.to_a }
  end

  def with_foreign_stream
    yield stream = CUDA::Driver.cuStreamCreate(:CU_STREAM_NON_BLOCKING)
  ensure
    CUDA::Driver.cuStreamDestroy(stream) if stream
  end

  # It goes past the raw bindings, which would order the stream with Curium's by themselves.
  def copy_on(stream, destination, source)
    address = FFI::DynamicLibrary.open("libcuda.so.1", FFI::DynamicLibrary::RTLD_LAZY).find_function("cuMemcpyAsync")
    copy = FFI::Function.new(:int, %i[pointer pointer size_t pointer], address)

    assert_equal 0, copy.call(destination, source, 4000, stream)
  end
end
