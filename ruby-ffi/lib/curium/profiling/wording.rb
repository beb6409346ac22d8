# frozen_string_literal: true

module Curium
  module Profiling
    # What the table and the page both say of a profile.
    class Wording
      TIMINGS = { timers: "timed by the engine", cupti: "traced by CUPTI", events: "timed by events" }.freeze

      ANY_WIDTH = 1_000_000

      # Each column's heading, with its figure and the method of Units that writes it
      TIMES = { "Calls" => %i[calls count], "Total" => %i[total_time time], "Mean" => %i[mean_time time] }.freeze
      WORK = TIMES.merge("Share" => %i[share share], "Moved" => %i[bytes bytes],
                         "GB/s" => %i[bytes_per_second rate]).freeze
      SECTIONS = [
        ["Kernels and copies", %i[kernels transfers memsets], WORK],
        ["Ranges", %i[ranges], TIMES.merge("On device" => %i[device_time time])],
        ["Host", %i[waits compiles loads], TIMES]
      ].freeze

      # A C++ kernel's name without its return type, parameters, and if it is still long, namespaces and template
      # arguments.
      def self.short_name(name, width)
        short = name.delete_prefix("void ").gsub("(anonymous namespace)::", "").sub(/(\((?:[^()]|\g<1>)*+\))\z/, "")
        short = short.gsub(/\w+::/, "") if short.size > width
        short.size > width ? short.sub(/<.*>/, "<...>") : short
      end

      def initialize(summary)
        @summary = summary
        @data = summary.to_h
      end

      def headline = "#{@data[:device]}, #{TIMINGS.fetch(@data[:timing])}"

      # @return [Array<Array>] the title, columns and rows of each that has rows
      def sections
        SECTIONS.filter_map do |title, lists, columns|
          rows = @summary.rows.select { lists.include?(_1.list) }
          [title, columns, rows] if rows.any?
        end
      end

      def name(row, width)
        name = row.figures[:name]
        case row.kind
        when :kernel then self.class.short_name(name, width)
        when :compile, :load then "#{row.kind} #{name}"
        else name
        end
      end

      # What tells a row from another of its name.
      def tags(row) = row.figures.values_at(:detail, :device).compact - [@data[:device], name(row, ANY_WIDTH)]

      def cell(row, figure, unit) = row.figures[figure]&.then { Units.public_send(unit, _1) } || ""

      # @return [Array<Array<String>>] each total's name, value and remark
      def totals
        moved = Units.bytes(@data[:transfers].sum { _1[:bytes] || 0 })
        [
          time("Wall time", :wall_time, ""),
          time("Device time", :device_time, calls(:kernels, "kernel")),
          time("Device idle", :idle_time, "#{Units.share(@data[:idle_time] / @data[:wall_time])} of wall time"),
          time("Transfers", :transfer_time, "#{calls(:transfers, 'copy', 'copies')}, #{moved}"),
          time("Waits", :wait_time, calls(:waits, "wait")),
          time("Compiling", :compile_time, calls(:compiles, "compile")),
          time("Loading", :load_time, calls(:loads, "load")),
          time("GC", :gc_time, Units.count(@data[:gc_runs], "run")),
          ["Peak memory", Units.bytes(@data[:peak_bytes]), ""]
        ]
      end

      def warnings
        note, dropped = @data.values_at(:note, :dropped)
        [
          ("Fell back to events: #{note}. Only Curium's own work is listed, and short times read high." if note),
          ("Dropped #{Units.count(dropped, 'record')}. Profile less, or use Curium.profile(limit:)." if dropped > 0)
        ].compact
      end

      private

      def time(name, total, remark) = [name, Units.time(@data[total]), remark]

      def calls(list, *nouns) = Units.count(@data[list].sum { _1[:calls] }, *nouns)
    end
  end
end
