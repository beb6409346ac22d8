# frozen_string_literal: true

require "erb"
require "json"

module Curium
  module Profiling
    # A profile as one HTML page that loads nothing. The tables are in its markup, and its script draws the timeline.
    class Page
      include ERB::Util

      FOLDER = File.join(__dir__, "page")
      NAME_WIDTH = 110

      def initialize(summary)
        @summary = summary
        @wording = Wording.new(summary)
        @numbers = summary.rows.each_with_index.with_object({}.compare_by_identity) { |(row, at), all| all[row] = at }
      end

      def write(io) = io << ERB.new(asset("page.html.erb"), trim_mode: "-").result(binding)

      private

      def asset(name) = File.read(File.join(FOLDER, name), encoding: Encoding::UTF_8)

      # With no "<", nothing in it can end its script element.
      def timeline_json = JSON.generate(timeline).gsub("<", "\\u003c")

      # Activities are flat lists of numbers, which keeps a long profile's page small.
      def timeline
        geometries = Hash.new { |known, geometry| known[geometry] = known.size }
        rows = @summary.rows.map do |row|
          { list: row.list, name: @wording.name(row, NAME_WIDTH), tags: @wording.tags(row),
            line: row.figures[:location], device: row.figures[:device],
            activities: row.activities.flat_map { numbers_of(_1) << geometries[_1.geometry] } }
        end
        { duration: @summary.recording.duration, rows:, geometries: geometries.keys }
      end

      def numbers_of(activity)
        launch = activity.launch_start
        [activity.start, activity.duration, activity.thread || 0, activity.stream, activity.bytes || 0,
         *(launch ? [activity.start - launch, activity.launch_finish - launch] : [0, -1])]
      end
    end
  end
end
