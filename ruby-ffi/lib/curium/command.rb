# frozen_string_literal: true

module Curium
  # The gem's +curium+ command.
  module Command
    autoload :Info, "#{__dir__}/command/info"
    autoload :ProfiledScript, "#{__dir__}/command/profiled_script"

    USAGE = <<~TEXT
      usage: curium profile SCRIPT [ARGUMENTS] [--output FILE]...
             curium info

      profile  Runs a Ruby script, and prints where its time went. --output also saves a
               page (.html) or a Chrome trace (.json). All after -- is the script's.
      info     Prints the version, the devices, the driver, and each library found or missing.
    TEXT

    class << self
      def run(arguments)
        case arguments
        in ["--help" | "-h" | "help", *] | [_, "--help" | "-h"] then puts USAGE
        in ["--version" | "-v"] then with_library { puts "curium #{VERSION}" }
        in ["info"] then with_library { puts Info.text }
        in ["profile", *rest] then with_library { ProfiledScript.new(rest).run }
        in [] then refuse("name a command")
        else refuse("cannot make sense of #{arguments.join(' ').inspect}")
        end
      end

      def refuse(problem)
        $stderr.write("curium: #{problem}\n\n", USAGE)
        exit 2
      end

      private

      # Help needs no C library, so that is loaded only now.
      def with_library
        require_relative "../curium"
      rescue LoadError => e
        abort "curium: #{e.message}"
      else
        yield
      end
    end
  end
  private_constant :Command
end
