# frozen_string_literal: true

module Curium
  # Owns one curium_array. It is an object apart from its NArray, because +dup+ copies finalizers.
  class Handle
    # Where the fields of a curium_array_info lie.
    DTYPE = 0
    DEVICE = 4
    FLAGS = 8
    RANK = 12
    SHAPE = 16

    # A finalizer, which must not refer to the object that it is for.
    class Release
      def initialize(id)
        @id = id
      end

      def call(_object_id)
        ABI::Quick.curium_release(@id, nil)
      end
    end

    def self.of(array) = array.instance_variable_get(:@handle)

    attr_reader :id, :type

    def initialize(id, call)
      @id = id
      info = describe(call)
      @type = ElementType::ALL[info.get_int32(DTYPE)]
      @device = info.get_int32(DEVICE)
      @shape = nil
      ObjectSpace.define_finalizer(self, Release.new(id))
    end

    def device = Devices.at(@device)

    def shape
      @shape ||= Call.open do |call|
        info = describe(call)
        info.get_array_of_int64(SHAPE, info.get_int32(RANK)).freeze
      end
    end

    # @param flag [Integer] one of the ABI::ARRAY constants
    def flag?(flag) = Call.open { |call| describe(call).get_int32(FLAGS).anybits?(flag) }

    # @param base [NArray, nil] the array that this is a view of
    def to_narray(base = nil) = @type.array_class.allocate.__send__(:attach, self, base)

    private

    def describe(call)
      call.invoke(:curium_array_describe, @id, call.output)
      call.output
    end
  end
  private_constant :Handle
end
