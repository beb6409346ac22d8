# frozen_string_literal: true

module Curium
  module Methods
    # How an RObject holds its elements: in a Ruby Array that its views share, and by their indices in that.
    module ObjectStorage
      OWN_VARIABLES = %i[@objects @object_positions].freeze
      private_constant :OWN_VARIABLES

      # An array of +nil+.
      # @param shape [Array<Integer>] the lengths, as arguments or as one Array
      def initialize(*shape)
        positions = Positions.counting(shape.flatten(1))
        hold_objects(Array.new(positions.size), positions.keep)
      rescue NoMemoryError
        raise OutOfMemoryError, "out of host memory: cannot allocate an RObject of shape #{shape}"
      end

      def shape = object_positions.shape
      def ndim = object_positions.ndim
      alias rank ndim
      def size = object_positions.size
      alias length size
      alias total size
      def contiguous? = object_positions.contiguous?

      # @return [Device] the CPU
      def device = Positions::HOST

      # Takes only the CPU, where an RObject always is.
      # @raise [DeviceError] for a GPU
      # @return [self]
      def to(name)
        target = Devices.find(name)
        target.cpu? ? self : raise(DeviceError, "an RObject cannot move to #{target}; cast it to numbers first")
      end

      # Does nothing, since an RObject is never pending, and no Curium.scope frees one.
      # @return [self]
      def evaluate = self
      alias keep evaluate

      # Sets the elements to +nil+. On a view it does nothing.
      # @return [self]
      def free = library_view? ? self : fill(nil)

      # Converts the elements to a type of numbers.
      # @return [NArray] on the current device, or the array itself if it has that type
      def cast_to(type)
        return self if type == NArray || ElementType.of(type) == element_type

        Nested.from_elements(flat_elements, shape, ElementType.of(type), Curium.device)
      end

      private

      def initialize_copy(source)
        @viewed &&= nil
        @inplace &&= false
        hold_elements(source.__send__(:flat_elements), source.shape)
      end

      def hold_objects(objects, positions, base = nil)
        @handle_id = NoHandle
        @objects = objects
        @object_positions = positions
        @viewed = base if base
        self
      end

      # @param elements [Array] in row-major order; the array takes it over
      def hold_elements(elements, shape) = hold_objects(elements, Positions.counting(shape).keep)

      def new_objects(elements, lengths = shape) = RObject.allocate.__send__(:hold_elements, elements, lengths)
      def view_objects(positions) = RObject.allocate.__send__(:hold_objects, @objects, positions, viewed_array)

      def object_positions
        Positions.refuse_recording
        @object_positions
      end

      def flat_elements
        positions = object_positions
        library_view? ? Positions.pick(@objects, positions) : @objects.dup
      end

      # The numbers that its methods give, such as +triu_indices+, are on the current device.
      def on_own_device = yield

      def read_item = flat_elements.first
      def library_view? = !@viewed.nil?
      def holds_objects? = true
      def elements_allocated? = true
      def users_variables = super.except(*OWN_VARIABLES)
      def own_handle = NoHandle.refuse
      def id_unless_inplace = nil
      def leave_handle_batch = nil
    end

    Objects.include(ObjectStorage)
  end
end
