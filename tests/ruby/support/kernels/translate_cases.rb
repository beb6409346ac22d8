# frozen_string_literal: true

# Translates blocks with the Ruby that runs this, and dumps each with its code and the objects that the code captures.
#
#   ruby translate_cases.rb COUNT_OF_RANDOM_BLOCKS

require "curium/kernels/translator"
require_relative "block_case"

kernels = Curium.const_get(:Kernels)
cases = BlockCase.idioms + Array.new(Integer(ARGV.first)) { BlockCase.random(_1) }
cases << BlockCase.new("proc { |a, b, x, y| (0..a % 5).sum { it * x } }") if RUBY_VERSION >= "3.4"
translations = cases.map do |one|
  objects = [one.block, *BlockCase::TYPES]
  types = BlockCase::TYPES
  code, refusal, readings = kernels::Translator.translate(:kernel, objects.first, types, types).to_a
  abort "#{refusal}\n#{one.source}" if refusal
  readings.each { objects << _1.read(objects) }
  [one, code.to_h, objects.values_at(*code.sources.drop(BlockCase::TYPES.size))]
end
$stdout.binmode.write(Marshal.dump(translations))
