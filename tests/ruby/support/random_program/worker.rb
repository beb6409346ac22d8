# frozen_string_literal: true

require "io/wait"
require_relative "../random_program"

class RandomProgram
  # A process that writes and runs programs, so that it can have its own environment, and crash or hang alone.
  class Worker
    RUBY = File.readlink("/proc/self/exe")
    PATIENCE = 120 # seconds

    # The process died, hung, or met an error that no program should.
    class Failure < StandardError; end

    # What the process does.
    module Service
      module_function

      def serve
        require_relative "model"
        require_relative "step_machine"
        require_relative "step_writer"
        until $stdin.eof?
          Marshal.dump(public_send(*Marshal.load($stdin)), $stdout) # rubocop:disable Security/MarshalLoad
          $stdout.flush
        end
      end

      def write(seed, options) = Writer.new(seed, **options).then { [_1.write, _1.log, _1.small?] }
      def run(source, collect) = Machine.new(collect:).tap { _1.run(source) }.log
      def write_step(seed, length) = StepWriter.new(seed, portable: false, length:).write

      # @return [Array(Array<String>, Array<Integer>)] the log, and the lines that raised
      def run_step(setup, body, seed, compiled)
        StepMachine.new(setup, body, seed, compiled:).then { [_1.run_calls, _1.failed_lines.uniq] }
      end

      def model(source) = ModelMachine.new.tap { _1.run(source) }.log
    end

    def initialize(environment)
      @environment = environment
    end

    # Calls a function of Service.
    def call(*request)
      @busy = true
      Marshal.dump(request, pipe)
      pipe.wait_readable(PATIENCE) or raise IOError, "no answer in #{PATIENCE} s"
      Marshal.load(pipe).tap { @busy = false } # rubocop:disable Security/MarshalLoad
    rescue IOError, SystemCallError => e
      close
      raise Failure, "#{e.message}; #{Process.last_status}"
    end

    # A process that owes an answer may be hung, and so is not waited for.
    def close
      Process.kill(:KILL, @pipe.pid) if @pipe && @busy
      @pipe&.close
      @pipe = nil
    end

    private

    def pipe = @pipe ||= IO.popen(@environment, [RUBY, "-r#{__FILE__}", "-e", "#{Service}.serve"], "r+b")
  end
end
