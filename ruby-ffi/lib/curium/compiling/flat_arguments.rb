# frozen_string_literal: true

module Curium
  module Compiling
    # The commonest kind of call, whose arguments are all Floats or writable arrays. Matching another call against it
    # takes a fraction of the time of making {CallArguments}.
    class FlatArguments
      NO_FLOATS = [].freeze

      # @return [FlatArguments, nil] nil for a call of another kind
      def self.of(positional, keywords)
        is_flat = positional.all? { (_1 in Float) || ((_1 in NArray) && _1.__send__(:id_if_plain)) }
        new(positional.map(&:class)) if is_flat && keywords.empty?
      end

      def initialize(classes)
        @classes = classes
        @has_floats = classes.include?(Float)
        @device = Curium.device
        @tf32 = Thread.current[:curium_tf32]
      end

      # Writes the arrays' handles to the memory, from that offset on.
      # @return [Boolean] whether the arguments are of this kind, in the same settings
      def write(arguments, memory, offset)
        return false unless arguments.size == @classes.size && same_settings?

        index = -1
        while (expected = @classes[index += 1])
          argument = arguments[index]
          return false unless argument.instance_of?(expected)
          next if expected == Float
          return false unless (id = argument.__send__(:id_if_plain))

          memory.put_uint64(offset, id)
          offset += 8
        end
        true
      end

      def floats_in(arguments) = @has_floats ? arguments.grep(Float) : NO_FLOATS

      def arrays_in(arguments) = @has_floats ? arguments.grep_v(Float) : arguments

      private

      def same_settings? = Curium.device.equal?(@device) && Thread.current[:curium_tf32] == @tf32
    end
  end
end
