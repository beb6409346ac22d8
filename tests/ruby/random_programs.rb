# frozen_string_literal: true

# Runs the random programs of a range of seeds, and prints each one that fails, shrunk.

require "optparse"
require_relative "support/random_program/trial"

options = { device: "cpu", jobs: 1, length: RandomProgram::Trial::LENGTH }
parser = OptionParser.new("Usage: bin/run tests/ruby/random_programs.rb [OPTIONS] FIRST..LAST") do |flags|
  flags.on("--device NAME", "cpu, unless given")
  flags.on("--compiled", "compare each as a step of Curium.compile with the same block uncompiled")
  flags.on("--jobs COUNT", Integer, "how many programs to run at once")
  flags.on("--length COUNT", Integer, "about how many statements each has")
  flags.on("--seconds LIMIT", Float, "start no program after this long")
end
first, last = parser.parse!(into: options).first&.match(/\A(\d+)\.\.(\d+)\z/)&.captures&.map(&:to_i)
abort parser.help unless first

$stdout.sync = true
seeds = Queue.new(first..last).close
deadline = Time.now + options[:seconds] if options[:seconds]
outcomes = Array.new(options[:jobs]) do
  Thread.new do
    RandomProgram::Trial.open(options[:device], length: options[:length]) do |trial|
      faults = []
      while (deadline.nil? || Time.now < deadline) && (seed = seeds.pop)
        faults << (options[:compiled] ? trial.step_fault_of(seed) : trial.fault_of(seed))&.tap { puts "#{_1}\n\n" }
        seed = nil
      end
      faults
    ensure
      puts "seed #{seed} was interrupted" if seed
    end
  end
end.flat_map(&:value)

puts "#{outcomes.size} programs on #{options[:device]}, seeds #{first}..#{first + outcomes.size - 1}: " \
     "#{outcomes.compact.size} failed"
exit outcomes.none?
