# frozen_string_literal: true

require_relative "bindings/headers"
require_relative "bindings/overrides"
require_relative "bindings/table"
require_relative "bindings/type_names"

# Makes the tables behind Curium::CUDA from the toolkit's headers.
module Bindings
  FOLDER = File.expand_path("../ruby-ffi/lib/curium/cuda/generated", __dir__)

  # @return [Hash{String => String}] by its path, the table of each library whose headers are installed
  def self.generate
    libraries = Overrides.load.select { |library| library.sonames.keys.all? { Toolkit.header?(_1) } }
    headers = Headers.new(libraries)
    type_names = TypeNames.new(headers)
    libraries.to_h { [File.join(FOLDER, "#{_1.name}.tsv"), Table.new(_1, headers, type_names).to_s] }
  end
end
