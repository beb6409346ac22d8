# frozen_string_literal: true

# Finds where a file of the core includes one from a layer above its own or from another back end, and where a layer
# above the back ends asks which device it has instead of what that can do. Run as a script, it fails if there is any.
module Layers
  # From the bottom. A folder includes only from its own row and from earlier ones.
  ROWS = [%w[support scalar], %w[types], %w[ir], %w[device], %w[backend], %w[runtime], %w[graph], %w[array], %w[ops],
          %w[transforms profiler]].freeze

  # The layers of the public headers. Any other declares operations.
  PUBLIC = {
    "support" => %w[dims error toolkit version],
    "types" => %w[dtype op op_table scalar scalar_code],
    "device" => %w[cooperation device launch linalg_options origin profiler random_engine stats stream],
    "array" => %w[array index scope sharing],
    "transforms" => %w[compile curium gradients]
  }.flat_map { |layer, names| names.map { [_1, layer] } }.to_h.freeze

  class << self
    # @return [Array<String>] a line for each fault under the core's folder
    def faults(core)
      Dir.glob("{src,include}/**/*.*", base: core).sort.flat_map do |file|
        path = file.sub(%r{\A\w+/}, "")
        next "#{file}: its folder is no layer" unless row_of(path)

        File.foreach(File.join(core, file)).with_index(1).filter_map do |line, number|
          fault_in(path, line)&.then { "#{file}:#{number}: #{_1}" }
        end
      end
    end

    private

    def fault_in(path, line)
      return "ask the engine's capabilities" if line.include?("is_cpu()") && row_of(path) > row_of("backend/")
      return unless (included = line[/\A#include "(.+)"/, 1])
      return "#{included} is in a higher layer than #{layer_of(path)}" if (row_of(included) || ROWS.size) > row_of(path)

      "#{included} is of another back end" if [path, included].filter_map { _1[%r{\Abackend/\w+/}] }.uniq.size > 1
    end

    def row_of(path) = ROWS.index { _1.include?(layer_of(path)) }

    def layer_of(path)
      folder = path[/\A\w+/]
      folder == "curium" ? PUBLIC.fetch(File.basename(path, ".*"), "ops") : folder
    end
  end
end

if $PROGRAM_NAME == __FILE__
  faults = Layers.faults(File.expand_path("../libcore", __dir__))
  abort faults.join("\n") if faults.any?
end
