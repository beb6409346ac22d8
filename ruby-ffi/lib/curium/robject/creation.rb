# frozen_string_literal: true

module Curium
  module Methods
    # The class methods of RObject.
    module ObjectCreation
      # Converts an array or a nested Array. Any other object is the element of an array with no axes.
      # @return [RObject]
      def cast(source)
        case source
        when RObject then source
        when NArray then from_elements(source.__send__(:flat_elements), source.shape)
        when Array then from_rows(source)
        when Range, Enumerator then from_rows([source])
        else RealNumo.array?(source) ? from_elements(source.flatten.to_a, source.shape) : from_elements([source], [])
        end
      end

      def eye(*shape) = from_numbers { Int32.eye(*shape) }
      def linspace(*numbers) = from_numbers { DFloat.linspace(*numbers) }
      def logspace(*numbers) = from_numbers { DFloat.logspace(*numbers) }

      # @return [RObject] the lesser of each pair of elements. It passes over NaN, unless +nan+ is set.
      def minimum(left, right, nan: false) = cast(left).__send__(:extremes_with, right, :<, nan)

      # @return [RObject] the greater of each pair of elements. It passes over NaN, unless +nan+ is set.
      def maximum(left, right, nan: false) = cast(left).__send__(:extremes_with, right, :>, nan)

      private

      def from_elements(elements, shape) = allocate.__send__(:hold_elements, elements, shape)
      def from_numbers(&) = cast(Positions.on_host(&))

      # @param shape [Array<Integer>, nil] a shape to pad or cut the rows to, in place of their own
      def from_rows(rows, shape = nil)
        is_flat = [nil, [rows.size]].include?(shape) && rows.none? { _1 in Array | Range | Enumerator | NArray }
        return from_elements(Array.new(rows), [rows.size]) if is_flat

        rows = Ragged.expand(Ragged.checked(rows))
        shape ||= Ragged.extent(rows)
        Ragged.check_size(shape)
        from_elements(Ragged.pad(rows, shape), shape)
      end

      # @yieldparam positions [Array<Int64>] for each array, those of its elements among all of theirs
      # @yieldreturn [Int64] the positions of the result's elements
      def joined_by(arrays)
        objects = []
        positions = arrays.map do |array|
          Positions.counting(array.shape, objects.size).tap { objects.concat(array.__send__(:flat_elements)) }
        end
        joined = Positions.on_host { yield positions }
        from_elements(Positions.pick(objects, joined), joined.shape)
      end
    end
  end
end
