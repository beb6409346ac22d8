# frozen_string_literal: true

module Curium
  module Profiling
    # Adds up a recording's activities into rows and totals.
    class Summary
      LIST_TOTALS = { transfer_time: :transfers, wait_time: :waits, compile_time: :compiles, load_time: :loads }.freeze

      attr_reader :recording

      # @return [Array<Row>] the longest first
      attr_reader :rows

      def initialize(recording)
        @recording = recording
        @work = recording.activities.reject(&:host?)
        @device_time = @work.sum(&:duration)
        @patterns = Hash.new { |patterns, name| patterns[name] = name.gsub(Row::CONSTANT, "k") }
        rows = recording.activities.group_by { key_of(_1) }.values.map { row_of(_1) }
        @rows = rows.sort_by.with_index { |row, index| [-row.figures[:total_time], index] }
      end

      # @return [Hash{Symbol => Object}] with times in seconds
      def totals
        { device: recording.device.to_s, timing: recording.timing, note: recording.note, dropped: recording.dropped,
          wall_time: recording.duration / 1e9, device_time: @device_time / 1e9, idle_time: idle_time / 1e9,
          **LIST_TOTALS.transform_values { |list| figures_in(list).sum(0.0) { _1[:total_time] } },
          gc_time: recording.gc_time / 1e9, gc_runs: recording.gc_runs, peak_bytes: recording.peak_bytes }
      end

      def to_h = totals.merge(Row::LISTS.values.to_h { [_1, figures_in(_1)] })

      private

      def figures_in(list) = rows.filter_map { _1.figures.dup if _1.list == list }

      # A loop that changes a scalar runs one kernel, and so makes one row.
      def key_of(activity)
        name = activity.kind == :fused_kernel ? @patterns[activity.name] : activity.name
        [activity.kind, name, activity.detail, activity.location, activity.device.index]
      end

      def row_of(activities)
        row = Row.new(activities, @device_time)
        row.figures[:device_time] = row.outermost.sum { work_within(_1) } / 1e9 if row.kind == :range
        row
      end

      # The device time of what a range's thread started during it, whenever that ran.
      def work_within(range)
        times, sums = running_sums.fetch(range.thread) { return 0 }
        before, after = [range.start, range.finish].map { |edge| sums[times.bsearch_index { _1 >= edge } || -1] }
        after - before
      end

      # For each thread, when it started each piece of work, and the device time of all that it started earlier.
      def running_sums
        @running_sums ||= @work.sort_by(&:asked_at).group_by(&:thread).transform_values do |work|
          [work.map(&:asked_at), work.each_with_object([0]) { |piece, sums| sums << (sums.last + piece.duration) }]
        end
      end

      # While no GPU worked; or if none took part, while the CPU ran no pass.
      def idle_time
        busy = reached = 0
        @work.each do |activity|
          next if activity.finish <= reached || activity.device.cpu? != (recording.timing == :timers)

          busy += activity.finish - [activity.start, reached].max
          reached = activity.finish
        end
        [recording.duration - busy, 0].max
      end
    end
  end
end
