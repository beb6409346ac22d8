# frozen_string_literal: true

module Curium
  module Kernels
    # Ruby itself computes what is known, unless that raises or is no plain number.
    module Folding
      private

      # @return [Known, nil]
      def folded(receiver, message)
        return unless foldable?(receiver, message)

        result = Known.new(receiver.object.public_send(message.name, *message.arguments.map(&:object)))
        return unless result.kind.is_a?(Symbol)
        return result unless result.kind == :integer && [receiver, *message.arguments].any?(&:firm)

        firm(result) if Types.of(result)
      rescue ArgumentError, RangeError, TypeError, ZeroDivisionError, Math::DomainError, NoMethodError
        nil
      end

      def foldable?(receiver, message)
        return false unless [receiver, *message.arguments].all?(Known) && message.block.nil? && message.keywords.empty?

        sort = sort_of(receiver)
        Dispatch::NUMERIC.include?(sort) &&
          (Operators::NAMES.key?(message.name) || Library.find(sort, message.name)&.needs_block? == false)
      end
    end
  end
end
