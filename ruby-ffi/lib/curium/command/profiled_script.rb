# frozen_string_literal: true

module Curium
  module Command
    # Runs a script in this process, and reports on it however it ends. docs/profiling.md says how +ruby+ differs.
    class ProfiledScript
      def initialize(arguments)
        @terminal = $stdout.dup # the script may redirect it, or close it
        @outputs = []
        @script, *@arguments = without_options(arguments.dup)
        Command.refuse("name a script to profile") unless @script
        abort "curium: cannot read the script #{@script}" unless File.file?(@script) && File.readable?(@script)
        @outputs.map! { checked_output(_1) }
      end

      def run
        session = start
        parent = Process.pid
        at_exit { report(session) if Process.pid == parent } # the first to be registered runs after the script's own
        ARGV.replace(@arguments)
        $PROGRAM_NAME = File.expand_path(@script)
        define_data
        load $PROGRAM_NAME
      end

      private

      def without_options(arguments)
        others = []
        while (argument = arguments.shift)
          return others + arguments if argument == "--"
          next others << argument unless argument == "--output" || argument.start_with?("--output=")

          name = argument == "--output" ? arguments.shift : argument.delete_prefix("--output=")
          @outputs << (name || Command.refuse("--output needs a file"))
        end
        others
      end

      # A mistake should not come to light after the script has run, and the script may change the folder.
      def checked_output(name)
        Profile.__send__(:format_of, name)
        path = File.expand_path(name)
        return path if File.writable?(File.exist?(path) ? path : File.dirname(path)) && !File.directory?(path)

        abort "curium: cannot write #{name}; name a file in a folder that exists and is writable"
      rescue ArgumentError => e
        abort "curium: #{e.message}"
      end

      def start
        Profiling::Session.new
      rescue Error => e
        abort "curium: #{e.message}"
      end

      # Ruby defines it for the main script alone.
      def define_data
        start = File.binread(@script).match(/^__END__\r?$\n?/)&.end(0)
        Object.const_set(:DATA, File.new(@script, encoding: Encoding::UTF_8).tap { _1.pos = start }) if start
      end

      def report(session)
        profile = session.stop
        @outputs.each { profile.save(_1) }
      rescue Error => e
        abort "curium: #{e.message}"
      ensure
        print_last(profile) if profile
      end

      def print_last(profile)
        STDOUT.flush unless STDOUT.closed? # rubocop:disable Style/GlobalStdStream -- $stdout may be another by now
        @terminal.puts "", profile
        @terminal.flush
      end
    end
  end
end
