# frozen_string_literal: true

# The program behind bin/check-models.

require "open3"
require "tmpdir"
require_relative "../../examples/support/model_command"
require_relative "../../examples/support/model_files"
require_relative "comparison"

MODELS = { "minilm" => "sentence-transformers/all-MiniLM-L6-v2", "gpt2" => "openai-community/gpt2",
           "resnet" => "timm/resnet18.a1_in1k" }.freeze
STORED = File.join(__dir__, "minilm.safetensors")
CACHE = File.expand_path("../../build/models", __dir__)

def reference(name, files, path)
  %w[config.json model.safetensors].each { files.path(_1) }
  %w[tokenizer.json tokenizer_config.json].each { files.path(_1) } unless name == "resnet"
  inputs = JSON.generate({ texts: Texts.all, sentences: Texts::SENTENCES, prompt: Texts::PROMPT })
  python = ENV.fetch("PYTHON", "python3")
  output, status = Open3.capture2e(python, File.join(__dir__, "reference.py"), name, files.folder, path,
                                   stdin_data: inputs)
  abort "#{output}check-models: #{python} failed; $PYTHON must have torch, transformers and timm" unless status.success?
  Curium.load(path)
end

def check(name, options)
  files = ModelFiles.new(MODELS[name], cache: CACHE)
  expected = Curium.load(STORED) if options[:stored]
  expected ||= Dir.mktmpdir { reference(name, files, options[:record] ? STORED : "#{_1}/reference.safetensors") }
  puts "#{MODELS[name]} on #{Curium.device}"
  Comparison.new(files, expected).public_send(name).each do |result|
    verdict = result.passed? ? "ok" : "FAILED"
    puts format("  %<what>-42s %<difference>9.3g, at most %<bound>-7.3g %<verdict>s", verdict:, **result.to_h)
  end
end

options = {}
parser = OptionParser.new("usage: check-models [--stored | --record | #{MODELS.keys.join(' ')}]") do |flags|
  flags.on("--stored", "check MiniLM against the results in tests/models, with no Python")
  flags.on("--record", "write those results")
end

ModelCommand.run(ModelError) do
  names = parser.parse(ARGV, into: options)
  abort parser.help if (names - MODELS.keys).any? || options.size + [names.size, 1].min > 1
  names = options.empty? ? MODELS.keys : ["minilm"] if names.empty?
  exit names.flat_map { check(_1, options) }.all?(&:passed?)
end
