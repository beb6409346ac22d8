# frozen_string_literal: true

require_relative "batch"

module Curium
  # Keeps handles in batches that share a finalizer, which would otherwise be the dearest part of a small operation.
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
      @current = NONE
      @adopting = nil
      @limit = LEAST_LIMIT
    end

    # @return [Array(Batch, Array<Integer>)] a batch, and its unused ids, which another thread may take first
    attr_reader :current

    # Makes a new batch of reserved handles the current one.
    def start
      batch = new_batch
      Call.open { |call| call.reserve(@members[batch.key], SIZE) }
      @current = [batch, @members[batch.key].dup]
    end

    # @return [Batch] the one that now has a small array's handle
    def adopt(id)
      batch, ids = @adopting
      return batch if ids && ids.size < SIZE && ids.push(id)

      add(nil, id).tap { @adopting = [_1, @members[_1.key]] }
    end

    # @return [Batch] the one that now has the handle: that one, unless it is full or +nil+
    def add(batch, id)
      ids = @members[batch.key] if batch
      ids = @members[(batch = new_batch).key] if ids.nil? || ids.size >= SIZE
      ids << id
      batch
    end

    # It leaves a 0, so that no id moves while another thread looks for it.
    def remove(batch, id)
      ids = @members.fetch(batch.key)
      latest = @current[1].size
      index = ids[latest] == id ? latest : ids.index(id) # most leave as soon as they are used
      ids[index] = 0 if index
    end

    # Runs the garbage collector. After a full collection, no handle is held for another's sake.
    def collect(full:)
      @current = NONE
      @adopting = nil
      ObjectSpace.each_object(NArray) { _1.__send__(:leave_handle_batch) } if full && !@members.empty?
      GC.start(full_mark: full)
    end

    private

    # The finalizer comes before any handle, so that an interrupt loses none.
    def new_batch
      thin_out if @members.size > @limit
      batch = Batch.new
      Finalizers.define(batch, @release)
      @members[batch.key] = []
      batch
    end

    def release(key)
      return unless (ids = @members[key])

      ids -= [0]
      ABI::Quick.curium_release_all(ids.pack("Q*"), ids.size, nil)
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
