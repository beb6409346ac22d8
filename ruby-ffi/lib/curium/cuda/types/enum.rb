# frozen_string_literal: true

module Curium
  module RawCalls
    module Types
      # An enum, whose values are Symbols. One with no name, such as a union of flags, is an Integer.
      class Enum < Type
        # @return [Hash{Symbol => Integer}]
        attr_reader :values

        def initialize(name, library, (underlying, *members))
          @underlying = library.type(underlying)
          super(name, @underlying.native)
          @library = library
          @values = members.to_h { _1.split(":") }.to_h { |member, number| [member.to_sym, number.to_i] }.freeze
        end

        def public_form = values

        # @return [Hash{Integer => Symbol}] the first name of each value
        def symbols = @symbols ||= values.to_a.reverse.to_h(&:reverse)

        def to_ruby(number) = symbols.fetch(number, number)
        def array_classes = [Int32, UInt32]

        def to_c(value, borrowed)
          case value
          when Symbol then values.fetch(value) { macro(value) }
          when Array then value.map { to_c(_1, borrowed) }.reduce(0, :|)
          when Integer then @underlying.to_c(value, borrowed)
          else refuse(value, "a Symbol such as #{values.keys.first.inspect}")
          end
        end

        private

        # Some enumerators have another name in a macro.
        def macro(symbol)
          number = @library.constant(symbol) if @library.table.cells("constant", symbol.name)
          return number if symbols.key?(number)

          likely = values.keys.max_by(3) { |member| shared_words(member, symbol) }
          raise ArgumentError, "#{name} has no #{symbol.inspect}; it has #{likely.map(&:inspect).join(', ')}" \
                               "#{" and #{values.size - 3} more" if values.size > 3}"
        end

        def shared_words(*symbols) = symbols.map { _1.name.scan(/[A-Z]?[a-z]+|[A-Z\d]+/).map(&:upcase) }.reduce(:&).size
      end
    end
  end
end
