# frozen_string_literal: true

module Curium
  module RawCalls
    # One of the files in generated/, whose README describes the rows. A row is split when it is asked for.
    class Table
      def initialize(name)
        @rows = Hash.new { |rows, kind| rows[kind] = {} }
        @sonames = {}
        soname = nil
        File.foreach(File.join(__dir__, "generated", "#{name}.tsv"), chomp: true).drop(1).each do |line|
          kind, key, cells = line.split("\t", 3)
          soname = key if kind == "soname"
          @sonames[key] = soname if kind == "function"
          @rows[kind][key] = cells || ""
        end
      end

      # @return [Array<String>] the names of that kind, without their aliases
      def names(kind) = @rows[kind].keys

      # @return [Array<String>] the names of that kind, and the aliases of those
      def every_name(kind) = names(kind) + @rows["alias"].select { |_, own| @rows[kind].key?(own) }.keys

      # @return [String] the name that an alias stands for, or else the name itself
      def resolve(name) = @rows["alias"].fetch(name, name)

      # @return [Array<String>, nil] what follows the name in its row
      def cells(kind, name) = @rows[kind][name]&.split("\t")

      def soname(function) = @sonames.fetch(function)
    end
  end
end
