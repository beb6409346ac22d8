# frozen_string_literal: true

require_relative "machine"

class RandomProgram
  # Calls a step several times, compiled or not. Some of its arrays are arguments, made anew for each call, and the rest
  # are captured. It logs what each call returns, and then every array that it could have written to.
  class StepMachine < Machine
    CALLS = 5
    RATES = [0.25, 0.1, -3.0, 1e-50, 2.0].freeze
    # The statements that a compiled block may refuse: they read values, or depend on them for a size or a type.
    UNRECORDABLE = Regexp.union("size depends on the values", "cannot read values", "differs from call to call",
                                "not contiguous", "part of an array")

    # @return [Array<Integer>] the lines of the body that have raised
    attr_reader :failed_lines

    def initialize(setup, body, seed, compiled:)
      super(collect: compiled)
      @setup = setup
      @body = body
      @seed = seed
      @compiled = compiled
      @failed_lines = []
    end

    def run_calls
      arrays = arrays_for(0)
      @captured = arrays.select { |name, _| @seed[VARIABLES.index(name)] == 1 }
      step = step_for(self, @captured)
      step = Curium.compile(&step) if @compiled
      CALLS.times { call(step, _1) }
      log
    rescue StandardError => e
      # A refusal undoes what the block did to this object, its list of failed lines too.
      is_expected = e.message.match?(UNRECORDABLE) || e.message.include?("a traced Integer does not fit")
      e.message[/step:(\d+): /, 1]&.then { @failed_lines << Integer(_1) } if is_expected
      ["#{@compiled ? 'compiled' : 'plain'}: #{e.class}: #{e.message}"]
    end

    def try(&statement)
      yield
    rescue StandardError => e
      is_expected = !@compiled || e.message.match?(UNRECORDABLE)
      raise unless is_expected || @failed_lines.any? # which later statements may trip over

      @failed_lines << statement.source_location.last if is_expected
      nil
    end

    def stream(number, &) = STREAMS[[Curium.device, number]].use(&)

    # In the body, it adds to the step's value.
    def see(value)
      return super unless @seen

      @seen.concat([value].flatten.map { _1.is_a?(NArray) ? _1.dup.keep : _1 }) && nil
    end

    def run_body(arrays, rate)
      @seen = []
      @rate = rate
      @i = 1
      VARIABLES.each { self[_1] = arrays[_1] }
      @variables.eval(@body, "step", 1)
      [@seen, VARIABLES.map { self[_1] }.select { _1.is_a?(NArray) && readable?(_1) }]
    ensure
      @seen = @rate = nil
    end

    private

    def step_for(machine, captured)
      body = machine.method(:run_body).to_proc
      proc { |arguments, rate| body.call(captured.merge(arguments), rate) }
    end

    def arrays_for(number)
      NArray.srand(@seed + number)
      Machine.new.then do |machine|
        machine.run(@setup)
        VARIABLES.to_h { [_1, machine[_1]] }.compact
      end
    end

    def call(step, number)
      arguments = arrays_for(number).except(*@captured.keys)
      earlier = @captured.values.map(&:dup)
      see(step.call(arguments, RATES[number]))
      see([arguments.values, @captured.values, earlier, Int32.new(2).rand(1000)])
    end

    # A scope may have freed it.
    def readable?(array)
      array.dup
    rescue UnallocatedError
      false
    end
  end
end
