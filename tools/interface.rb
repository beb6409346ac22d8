# frozen_string_literal: true

require_relative "interface/c_entries"
require_relative "interface/function_enum"
require_relative "interface/record"
require_relative "interface/ruby_entries"

# What users may rely on for good, and the records that hold it still.
module Interface
  ROOT = File.expand_path("..", __dir__)
  C = Record.new(File.join(ROOT, "capi/interface.txt"))
  RUBY = Record.new(File.join(ROOT, "ruby-ffi/interface.txt"))

  # @return [Array<String>] the additions
  def self.record(amend:)
    FunctionEnum.write
    C.add(CEntries.all, CEntries.abi_version, amend:) +
      RUBY.add(RubyEntries.all, File.read(File.join(ROOT, "VERSION")).strip, amend:)
  end
end
