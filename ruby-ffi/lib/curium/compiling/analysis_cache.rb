# frozen_string_literal: true

module Curium
  module Compiling
    # What one function keeps between scans: the names in each piece of code, and which variables are safe to ignore.
    class AnalysisCache
      # What changes within so many calls, so many times in a row, and to no effect, is a counter or a log.
      RESTLESS_CALLS = 4
      RESTLESS_CHANGES = 2

      def initialize
        @variables = Hash.new { |all, code| all[code] = Variables.new(code) }.compare_by_identity
        @changes = {}.compare_by_identity
      end

      def variables_of(code) = @variables[RubyVM::InstructionSequence.of(code)]

      # @return [Array] the names or keys that keep changing in an object; nil stands for a container's size
      def ignored_in(object) = @changes[object]&.select { |_, count| count >= RESTLESS_CHANGES }&.keys || []

      def note_harmless(object, name, calls)
        @changes.shift if @changes.size > StateScan::MAX_WATCHES
        counts = @changes[object] ||= Hash.new(0)
        counts[name] = calls <= RESTLESS_CALLS ? counts[name] + 1 : 0 if counts[name] < RESTLESS_CHANGES
      end
    end
  end
end
