# frozen_string_literal: true

module Curium
  # Arrays of positions in a Ruby Array of objects. They are Int64 arrays on the CPU, so the library works out every
  # view, index, broadcast and join of an RObject as it does for numbers.
  module Positions
    HOST = Devices.at(ABI::CPU)

    class << self
      def on_host(&)
        refuse_recording
        Curium.with_device(HOST, &)
      end

      # A replay would not see that the elements have changed.
      def refuse_recording = Compiling.refuse("an RObject", "cast it to numbers outside the block")

      # @return [Int64] +first+, <tt>first + 1</tt>, ... in row-major order
      def counting(shape, first = 0) = on_host { Int64.new(shape).seq(first) }

      # @return [Array<Integer>] in row-major order
      def list(positions) = positions.__send__(:flat_elements)

      # @return [Array] the objects at the positions, in row-major order
      def pick(objects, positions) = list(positions).map! { objects[_1] }

      # @return [Array<Integer>] the shape that all of them broadcast to
      def common_shape(shapes)
        shapes = shapes.uniq - [[]]
        shapes.size < 2 ? shapes.fetch(0, []) : shapes.map { counting(_1) }.reduce(:+).shape
      end

      # @return [Array] the arguments, with the masks and indices among them on the CPU
      def beside(arguments) = arguments.map { _1.is_a?(NArray) ? _1.to(HOST) : _1 }
    end
  end
  private_constant :Positions
end
