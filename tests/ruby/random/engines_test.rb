# frozen_string_literal: true

require_relative "../test_helper"
require_relative "../support/goodness_of_fit"

class EnginesTest < CuriumTest
  include GoodnessOfFit

  Generator = Curium::Random::Generator

  # With curand.h's numbers.
  PSEUDORANDOM = { xorwow: 101, mrg32k3a: 121, mtgp32: 141, mt19937: 142 }.freeze

  PSEUDORANDOM.each do |engine, number|
    on_gpu "#{engine} gives the words that cuRAND's host generator does" do
      words = Generator.new(seed: 1234, engine:).integers(1001, high: 2**32, dtype: UInt32)

      assert_equal host_words(number, 1234, 1001), words.to_a
    end

    on_gpu "#{engine} fits each distribution, at an odd count" do
      generator = Generator.new(seed: 42, engine:)

      [SFloat, DFloat].each do |dtype|
        assert_fits unevenness(generator.uniform(COUNT, dtype:) * 64, 64)
        assert_fits normal_misfit(generator.normal(COUNT, mean: 5, stddev: 2, dtype:), 5, 2)
      end
      assert_fits normal_misfit(NMath.log(generator.log_normal(COUNT)), 0, 1)
      assert_fits unevenness(generator.integers(COUNT, high: 97), 97)
      assert_fits poisson_misfit(generator.poisson(COUNT, mean: 12), 12)
      assert_equal Int32.new(1001).seq, generator.permutation(1001).sort
      assert_equal [[1], [3, 3], [0]], [generator.normal(1), generator.normal(3, 3), generator.normal(0)].map(&:shape)
    end

    on_gpu "#{engine} goes on with one sequence from stream to stream" do
      alone, shared = Array.new(2) { Generator.new(seed: 9, engine:) }
      streams = Array.new(3) { Stream.new }
      drawn = (streams * 2).map { _1.use { shared.uniform(1_000_003) } }

      assert_equal Array.new(6) { alone.uniform(1_000_003) }, drawn
      refute_equal(*drawn.first(2))
    end
  end

  on_gpu "a draw that takes several of cuRAND's calls is whole", signatures: false do
    [[:mtgp32, 1], [:sobol32, 1], [:sobol32, 3]].each do |engine, dimensions|
      Curium.scope do
        generator = Generator.new(seed: 1, engine:, dimensions:)
        values = generator.uniform(((2**28) / dimensions) + COUNT, dimensions, dtype: SFloat)

        assert_fits unevenness(values[-COUNT.., -1] * 64, 64), engine
        assert_equal 0.5, values[1, -1], engine unless engine == :mtgp32
      end
    end
  end

  on_gpu "a collection in the middle of a call skips no words", signatures: false do
    program = "g = Curium::Random::Generator.new(seed: 1, engine: :xorwow); 40.times { p g.normal(1_000_000).sum }"

    assert_equal output_of(program), output_of(program, "CURIUM_MEMORY_LIMIT" => "64M")
  end

  %i[sobol32 sobol64].each do |engine|
    on_gpu "#{engine} gives Sobol's points, and goes on where it stopped" do
      generator = Generator.new(engine:, dimensions: 2)

      assert_equal [[0, 0], [0.5, 0.5], [0.75, 0.25]], generator.uniform(3, 2).to_a
      assert_equal [[0.25, 0.75], [0.375, 0.375]], generator.uniform(2, 2, dtype: SFloat).to_a
      assert_equal [7, 7], generator.integers(2, high: 8).to_a
    end
  end

  Generator::ENGINES.grep(/sobol/).each do |engine|
    on_gpu "#{engine} puts one point in each cell, and fits each distribution" do
      cells = (Generator.new(seed: 1, engine:, dimensions: 2).uniform(4096, 2) * 64).floor
      generator = Generator.new(seed: 1, engine:)

      assert_equal 4096, ((cells[true, 0] * 64) + cells[true, 1]).unique.size
      # Far closer than independent numbers would.
      assert_operator normal_misfit(generator.normal(COUNT, mean: 5, stddev: 2), 5, 2), :<, -LIMIT
      assert_operator unevenness(generator.integers(COUNT, high: 97), 97), :<, -LIMIT
      assert_operator poisson_misfit(generator.poisson(COUNT, mean: 12), 12), :<, -LIMIT
    end
  end

  on_gpu "the seed chooses among scrambled sequences" do
    first, again, other = [1, 1, 2].map { Generator.new(seed: _1, engine: :scrambled_sobol64).uniform(5) }

    assert_equal first, again
    refute_equal first, other
  end

  on_gpu "a Sobol engine refuses what it cannot do, and draws nothing" do
    generator = Generator.new(engine: :sobol32, dimensions: 3)

    assert_error(NArray::ShapeError, /\[3,4\] .* 3 dimensions/) { generator.uniform(3, 4) }
    assert_error(RangeError, /2\^32/) { generator.uniform((2**32) + 1, 3) }
    assert_error(ArgumentError, /pseudorandom/) { generator.permutation(3) }
    assert_equal [0, 0, 0], generator.uniform(3).to_a
    assert_equal [0.5], Generator.new(engine: :sobol64, dimensions: 20_000).uniform(2, 20_000)[1, true].unique.to_a
  end

  private

  def host_words(type, seed, count)
    curand = Module.new.extend(FFI::Library)
    curand.ffi_lib File.read("/proc/self/maps")[%r{/.*/libcurand\.so.*$}]
    call = ->(name, types, *values) { assert_equal 0, curand.attach_function(name, types, :int).call(*values), name }
    handle = FFI::MemoryPointer.new(:pointer)
    words = FFI::MemoryPointer.new(:uint32, count)
    call[:curandCreateGeneratorHost, %i[pointer int], handle, type]
    call[:curandSetPseudoRandomGeneratorSeed, %i[pointer uint64], handle.read_pointer, seed]
    call[:curandGenerate, %i[pointer pointer size_t], handle.read_pointer, words, count]
    call[:curandDestroyGenerator, %i[pointer], handle.read_pointer]
    words.read_array_of_uint32(count)
  end
end
