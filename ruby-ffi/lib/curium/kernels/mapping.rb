# frozen_string_literal: true

module Curium
  module Kernels
    # One call of +map+ as a kernel. The block has no side effects, so Ruby need run it only where the kernel fails.
    #
    # Ruby stops at the first element that raises, and never meets a later one's endless loop. So each element has a
    # budget of iterations, and those that spend it start again with more once no element before them has raised.
    class Mapping
      FIRST_BUDGET = 2**12
      BUDGET_GROWTH = 16

      def initialize(array, block)
        @array = array
        @block = block
        @from_ruby = []
      end

      # @return [NArray, nil] nil if Ruby must run the block for every element
      def result
        values, failed, finished = launch(@array, FIRST_BUDGET)
        return values unless finished ? !finished.all? : failed&.any?

        finish_loops(values, failed, finished) if finished
        positions = failed.where
        run_in_ruby(positions)
        values[positions] = Nested.from_elements(@from_ruby, [positions.size], element_type, @array.device)
        values
      end

      private

      def element_type = @array.__send__(:element_type)

      # @return [Array<NArray>, nil] the values; a mask of the failures, if there can be any; and with loops, a mask of
      #   the elements that have their values
      def launch(elements, budget)
        objects = [@block, elements, budget]
        variant = Variant.find(Variant.list_for(@block), :map, objects)
        return if variant.refusal || objects.grep(NArray).any? { _1.device != elements.device }

        values, *masks = variant.launcher.call(objects)
        [values, *masks.reverse]
      end

      def finish_loops(values, failed, finished)
        budget = FIRST_BUDGET
        until (left = (~(finished | failed)).where).empty?
          run_in_ruby(failed.where.then { _1[_1 < left[0]] })
          parts = launch(@array.take(left), budget *= BUDGET_GROWTH)
          [values, failed, finished].zip(parts) { |whole, part| whole[left] = part }
        end
      end

      # @param positions [NArray] which start with those that it has run
      def run_in_ruby(positions)
        done = @from_ruby.size
        @array.take(positions[done..]).each { @from_ruby << @block.call(_1) } if positions.size > done
      end
    end
  end
end
