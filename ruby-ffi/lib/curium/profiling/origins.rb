# frozen_string_literal: true

module Curium
  module Profiling
    # The line of the user's program behind each call that a profile recorded.
    class Origins
      OWN_PATHS = [File.join(File.expand_path("../..", __dir__), ""), "<internal:"].freeze

      # The fewest frames from {#note} to a user's line: three of Protocol, one of Call, Call.open and its block, and
      # the method that the user called.
      OWN_FRAMES = 8
      BATCH = 5

      def initialize
        @folder = working_folder
        @locations = {}
        @files = Hash.new { |files, path| files[path] = lines_of(path) }.compare_by_identity
      end

      # Takes the innermost line outside the gem to be what the number stands for. A whole backtrace would cost more
      # than a launch does, so it looks at a few frames at a time.
      def note(number)
        depth = OWN_FRAMES
        while (frames = caller_locations(depth, BATCH))
          index = frames.index { @files[_1.path] }
          return @locations[number] = @files[frames[index].path][frames[index].lineno] if index

          depth += BATCH
        end
      end

      # @return [String, nil] "file:line"
      def [](number) = @locations[number]

      private

      def working_folder
        Profiling.text(File.join(Dir.pwd, ""))
      rescue SystemCallError
        "" # it has been removed
      end

      # @return [Hash{Integer => String}, nil] nil for a file that is not the user's
      def lines_of(path)
        return if path.nil? || path.start_with?(*OWN_PATHS)

        name = Profiling.text(path).delete_prefix(@folder)
        Hash.new { |lines, line| lines[line] = "#{name}:#{line}".freeze }
      end
    end
  end
end
