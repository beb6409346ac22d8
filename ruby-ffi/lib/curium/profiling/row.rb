# frozen_string_literal: true

module Curium
  module Profiling
    # The activities that are one thing, started from one line, and what they come to. Its times are seconds.
    class Row
      LISTS = { fused_kernel: :kernels, kernel: :kernels, copy: :transfers, memset: :memsets, range: :ranges,
                wait: :waits, compile: :compiles, load: :loads }.freeze

      # A number in the name of a fused kernel.
      CONSTANT = /(?<![\w.])-?(?:\d[\d.]*(?:e[-+]\d+)?|inf|nan)\b/

      attr_reader :activities, :figures

      # @param device_time [Integer] the nanoseconds of all the profile's work
      def initialize(activities, device_time)
        @activities = activities
        durations = activities.map(&:duration)
        total = outermost.sum(&:duration)
        @figures = { name:, location: activities.first.location, calls: activities.size, total_time: total / 1e9,
                     mean_time: durations.sum / 1e9 / activities.size, min_time: durations.min / 1e9,
                     max_time: durations.max / 1e9 }
        @figures.update(work_figures(total, device_time)) unless activities.first.host?
      end

      def kind = activities.first.kind

      # Where {Profile#to_h} has it.
      def list = LISTS.fetch(kind)

      # @return [Array<Activity>] without the ranges that lie inside another of the row, as a recursion's do
      def outermost
        return activities unless kind == :range

        @outermost ||= activities.group_by(&:thread).values.flat_map do |ranges|
          ranges.sort_by { [_1.start, -_1.finish] }.each_with_object([]) do |range, outer|
            outer << range if outer.empty? || range.finish > outer.last.finish
          end
        end
      end

      private

      # It keeps the constants on which the activities agree, and calls the others k.
      def name
        names = activities.map(&:name).uniq
        return names.first if names.one?

        columns = names.map { _1.scan(CONSTANT) }.transpose
        names.first.gsub(CONSTANT) { |constant| columns.shift.all?(constant) ? constant : "k" }
      end

      def work_figures(total, device_time)
        first = activities.first
        bytes = activities.sum { _1.bytes || 0 }.nonzero?
        { detail: first.detail, device: first.device.to_s, share: total.fdiv([device_time, 1].max), bytes:,
          bytes_per_second: (bytes * 1e9 / total if bytes && total.positive?) }
      end
    end
  end
end
