# frozen_string_literal: true

module Curium
  module Kernels
    # One place where paths meet. It widens a value, the template, until that can stand for what each path brings, and
    # the variables that it has made for that are its own.
    class Merge
      # @param first_block [Integer, nil] for the head of a loop, the number of its first basic block
      def initialize(flow, first_block = nil)
        @flow = flow
        @builder = flow.builder
        @first_block = first_block
        @own = {}
      end

      def owns?(number) = @own.key?(number)

      # @return a value that can stand for both
      def widen(template, value)
        return template if template == value

        cases = cases_of(template).dup
        cases_of(value).each do |one|
          position = cases.index { _1.kind == one.kind }
          position ? cases[position] = widen_kind(cases[position], one) : cases << adopt(one)
        end
        return cases.first if cases.one?

        Union.new(template.is_a?(Union) && owns?(template.tag.number) ? template.tag : fresh(:UInt8), cases)
      end

      # @return a like value, with variables of its own
      def adopt(value)
        case value
        when Variable then fresh(value.type, value.inexact)
        when Composite then value.with(value.parts.map { adopt(_1) })
        when Union then Union.new(fresh(:UInt8), cases_of(value).map { adopt(_1) })
        else value
        end
      end

      # @return [Array<Array>] each of the template's own variables that the value sets, with what that gets
      def assignments(template, value)
        case template
        when Variable then owns?(template.number) && template != value ? [[template, value]] : []
        when Composite then template.parts.zip(value.parts).flat_map { assignments(*_1) }
        when Union then template == value ? [] : union_assignments(template, value)
        else []
        end
      end

      # Makes all the assignments at once, so that two variables may swap.
      def assign(templates, values)
        pairs = templates.zip(values).flat_map { assignments(*_1) }
        pairs += pairs.select { _1.first.inexact }.map do |target, source|
          [@builder.error_scales[target.number], ErrorScale.new(@builder, self).of(source)]
        end
        targets = pairs.map { _1.first.number }
        sources = pairs.map do |_, source|
          is_overwritten = source.is_a?(Variable) && targets.include?(source.number)
          is_overwritten ? @builder.move(@builder.variable(source.type), source) : source
        end
        pairs.zip(sources) { |(target, _), source| @builder.move(target, source) }
      end

      private

      def fresh(type, inexact = nil)
        @builder.variable(type, inexact).tap do |variable|
          @own[variable.number] = true
          @builder.error_scales[variable.number] = @builder.variable(:DFloat) if inexact
        end
      end

      def cases_of(value) = (value.is_a?(Union) ? value.cases.compact : [value]).map { stale?(_1) ? STALE : _1 }

      def stale?(value) = @first_block && (value in LocalArray | Closure) && value.birth >= @first_block

      def widen_kind(template, value)
        return template if template == value
        return template.with(template.parts.zip(value.parts).map { widen(*_1) }) if value.is_a?(Composite)

        type = @flow.common_type(template, value)
        inexact = template.inexact || value.inexact
        (template in Variable[number, ^type, ^inexact]) && owns?(number) ? template : fresh(type, inexact)
      end

      def union_assignments(template, value)
        kinds = template.cases.map(&:kind)
        places = (value.is_a?(Union) ? value.cases : [value]).map { _1 && kinds.index(cases_of(_1).first.kind) }
        [[template.tag, tag_for(value, places)],
         *places.compact.zip(cases_of(value)).flat_map { |place, one| assignments(template.cases[place], one) }]
      end

      # @param places [Array<Integer, nil>] in the template, of each of the value's cases
      def tag_for(value, places)
        return Known.new(places.first) unless value.is_a?(Union)

        places.each_with_index.reduce(value.tag) do |tag, (place, own)|
          next tag if place.nil? || place == own

          @builder.where(@flow.holds(value, own), :UInt8, Known.new(place), tag)
        end
      end
    end
  end
end
