# frozen_string_literal: true

require_relative "test_helper"
require_relative "support/random_program/trial"

# random_programs.rb runs any other range of seeds.
class RandomProgramsTest < CuriumTest
  # Nearly every kernel of a new program has to be compiled, so the GPU gets fewer.
  on_each_device "deferred evaluation gives what its oracles do", signatures: false do
    seeds = Curium.device.cpu? ? 1..300 : 1..12
    faults = RandomProgram::Trial.open(Curium.device) { |trial| seeds.filter_map { trial.fault_of(_1) } }

    assert_empty faults, faults.join("\n\n")
  end

  on_each_device "a compiled step gives what its block does", signatures: false do
    seeds = Curium.device.cpu? ? 1..200 : 1..8
    faults = RandomProgram::Trial.open(Curium.device) { |trial| seeds.filter_map { trial.step_fault_of(_1) } }

    assert_empty faults, faults.join("\n\n")
  end

  test "a program shrinks to the statements that matter" do
    inner = RandomProgram::Block.new(:scope, nil, ["c = 3", "see(a)"])
    program = RandomProgram.new(["a = 1", "b = 2", RandomProgram::Block.new(:repeat, 2, ["d = 4", inner])])

    assert_equal "a = 1\nscope do\n  see(a)\nend", program.shrink { _1.to_s.match?(/a = 1.*scope.*see/m) }.to_s
  end
end
