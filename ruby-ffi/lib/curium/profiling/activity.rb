# frozen_string_literal: true

module Curium
  module Profiling
    # A curium_activity. Times are nanoseconds since the profile began, and what is not known is nil.
    class Activity
      # In the order of their numbers.
      KINDS = %i[fused_kernel kernel copy memset wait compile load range].freeze
      HOST_KINDS = KINDS.drop(KINDS.index(:wait)).freeze
      WORDS = 20

      attr_reader :kind, :name, :detail, :start, :finish, :thread, :location, :device, :stream, :bytes,
                  :launch_start, :launch_finish

      def initialize(words, names, origins)
        kind, name, detail, @start, @finish, thread, origin, device, @stream, bytes, launch_start, launch_finish = words
        @kind = KINDS.fetch(kind)
        @name = names[name]
        @detail = names[detail] unless detail.zero?
        @thread = thread.nonzero?
        @location = origins[origin]
        @device = Devices.at(device)
        @bytes = bytes.nonzero?
        @launch_start, @launch_finish = launch_start, launch_finish unless launch_finish.zero? # rubocop:disable Style/ParallelAssignment -- both or neither
        @geometry = words.last(8) unless words[-8].zero?
      end

      def duration = finish - start

      def host? = HOST_KINDS.include?(kind)

      # When the host asked for it.
      def asked_at = launch_start || start

      # @return [Hash{Symbol => Object}] how a kernel was launched, if CUPTI has told
      def geometry
        return {} unless @geometry

        { grid: @geometry[0, 3], block: @geometry[3, 3], registers: @geometry[6], shared_bytes: @geometry[7] }
      end
    end
  end
end
