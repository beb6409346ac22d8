# frozen_string_literal: true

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

    # That of an array with no elements.
    class Empty < Handle
      def unless_empty = nil
    end

    def self.of(array) = array.instance_variable_get(:@handle)

    attr_reader :type

    # It has three instance variables at most, which Ruby keeps inside the object.
    def initialize(id, type)
      super(id)
      @type = type
      @place = nil
    end

    def unless_empty = self
    def device = place.first

    def shape = place.last

    # @param flag [Integer] one of the ABI::ARRAY constants
    def flag?(flag) = Call.open { |call| call.describe(@id).get_int32(FLAGS).anybits?(flag) }

    # @param base [NArray, nil] the array that this is a view of
    def to_narray(base = nil) = @type.array_class.allocate.__send__(:attach, self, base)

    private

    def place
      @place ||= Call.open do |call|
        info = call.describe(@id)
        [Devices.at(info.get_int32(DEVICE)), info.get_array_of_int64(SHAPE, info.get_int32(RANK)).freeze]
      end
    end
  end
  private_constant :Handle
end
