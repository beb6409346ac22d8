# frozen_string_literal: true

module Curium
  # Reserves handles in batches that share a finalizer, which would otherwise be the dearest part of a small operation.
  #
  # Each Handle refers to its batch, and the library gets them all back when none is left. One that lives on therefore
  # keeps the others' memory, until a full {#collect} gives each a finalizer of its own.
  class Batches
    SIZE = 16

    # How many batches there may be, at least, before their dead members are looked for. No budget counts nodes.
    LEAST_LIMIT = 4096

    NONE = [nil, [].freeze].freeze

    def initialize
      @members = {} # the ids of each batch
      @release = proc { |key| Interrupts.in_finalizer { release(key) } }
      @current = NONE
      @limit = LEAST_LIMIT
    end

    # @return [Array(Object, Array<Integer>)] a batch, and its unused ids, which another thread may take first
    def current = @current[1].empty? ? start : @current

    def remove(batch, id) = @members.fetch(key_of(batch)).delete(id)

    # Runs the garbage collector. After a full collection, no handle is held for another's sake.
    def collect(full:)
      @current = NONE
      ObjectSpace.each_object(Handle, &:leave_batch) if full && !@members.empty?
      GC.start(full_mark: full)
    end

    private

    # The finalizer comes before the handles, so that an interrupt loses none.
    def start
      thin_out if @members.size > @limit
      batch = Object.new
      ObjectSpace.define_finalizer(batch, @release)
      ids = @members[key_of(batch)] = []
      Call.open { |call| call.reserve(ids, SIZE) }
      @current = [batch, ids.dup]
    end

    # What a finalizer is given. Unlike the batch itself, it keeps nothing alive.
    def key_of(batch) = batch.object_id

    def release(key)
      return unless (ids = @members[key])

      ABI::Quick.curium_release_all(ids.pack("Q*"), ids.size, nil)
      @members.delete(key)
    end

    # The limit grows with the heap, as the cost of a full collection does.
    def thin_out
      collect(full: false)
      collect(full: true) if @members.size > @limit / 2
      @limit = [LEAST_LIMIT, GC.stat(:heap_live_slots) / 128, 2 * @members.size].max
    end
  end

  BATCHES = Batches.new
  private_constant :Batches, :BATCHES
end
