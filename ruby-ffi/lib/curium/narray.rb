# frozen_string_literal: true

require_relative "conversion/arguments"
require_relative "conversion/element_type"
require_relative "binding/holding"
require_relative "conversion/indices"
require_relative "conversion/nested"
require_relative "conversion/real_numo"
require_relative "binding/operation"
require_relative "conversion/transfer"

module Curium
  # An n-dimensional array on one device, with the interface of Numo::NArray. Its subclasses, such as
  # DFloat, are the element types. Operations are deferred, and fused when a result is needed.
  class NArray
    include Holding

    # An array on the current device, with no elements until it is filled or stored into.
    # @param shape [Array<Integer>] the lengths, as arguments or as one Array
    def initialize(*shape)
      shape = shape.flatten(1)
      type = ElementType.of(self.class)
      Call.open { _1.fill(self, :curium_array_new, type.number, Curium.device.index, _1.integers(shape), shape.size) }
    end

    # @return [Array<Integer>] the length of each axis
    def shape = @handle ? @handle.shape.dup : Handle.shape_of(@handle_id)

    # @return [Integer] the number of axes
    def ndim = @handle ? @handle.shape.size : Handle.rank_of(@handle_id)
    alias rank ndim

    # @return [Integer] the number of elements
    def size = own_handle.shape.reduce(1, :*)
    alias length size
    alias total size

    # Whether it has no elements.
    def empty? = size.zero?

    # @return [Device] where the elements are
    def device = own_handle.device

    # Users subclass and reopen arrays, so no private method here or in Methods has a name of one word.
    private

    def initialize_copy(_source)
      @replaced &&= nil
      @viewed &&= nil
      @inplace &&= false
      Call.open { |call| call.fill(self, :curium_array_copy, @handle_id) }
    end

    def library_view? = first_handle.flag?(ABI::ARRAY_VIEW)

    # Quicker than a test for Methods::Objects, which would search all of an array's ancestors.
    def holds_objects? = false

    def elements_allocated? = own_handle.flag?(ABI::ARRAY_ALLOCATED)

    # The view that a function of the library takes from this array.
    def view_from(function, *arguments)
      Call.open { |call| call.view(viewed_array, function, [@handle_id, *arguments]) }
    end

    def viewed_array = frozen? ? self : @viewed || self

    # An argument as the library takes it.
    def as_operand(value)
      case value
      when Float, Integer, NArray then value
      when Array then Nested.to_operand(value, element_type, device)
      when nil then raise TypeError, "nil is neither a number nor an array"
      else element_type.number_for(without_numo(value))
      end
    end

    # An array of the real Numo as a copy on this array's device; anything else as it is.
    def without_numo(value) = RealNumo.array?(value) ? RealNumo.import(value, device) : value
  end
end
