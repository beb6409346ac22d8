# frozen_string_literal: true

module Curium
  module Kernels
    # The Arrays that are changed, or read at positions that are not known. That is found out at their use, so the
    # translation starts again, with samples of the elements for the site that made the Array.
    module ArrayMemory
      MAX_SAMPLES = 32

      private

      def in_memory(parts, site)
        merge = Merge.new(@flow)
        first, *others = (@hints.arrays[site] + parts).map { storable(_1) }
        element = others.reduce(merge.adopt(first)) { |template, other| merge.widen(template, other) }
        memories = variables_in(element).to_h { [_1, Builder::Memory.new(Types.stored(_1.type), 1, parts.size)] }
        LocalArray.new(merge, element, memories, parts.size, site, @builder.block.number).tap do |array|
          parts.each_with_index { |part, position| store_element(array, Known.new(position), part) }
        end
      end

      # A sample's variables stand only for their types.
      def use_memory(array, samples)
        all = (@hints.arrays[array.site] ||= []).concat(samples)
        all.size > MAX_SAMPLES ? refuse("an Array that holds itself") : restart
      end

      def load_element(array, index)
        loaded = array.memories.to_h do |variable, memory|
          [variable, local_access(:load, @builder.variable(variable.type, variable.inexact), memory, index)]
        end
        substituted(array.element, loaded)
      end

      def store_element(array, index, value)
        value = storable(value)
        fits = array.is_a?(LocalArray) && array.merge.widen(array.element, value) == array.element
        use_memory(array, [value]) unless fits
        array.merge.assignments(array.element, value).each do |variable, source|
          check_storing(source)
          local_access(:store, nil, array.memories[variable], index, @builder.convert(source, variable.type))
        end
      end

      def local_access(kind, target, memory, index, *values)
        failure = @flow.failure(IndexError, "index ", outside(memory.local_length))
        @builder.emit(kind, target, [@builder.convert(index, :Int64), *values], memory, [failure])
      end

      def storable(value)
        plain?(value) ? firm(value) : refuse("an Array that is changed, and holds a block or another such Array")
      end

      def plain?(value) = (value in Composite | Union) ? inside(value).all? { plain?(_1) } : (value in Known | Variable)

      def inside(value) = value.is_a?(Union) ? [value.tag, *value.cases.compact] : value.parts

      def variables_in(value)
        return inside(value).flat_map { variables_in(_1) } if value in Composite | Union

        value.is_a?(Variable) ? [value] : []
      end

      def substituted(value, variables)
        case value
        when Variable then variables.fetch(value)
        when Composite then value.with(value.parts.map { substituted(_1, variables) })
        when Union then Union.new(variables.fetch(value.tag), value.cases.map { substituted(_1, variables) })
        else value
        end
      end
    end
  end
end
