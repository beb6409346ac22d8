# frozen_string_literal: true

require_relative "clock"
require_relative "contest"
require_relative "isolated"
require_relative "report"
require_relative "settings"

# A script in bench/sections, which runs in a process of its own and tells {Report} what it finds.
class Section
  attr_reader :name, :device, :summary

  # @param device [:gpu, :cpu, :any] the last is the default device
  def initialize(name, device, summary, script = name)
    @name = name
    @device = device
    @summary = summary
    @script = File.expand_path("../sections/#{script}.rb", __dir__)
  end

  # @return [Hash] its +:tables+, +:bars+ and +:peers+
  def run(settings)
    puts "\n== #{name}: #{summary}"
    started = Clock.now
    results = Isolated.attempt { measure(settings) } || Report.failure("it runs to its end")
    puts results[:bars].map { Report.line_for(_1) }, "(#{(Clock.now - started).round} s)"
    results
  end

  private

  def measure(settings)
    ENV["CURIUM_DEVICE"] = "cpu" if device == :cpu
    ENV["CURIUM_DEVICE"] = "cuda" if device == :gpu && !ENV["CURIUM_DEVICE"]&.start_with?("cuda")
    Settings.current = settings
    load @script
    Report.results
  rescue Curium::DeviceError => e
    abort e.message
  end
end
