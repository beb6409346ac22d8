# frozen_string_literal: true

module Curium
  # What {Curium.profile} recorded. +puts+ prints it as a table.
  class Profile
    FORMATS = { ".json" => :ChromeTrace, ".html" => :Page, ".htm" => :Page }.freeze
    private_constant :FORMATS

    class << self
      private :new

      private

      def format_of(path)
        FORMATS.fetch(File.extname(path).downcase) do
          raise ArgumentError, "cannot save a profile as #{path.inspect}; end the name in .html for a page, " \
                               "or in .json for a Chrome trace"
        end
      end
    end

    def initialize(recording)
      @recording = recording
    end

    # The totals, and the lists +:kernels+, +:transfers+, +:memsets+, +:ranges+, +:waits+, +:compiles+ and +:loads+,
    # each with its longest row first. Times are in seconds.
    # @return [Hash{Symbol => Object}]
    def to_h = summary.to_h

    # @return [String] the table
    def to_s = Profiling::Table.new(summary).to_s

    # Writes a page with the table and a timeline if the name ends in .html, or a trace for Perfetto if in .json.
    # @param path [String, Pathname]
    # @raise [FileError] if it cannot be written
    # @return [self]
    def save(path)
      path = File.path(path)
      writer = Profiling.const_get(Profile.__send__(:format_of, path)).new(summary)
      File.open(path, "wb") { writer.write(_1) }
      self
    rescue SystemCallError => e
      raise FileError, "cannot write #{path}: #{e.class.new.message}"
    end

    def inspect
      "#<#{self.class} of #{@recording.device}: #{Profiling::Units.count(@recording.activities.size, 'record')} " \
        "in #{Profiling::Units.time(@recording.duration / 1e9)}>"
    end

    private

    def summary = @summary ||= Profiling::Summary.new(@recording)
  end
end
