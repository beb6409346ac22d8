# frozen_string_literal: true

module Interface
  # A file that lists an interface, in a section for each version that added to it. Nothing ever leaves it.
  class Record
    Refusal = Class.new(StandardError)

    HEADING = /\A# Added in version (\S+)\z/

    def initialize(path)
      @path = path
    end

    def entries = lines.grep_v(/\A(#|\z)/)

    # @return [String, nil] that of the last section
    def version = lines.grep(HEADING).last&.[](HEADING, 1)

    # Adds what is new among the present entries.
    # @param amend [Boolean] whether they may join the last section, since its version is not released yet
    # @return [Array<String>] the additions
    def add(present, version, amend: false)
      lost = entries - present
      raise Refusal, "#{@path} promises these, which are gone or changed:\n#{lost.join("\n")}" if lost.any?

      added = present - entries
      File.write(@path, [*heading_for(version.to_s, amend), *added, ""].join("\n"), mode: "a") if added.any?
      added
    end

    private

    def lines = File.readlines(@path, chomp: true)

    def heading_for(wanted, amend)
      return ["", "# Added in version #{wanted}"] if Gem::Version.new(wanted) > Gem::Version.new(version || "0")
      return [] if amend && wanted == version

      raise Refusal, "#{@path} has version #{version} already; raise the version, or if it is unreleased, pass --amend"
    end
  end
end
