# frozen_string_literal: true

module Curium
  module Profiling
    # The line of the user's program behind each call that a profile recorded.
    class Origins
      OWN_PATHS = [File.join(File.expand_path("../..", __dir__), ""), "<internal:"].freeze

      # The fewest frames from {#locate} to a user's line: {#note}, three of Protocol, one of Call, Call.open and its
      # block, and the method that the user called.
      OWN_FRAMES = 9
      BATCH = 5

      def initialize
        @folder = working_folder
        @locations = {}
        @files = Hash.new { |files, path| files[path] = lines_of(path) }.compare_by_identity
      end

      # Takes the innermost line outside the gem to be what the number stands for.
      def note(number) = @locations[number] = locate(OWN_FRAMES)

      # A whole backtrace would cost more than a launch does, so it looks at a few frames at a time.
      # @param depth [Integer] the frames to pass over
      # @return [String, nil] "file:line", the same object for each line
      def locate(depth)
        while (frames = caller_locations(depth, BATCH))
          index = frames.index { @files[_1.path] }
          return @files[frames[index].path][frames[index].lineno] if index

          depth += BATCH
        end
      end

      # @return [String, nil] "file:line"
      def name_of(path, line) = @files[path]&.[](line)

      # A replay's work has the number of the line that recorded it.
      # @return [String, nil] "file:line"
      def [](number) = number.positive? ? Compiling::SourceLines[number] : @locations[number]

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
