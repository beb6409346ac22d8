# frozen_string_literal: true

# Times Curium beside its peers, checks that their results agree, and fails if a bar is missed.
#
#   bin/run bench/run.rb [OPTIONS] [SECTION[:CASE,...]...]

require "optparse"
require_relative "support/machine"
require_relative "support/section"

# Those that run when none is named. `curium` is loaded, but a process that forks sections must never use a device.
MAIN = [
  Section.new("workloads", :gpu, "sixteen array expressions, beside CuPy, PyTorch and torch.compile"),
  Section.new("operations", :gpu, "one small operation and a chain of ten, beside CuPy"),
  Section.new("layouts", :gpu, "sums and additions over many shapes, types and alignments, beside a copy"),
  Section.new("start_up", :gpu, "require, and first calls with an empty kernel cache"),
  Section.new("programs", :gpu, "whole iterative programs, beside CuPy"),
  Section.new("cpu_workloads", :cpu, "the sixteen expressions, beside NumPy and numexpr", "workloads"),
  Section.new("cpu_operations", :cpu, "the small operations, beside NumPy", "operations"),
  Section.new("cpu_scaling", :cpu, "time and memory from 10^6 to 10^8 elements", "scaling")
].freeze

OTHERS = [
  Section.new("barracuda", :any, "Barracuda's own benchmark, in OpenCL"),
  Section.new("calls", :gpu, "the host's time for common small calls, beside CuPy"),
  Section.new("compiled", :gpu, "whole steps under Curium.compile, beside PyTorch in a CUDA graph, and CuPy"),
  Section.new("cpu_compiled", :cpu, "a small network's step, compiled and not", "compiled"),
  Section.new("einsum", :any, "ten contractions from attention and tensor networks, beside CuPy or NumPy"),
  Section.new("elements", :any, "reading and writing single elements"),
  Section.new("endurance", :any, "memory over a million mixed operations"),
  Section.new("expressions", :gpu, "expressions from several fields, beside PyTorch and torch.compile"),
  Section.new("fft_and_random", :gpu, "transforms and random numbers, beside CuPy"),
  Section.new("files", :any, "saving and loading named arrays, beside a plain write and read"),
  Section.new("garbage", :any, "a loop that discards large results"),
  Section.new("kernels", :gpu, "kernels written in Ruby, beside CUDA C++, Numba and CuPy's labelling"),
  Section.new("cpu_kernels", :cpu, "the same on one thread, beside plain Ruby, and the host's time for a call"),
  Section.new("launch", :gpu, "a call of a user's kernel, beside CuPy's RawKernel"),
  Section.new("linalg", :any, "products and factorisations, beside CuPy or NumPy"),
  Section.new("networks", :gpu, "GPT-2, MiniLM, ResNet-18 and attention, beside PyTorch and torch.compile"),
  Section.new("ordering", :any, "sorts and cumulative sums, by the length of a row"),
  Section.new("profiler", :any, "the profiler's accuracy and cost"),
  Section.new("raw_calls", :any, "raw CUDA calls, beside a bare attach_function"),
  Section.new("sparse", :gpu, "sparse products, PageRank and conjugate gradients, beside CuPy"),
  Section.new("cpu_sparse", :cpu, "the same on one thread, beside SciPy", "sparse"),
  Section.new("stalls", :gpu, "first runs with an empty kernel cache, and small calls beside other threads"),
  Section.new("svm", :any, "examples/svm.rb, beside libsvm")
].freeze

PARSER = OptionParser.new("usage: bin/run bench/run.rb [OPTIONS] [SECTION[:CASE,...]...]") do |parser|
  parser.on("--save FILE", "put the results in a JSON file, which keeps those of other sections")
  parser.on("--without PEERS", Array, "leave out some of #{Peer::LIBRARIES.join(', ')}")
  parser.on("--small", "use small sizes, and judge the results but no time")
  { "These run unless some are named:" => MAIN, "These run when named:" => OTHERS }.each do |title, sections|
    parser.separator "\n#{title}"
    sections.each { parser.separator "    #{_1.name.ljust(16)} #{_1.summary}" }
  end
end

def refuse(reason) = abort("#{reason}\n\n#{PARSER}")

# @return [Array(Section, Array<String>)] the section that an argument names, and its cases
def choice(argument)
  name, cases = argument.split(":", 2)
  [(MAIN + OTHERS).find { _1.name == name } || refuse("there is no section #{argument.inspect}"), cases.to_s.split(",")]
end

# The file is written after each section, so that an interrupted run keeps what it has.
def save(path, saved) = File.write(path, "#{JSON.pretty_generate(saved)}\n")

def read_saved(path)
  path && File.exist?(path) ? JSON.parse(File.read(path), symbolize_names: true) : {}
rescue JSON::ParserError
  refuse("#{path} holds no saved results")
end

options = { without: [], small: false }
begin
  choices = PARSER.parse(ARGV, into: options).map { choice(_1) }
rescue OptionParser::ParseError => e
  refuse(e.message)
end
(options[:without] - Peer::LIBRARIES).each { refuse("there is no peer #{_1.inspect}") }
saved = read_saved(options[:save])

$stdout.sync = true
machine = Machine.describe
puts machine.values.compact.join("; ")
if choices.empty?
  choices = MAIN.select { machine[:gpu] || _1.device == :cpu }.map { [_1, []] }
  puts "There is no GPU, so only the CPU's sections run." unless machine[:gpu]
end

bars = choices.flat_map do |section, cases|
  results = section.run(Settings.new(cases:, **options.slice(:small, :without)))
  save(options[:save], saved.update(section.name.to_sym => { machine:, **results })) if options[:save]
  results[:bars].map { { **_1, name: "#{section.name}: #{_1[:name]}" } }
end
puts "\n== The bars", bars.map { Report.line_for(_1) } if choices.size > 1
exit(bars.none? { _1[:verdict] == Report::MISSED })
