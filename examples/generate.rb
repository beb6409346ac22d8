# frozen_string_literal: true

# Continues a text with GPT-2, and prints it as it comes.
#
#   bin/run examples/generate.rb [-m MODEL] [-n COUNT] [-t TEMPERATURE] [-k K] [-p P] [-s SEED] [PROMPT | -f FILE]

require "curium"
require_relative "support/generate/text_generator"
require_relative "support/generate/utf8_stream"
require_relative "support/model_command"
require_relative "support/model_files"
require_relative "support/text_file"

options = { model: "openai-community/gpt2", type: Curium::SFloat, count: 100, temperature: 0.8, "top-k": 50,
            "top-p": 1.0, seed: rand(1_000_000) }
parser = OptionParser.new("usage: generate.rb [options] [PROMPT]") do |flags|
  ModelCommand.model_options(flags, options)
  flags.on("-f", "--file FILE", "a text file with the prompt")
  ModelCommand.number(flags, 1.., "-n", "--count COUNT", "the most tokens to add (100)")
  ModelCommand.number(flags, 0.0.., "-t", "--temperature T", "higher is bolder; 0 takes the likeliest token (0.8)")
  ModelCommand.number(flags, 0.., "-k", "--top-k K", "draw from the K likeliest tokens; 0 is all (50)")
  ModelCommand.number(flags, 0.0..1.0, "-p", "--top-p P", "and of those, from the fewest that add up to P (1)")
  ModelCommand.number(flags, 0.., "-s", "--seed SEED", "repeats a run (a new one)")
end

ModelCommand.run(ModelError, TextFile::Error, TextGenerator::Error) do
  words = parser.parse(ARGV.map { TextFile.utf8(_1, "an argument") }, into: options)
  abort "generate.rb: give a prompt or a file, not both" if options[:file] && words.any?
  prompt = options[:file] ? TextFile.read(options[:file]).chomp : words.join(" ")

  generator = TextGenerator.new(ModelFiles.new(options[:model]), type: options[:type])
  ids = generator.encode(prompt, options[:count])
  sampler = Sampler.new(temperature: options[:temperature], top_k: options[:"top-k"], top_p: options[:"top-p"])

  output = Utf8Stream.new($stdout) << prompt
  count = 0
  started = Process.clock_gettime(Process::CLOCK_MONOTONIC)
  generator.each_token(ids, options[:count], sampler:, random: Random.new(options[:seed])) do |id|
    output << generator.tokenizer.bytes(id)
    count += 1
  end
  output.finish << "\n"
  seconds = Process.clock_gettime(Process::CLOCK_MONOTONIC) - started
  warn format("%<count>d tokens in %<seconds>.2f s on %<device>s, with seed %<seed>d",
              count:, seconds:, device: Curium.device, seed: options[:seed])
end
