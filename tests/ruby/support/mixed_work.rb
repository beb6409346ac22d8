# frozen_string_literal: true

require_relative "every_method"

# Rounds of every kind of call, to look for leaks with. Nothing in them is freed by hand, but to test freeing.
class MixedWork
  include Curium

  # The C library's account of its heap.
  module Heap
    extend FFI::Library

    Info = Class.new(FFI::Struct) { layout :counts, [:size_t, 10] }
    MAPPED = 4
    IN_USE = 7

    ffi_lib FFI::Library::LIBC
    attach_function :mallinfo2, [], Info.by_value

    def self.bytes = mallinfo2[:counts].to_a.values_at(MAPPED, IN_USE).sum
  end

  # How many calls of Curium's there have been, at least.
  attr_reader :operations

  # @param steps [Integer] how many steps of plain arithmetic a round has, beside one call of every method
  def initialize(steps:)
    @steps = steps
    @operations = 0
    @state = DFloat.new(16, 16).seq
  end

  def round
    EveryMethod.each { |_, type, call| attempt(call, *EveryMethod.pair(type)) }
    @steps.times { step(_1) }
    use_resources
  end

  # @return [Hash{Symbol => Integer}] the bytes in arrays and on the C heap, once all garbage has gone
  def memory
    # Small results are released in batches, of which a full collection of Curium's spares only the live members.
    @state = @state.dup.evaluate
    Curium.const_get(:BATCHES).collect(full: true)
    Curium.synchronize
    3.times { GC.start }
    { arrays: Curium.stats[:live_bytes], heap: Heap.bytes }
  end

  private

  def attempt(call, *arrays)
    @operations += 1
    call.call(*arrays).then { _1.evaluate if _1.is_a?(NArray) }
  rescue *EveryMethod::REFUSALS
    nil
  end

  def step(number)
    @operations += 10
    @state = (NMath.tanh((@state * 0.5) + number) - @state.mean(axis: 0)).evaluate
    @state[number % 16, true] = @state[true, 0] * 2
    @state[0, 0] = 1
  end

  def use_resources
    @operations += 12
    Stream.new.use { Curium.scope { (@state + 1).evaluate.pin.sum } }
    Curium::Random::Generator.new(seed: 1).normal(8).free
    Curium.from_dlpack(@state.dup.to_dlpack).sum
    @state.dup.tap(&:data_pointer).sum
    attempt(:+.to_proc, @state, DFloat[1, 2])
  end
end
