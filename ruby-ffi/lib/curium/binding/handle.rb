# frozen_string_literal: true

require_relative "batches"
require_relative "owner"

module Curium
  # Owns one curium_array.
  class Handle < Owner
    # Where the fields of a curium_array_info lie.
    DTYPE = 0
    DEVICE = 4
    FLAGS = 8
    RANK = 12
    SHAPE = 16

    def self.of(array) = array.__send__(:own_handle)
    def self.id_of(array) = array.instance_variable_get(:@handle_id)

    # For an array in a batch, this is much quicker than making its Handle.
    def self.shape_of(id) = Call.open { |call| shape_in(call.describe(id)) }
    def self.rank_of(id) = Call.open { |call| call.describe(id).get_int32(RANK) }
    def self.shape_in(info) = info.get_array_of_int64(SHAPE, info.get_int32(RANK))

    attr_reader :type

    # It has three instance variables until it is described, which Ruby keeps inside the object.
    # @param batch [Batch, nil] which then releases the handle
    def initialize(id, type, batch = nil) # rubocop:disable Lint/MissingSuper -- a batch takes the finalizer's place
      @id = id
      @type = type
      @batch = batch
      release_when_collected unless batch
    end

    # An interrupt here can at worst cause a second release, which the library ignores.
    def leave_batch
      return unless (batch = @batch) && !frozen?

      release_when_collected
      BATCHES.remove(batch, @id)
      @batch = nil
    end

    # Its views keep the same memory alive, so they lose nothing by being released together.
    # @return [Batch] the one that now has a view's handle
    def adopt_view(id) = frozen? ? BATCHES.add(nil, id) : @views = BATCHES.add(@views, id)

    def device = place.first
    def shape = place.last

    # @param flag [Integer] one of the ABI::ARRAY constants
    def flag?(flag) = Call.open { |call| call.describe(@id).get_int32(FLAGS).anybits?(flag) }

    # @param base [NArray, nil] the array that this is a view of
    def to_narray(base = nil) = @type.array_class.allocate.__send__(:attach_handle, self, base)

    private

    # Ractor.make_shareable, which some apply to every constant, freezes a handle with its array.
    def place = @place || (frozen? ? find_place : @place = find_place)

    def find_place
      Call.open do |call|
        info = call.describe(@id)
        [Devices.at(info.get_int32(DEVICE)), Handle.shape_in(info).freeze]
      end
    end
  end
  private_constant :Handle
end
