# frozen_string_literal: true

require_relative "worker"

class RandomProgram
  # Holds deferred evaluation on one device to two oracles, and shrinks a program that they differ on.
  #
  # Every program is compared with eager evaluation. Three in four are portable, and for those that runs on the CPU;
  # the small ones among them are also run on Models. The CPU also runs each with the plans that a GPU would have.
  # A GPU runs each with its generic kernels, and with one kind of compiled ones or a mix, by turns.
  class Trial
    LENGTH = 24
    COMPILED = %w[tuned compiled auto].freeze

    def self.open(...)
      trial = new(...)
      yield trial
    ensure
      trial&.close
    end

    def initialize(device, length: LENGTH)
      @device = device.to_s
      @length = length
      @workers = Hash.new do |workers, settings|
        names = %w[CURIUM_DEVICE CURIUM_EAGER CURIUM_PLAN_AS_GPU CURIUM_KERNELS]
        workers[settings] = Worker.new(names.zip(settings).to_h)
      end
    end

    # @return [String, nil] what is wrong with the seed's program
    def fault_of(seed)
      portable = !(seed % 4).zero?
      eager = @workers[portable ? %w[cpu 1] : [@device, "1", "0", "generic"]]
      program, expected, small = eager.call(:write, seed, { portable:, length: @length })
      rivals(portable && small, COMPILED[seed / 4 % COMPILED.size]).each do |name, rival|
        next if rival[program] == expected

        return "seed #{seed}, #{name}: #{explain(program, ->(it) { log_of(eager, :run, it.source, false) }, rival)}"
      end
      nil
    rescue Worker::Failure => e
      "seed #{seed}, as it was written: #{e.message}"
    end

    # Statements that raise, or that cannot be recorded, are left out of both runs.
    # @return [String, nil] how the seed's step differs when it is compiled
    def step_fault_of(seed)
      plans = (seed % 2).to_s
      plain = @workers[[@device, "0", plans, "generic"]]
      compiled = @workers[[@device, "0", plans, COMPILED[seed / 2 % COMPILED.size]]]
      setup, body = plain.call(:write_step, seed, @length)
      logs = lambda do |lines|
        step_logs(lines) do |source|
          [[plain, false], [compiled, true]].lazy.map do |worker, compiles|
            worker.call(:run_step, setup, source, seed, compiles)
          end
        end
      end
      lines = body.lines(chomp: true)
      "seed #{seed}, compiled: #{explain_step(setup, lines, logs)}" if logs[lines].uniq.size > 1
    rescue Worker::Failure => e
      "seed #{seed}, compiled: #{e.message}"
    end

    def close = @workers.each_value(&:close)

    private

    def rivals(modelled, compiled)
      deferred = ->(*settings) { ->(it) { log_of(@workers[[@device, "0", *settings]], :run, it.source, true) } }
      unless @device == "cpu"
        return ["generic", compiled].to_h { ["deferred on #{@device}, with #{_1} kernels", deferred["0", _1]] }
      end

      model = ->(program) { log_of(@workers[%w[cpu 1]], :model, program.source) }
      { "deferred on cpu" => deferred[], "planned as for a GPU" => deferred["1"],
        "the model" => (model if modelled) }.compact
    end

    # Blanks the lines that raise, until none does.
    def step_logs(lines)
      loop do
        logs = []
        failed = yield(lines.join("\n")).map { |log, failed_lines| (logs << log) && failed_lines }.find(&:any?)
        return logs unless failed

        failed.each { lines[_1 - 1] = "nil" }
      end
    end

    def explain_step(setup, lines, logs)
      lines.each_index.reverse_each do |index|
        shorter = lines.dup.tap { _1[index] = "nil" }
        lines = shorter if lines[index].match?(/\A *try/) && logs[shorter].uniq.size > 1
      end
      expected, actual = logs[lines].then { |both| both.first.zip(both.last).find { _1.uniq.size > 1 } }
      "\n#{setup}\n# the step:\n#{(lines - ['nil']).join("\n")}\n# plain: #{expected}\n# found: #{actual}"
    end

    def log_of(worker, *request)
      worker.call(*request)
    rescue Worker::Failure => e
      [e.message]
    end

    def explain(program, eager, rival)
      # A program that has lost a variable's assignment is no longer one that a Model can run.
      slips = eager[program].count("NoMethodError")
      least = program.shrink { |it| eager[it].then { _1.count("NoMethodError") <= slips && _1 != rival[it] } }
      expected = eager[least]
      actual = rival[least]
      place = (0..expected.size).find { expected[_1] != actual[_1] }
      return "it differed once, and not again\n#{least}" unless place

      "entry #{place} of the log differs\n#{least}\n# eager: #{expected[place]}\n# found: #{actual[place]}"
    end
  end
end
