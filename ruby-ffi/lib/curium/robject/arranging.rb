# frozen_string_literal: true

module Curium
  module Methods
    # The views and rearranged copies of an RObject. Each does to the positions what it would do to numbers.
    module ObjectArranging
      def [](*indices) = view_at(indices, extracts: true)
      def transpose(*axes) = view_objects(object_positions.transpose(*axes))
      def broadcast_to(*lengths) = view_objects(object_positions.broadcast_to(*lengths)).freeze
      def sliding_window(...) = view_objects(object_positions.sliding_window(...)).freeze

      %i[reshape tile repeat roll delete take take_along_axis].each do |name|
        define_method(name) do |*arguments, **options|
          positions = object_positions.public_send(name, *Positions.beside(arguments), **options)
          next @objects[positions] if positions.is_a?(Integer)

          new_objects(Positions.pick(@objects, positions), positions.shape)
        end
      end

      def reshape!(*lengths)
        raise FrozenError.new("cannot reshape a frozen #{self.class}", receiver: self) if frozen?

        @object_positions = object_positions.view.reshape!(*lengths)
        self
      end

      def insert(positions, values, axis: nil)
        joined_with(values) { |own, new| own.insert(*Positions.beside([positions]), new, axis:) }
      end

      def put_along_axis(indices, values, axis: -1)
        store(joined_with(values) { |own, new| own.put_along_axis(*Positions.beside([indices]), new, axis:) })
      end

      def pad(widths, how = :constant, mode: how, constant_values: 0)
        joined_with(new_objects([constant_values], [])) { |own, _| own.pad(widths, mode:, constant_values: size) }
      end

      private

      def view_at(indices, function = :curium_array_index, extracts: false)
        positions = object_positions.__send__(:view_at, Positions.beside(indices), function, extracts:)
        positions.is_a?(Integer) ? @objects[positions] : view_objects(positions)
      end

      def view_from(...) = view_objects(object_positions.__send__(:view_from, ...))

      # +diag+, +triu+ and +tril+ fill with zeros, and so position 0 holds one.
      def compute_with_offset(name, offset)
        RObject.__send__(:joined_by, [RObject.cast(0), self]) { |_, own| own.public_send(name, offset) }
      end

      def joined_with(other, &) = RObject.__send__(:joined_by, [self, RObject.cast(other)], &)
      def type_joining(_parts) = self.class
    end

    Objects.include(ObjectArranging)
  end
end
