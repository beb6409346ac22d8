# frozen_string_literal: true

require_relative "bindings/differences"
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

  # @param toolkits [Array<String>] folders that each have the headers of one release of CUDA 12, as pip installs them
  # @return [Hash{String => String}] by its path, the table of how they differ from the committed tables
  def self.compare(toolkits)
    libraries = Overrides.load
    current = libraries.flat_map { File.readlines(File.join(FOLDER, "#{_1.name}.tsv"), chomp: true) }
    older = toolkits.map do |toolkit|
      headers = Headers.new(libraries, Dir.glob("{,*/,*/*/}include", base: toolkit).map { File.join(toolkit, _1) })
      type_names = TypeNames.new(headers)
      libraries.flat_map { Table.new(_1, headers, type_names).rows }
    end
    { File.join(FOLDER, "cuda12.tsv") => Table::NOTICE + Differences.table(current.map { _1.split("\t") }, older) }
  end
end
