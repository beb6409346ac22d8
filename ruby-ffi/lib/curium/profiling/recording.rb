# frozen_string_literal: true

module Curium
  module Profiling
    # All that one profile recorded: a copy of a curium_profile_info, and what Ruby knows besides.
    class Recording
      # In the order of their numbers.
      TIMINGS = %i[timers cupti events].freeze
      WORDS = 9

      attr_reader :device, :timing, :note, :duration, :peak_bytes, :dropped, :activities, :gc_runs, :gc_time

      # @param gc_time [Integer] nanoseconds
      def initialize(info, device:, origins:, gc_runs:, gc_time:)
        timing, note, @duration, @peak_bytes, @dropped, *lists = info.get_array_of_int64(0, WORDS)
        name_count, names, activity_count, activities = lists
        @device = device
        @timing = TIMINGS.fetch(timing)
        @note = text_at(note) if @timing == :events
        @gc_runs = gc_runs
        @gc_time = gc_time
        names = FFI::Pointer.new(names).get_array_of_int64(0, name_count).map { text_at(_1) }
        @activities = read_activities(FFI::Pointer.new(activities), activity_count, names, origins)
      end

      private

      def text_at(address) = Profiling.text(FFI::Pointer.new(address).read_string).freeze

      def read_activities(memory, count, names, origins)
        Array.new(count) do |index|
          Activity.new(memory.get_array_of_int64(8 * Activity::WORDS * index, Activity::WORDS), names, origins)
        end
      end
    end
  end
end
