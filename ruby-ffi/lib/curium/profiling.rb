# frozen_string_literal: true

module Curium
  # What is behind {Curium.profile}, {Curium.range} and {Curium.benchmark}.
  module Profiling
    %i[Activity Origins Page Recording Row Session Stopwatch Summary Table Units Wording].each do |name|
      autoload name, "#{__dir__}/profiling/#{name.downcase}"
    end
    autoload :ChromeTrace, "#{__dir__}/profiling/chrome_trace"

    class << self
      def range(label)
        raise ArgumentError, "Curium.range needs a block" unless block_given?

        Call.open { |call| call.borrow(:curium_profile_range_begin, text(label)) { |_id| yield } }
      end

      # @return [String] a label, a path or a name in any encoding, as valid UTF-8 with no null
      def text(object)
        string = object.to_s
        # Under the C locale, what is really UTF-8 comes with one of these encodings.
        string = string.dup.force_encoding(Encoding::UTF_8) if string.encoding in Encoding::BINARY | Encoding::US_ASCII
        string.encode(Encoding::UTF_8, invalid: :replace, undef: :replace).scrub.tr("\0", "\uFFFD")
      end

      # Checks an option that is a number of things.
      def count(name, value, least)
        raise TypeError, "#{name} must be an Integer, not #{Shown[value]}" unless value.is_a?(Integer)
        raise ArgumentError, "#{name} must be at least #{least}, not #{value}" if value < least
        raise RangeError, "#{name} is #{value}, which does not fit in 64 bits" if value.bit_length > 63

        value
      end
    end
  end
  private_constant :Profiling
end
