# frozen_string_literal: true

require "curium"
require "optparse"

# What the command lines of the examples with a model share.
module ModelCommand
  class Error < StandardError; end

  TYPES = { "single" => Curium::SFloat, "half" => Curium::HFloat, "bfloat" => Curium::BFloat }.freeze

  class << self
    # Adds the options --model and --type.
    def model_options(flags, defaults)
      flags.on("-m", "--model MODEL", "a folder, or a name on huggingface.co (#{defaults[:model]})")
      flags.on("--type TYPE", TYPES, "the floats to compute in: #{TYPES.keys.join(', ')} (single)")
    end

    # Adds an option whose value is a number in a range.
    def number(flags, range, *switches, help)
      flags.on(*switches, range.begin.is_a?(Float) ? Float : OptionParser::DecimalInteger, help) do |value|
        next value if range.cover?(value) && value.finite?

        limits = range.end ? "from #{range.begin} to #{range.end}" : "#{range.begin} or more"
        raise Error, "#{switches.last.split.first} must be #{limits}, not #{value}"
      end
    end

    # Ends with a message, and no backtrace, if the block fails through no fault of the program.
    def run(*errors)
      yield
    rescue Errno::EPIPE
      raise
    rescue Error, OptionParser::ParseError, SystemCallError, Curium::Error, *errors => e
      abort "#{File.basename($PROGRAM_NAME)}: #{e.message}"
    rescue Interrupt
      exit 130
    end
  end
end
