# frozen_string_literal: true

require "json"
require "set"

module Curium
  module Profiling
    # A profile in Chrome's trace event format. The host and each device are processes, whose threads are the host's
    # threads and the GPU's streams.
    class ChromeTrace
      HOST = 1
      FIRST_TRACK = 100 # a track with the number of its process would be shown as the main thread

      def initialize(summary)
        @summary = summary
        @recording = summary.recording
        @tracks = {}
        @processes = Set.new
      end

      # Writes event by event, since there may be millions.
      def write(io)
        io << %({"displayTimeUnit":"ns","otherData":#{JSON.generate(@summary.totals)},"traceEvents":[)
        separator = "\n"
        each_event do |event|
          io << separator << JSON.generate(event)
          separator = ",\n"
        end
        io << "\n]}\n"
      end

      private

      def each_event(&block)
        slices.each do |start, finish, activity, id, is_launch|
          place = { **track_for(place_of(activity, is_launch), start, finish, &block), ts: start / 1e3 }
          yield({ ph: "X", **place, dur: (finish - start) / 1e3, **description(activity, is_launch) })
          next unless activity.launch_start

          yield({ **(is_launch ? { ph: "s" } : { ph: "f", bp: "e" }), **place, cat: "launch", name: "launch", id: })
        end
      end

      # Outer ones come before those inside them.
      def slices
        all = @recording.activities.each.with_index(1).flat_map do |activity, id|
          launch = [activity.launch_start, activity.launch_finish, activity, id, true] if activity.launch_start
          [[activity.start, activity.finish, activity, id, false], launch].compact
        end
        all.sort_by! { |start, finish| (start << 64) - finish }
      end

      def description(activity, is_launch)
        args = { line: activity.location, detail: activity.detail, bytes: activity.bytes, **activity.geometry }.compact
        return { cat: "launch", name: "launch #{activity.name}", args: args.slice(:line) } if is_launch

        { cat: activity.kind, name: activity.name, args: }
      end

      # @return [Array] the process's number and name, and the track's name
      def place_of(activity, is_launch)
        return [HOST, "host", "thread #{activity.thread}"] if is_launch || activity.host?

        device = activity.device
        [HOST + 1 + (device.index - ABI::CPU), device.to_s, device.cpu? ? "passes" : "stream #{activity.stream}"]
      end

      # Perfetto drops a slice that straddles another's end, as the ranges of two fibers may, so that goes on a further
      # track of the same name. Each track has the ends of the slices that its next may lie in.
      def track_for(place, start, finish, &block)
        tracks = @tracks[place] ||= {}
        track, = tracks.find do |_, ends|
          ends.pop while ends.any? && ends.last <= start
          ends.empty? || finish <= ends.last
        end
        track ||= new_track(*place, &block)
        (tracks[track] ||= []) << finish
        track
      end

      def new_track(pid, process, name)
        yield({ ph: "M", pid:, name: "process_name", args: { name: process } }) if @processes.add?(pid)
        track = { pid:, tid: FIRST_TRACK + @tracks.values.sum(&:size) }
        yield({ ph: "M", **track, name: "thread_name", args: { name: } })
        track
      end
    end
  end
end
