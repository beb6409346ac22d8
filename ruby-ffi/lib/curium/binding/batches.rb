# frozen_string_literal: true

require_relative "batch"

module Curium
  # Reserves handles in batches that share a finalizer, which would otherwise be the dearest part of a small operation.
  #
  # Each member refers to its batch, and the library gets them all back when none is left. One that lives on therefore
  # keeps the others' memory, until a full {#collect} gives each a finalizer of its own.
  class Batches
    SIZE = 64

    # How many batches there may be, at least, before their dead members are looked for. No budget counts nodes.
    LEAST_LIMIT = 1024

    NONE = [nil, [].freeze].freeze

    def initialize
      @members = {} # the ids of each batch
      @release = proc { |key| Finalizers.run { release(key) } }
      @released = FFI::MemoryPointer.new(:uint64, SIZE) # one will do, since Ruby runs one finalizer at a time
      @current = NONE
      @limit = LEAST_LIMIT
    end

    # @return [Array(Batch, Array<Integer>)] a batch, and its unused ids, which another thread may take first
    attr_reader :current

    # Makes a new batch the current one. The finalizer comes before the handles, so that an interrupt loses none.
    def start
      thin_out if @members.size > @limit
      batch = Batch.new
      Finalizers.define(batch, @release)
      ids = @members[key_of(batch)] = []
      Call.open { |call| call.reserve(ids, SIZE) }
      @current = [batch, ids.dup]
    end

    # It leaves a 0, so that no id moves while another thread looks for it.
    def remove(batch, id)
      ids = @members.fetch(key_of(batch))
      latest = @current[1].size
      index = ids[latest] == id ? latest : ids.index(id) # most leave as soon as they are used
      ids[index] = 0 if index
    end

    # Runs the garbage collector. After a full collection, no handle is held for another's sake.
    def collect(full:)
      @current = NONE
      ObjectSpace.each_object(NArray) { _1.__send__(:leave_handle_batch) } if full && !@members.empty?
      GC.start(full_mark: full)
    end

    private

    # What a finalizer is given. Unlike the batch itself, it keeps nothing alive.
    def key_of(batch) = batch.object_id

    def release(key)
      return unless (ids = @members[key])

      ids.delete(0)
      ABI::Quick.curium_release_all(@released.write_array_of_uint64(ids), ids.size, nil)
      @members.delete(key)
    end

    # The limit grows with the heap, as the cost of a full collection does.
    def thin_out
      collect(full: false)
      collect(full: true) if @members.size > @limit / 2
      @limit = [LEAST_LIMIT, GC.stat(:heap_live_slots) / (8 * SIZE), 2 * @members.size].max
    end
  end

  BATCHES = Batches.new
  private_constant :Batches, :BATCHES
end
