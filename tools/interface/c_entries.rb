# frozen_string_literal: true

require "json"
require "open3"

module Interface
  # What curium.h declares, as clang reads it: one line for each thing that a compiled program relies on.
  module CEntries
    HEADER = File.expand_path("../../capi/include/curium.h", __dir__)

    class << self
      def all(header = HEADER)
        tree = JSON.parse(clang(header, "-fsyntax-only", "-Xclang", "-ast-dump=json"), max_nesting: false)
        tree["inner"].flat_map { entries_of(_1) }.grep(/\A\w+ curium_/i) + structs(header)
      end

      def abi_version(header = HEADER) = Integer(clang(header, "-E", "-dM")[/^#define CURIUM_ABI_VERSION (\d+)$/, 1])

      private

      def entries_of(node)
        type = node.dig("type", "qualType")
        case node["kind"]
        when "FunctionDecl" then "function #{node['name']} #{type}"
        when "TypedefDecl" then "typedef #{node['name']} #{type}"
        when "EnumDecl" then node["inner"].filter_map { "enum #{_1['name']} #{value_of(_1)}" if _1["name"] }
        else []
        end
      end

      def value_of(constant)
        constant.dig("inner", 0, "value") or raise "#{constant['name']} must be given its number in the header"
      end

      def structs(header)
        dump = clang(header, "-fsyntax-only", "-Xclang", "-fdump-record-layouts-complete")
        dump.scan(/^ +0 \| struct (curium_\w+)\n(.*?)^ +\| \[sizeof=(\d+)/m).flat_map do |name, fields, size|
          ["struct #{name} #{size} bytes", *fields_of(name, fields)]
        end
      end

      # Reserved fields are left out, since they are there to be replaced.
      def fields_of(struct, dump)
        path = [struct]
        dump.scan(/^ *(\d+) \| ( +)(.+) (\w+)$/).filter_map do |offset, indent, type, name|
          path[(indent.size / 2)..] = name
          "field #{path.join('.')} #{type.sub(/ \S*\(unnamed.*/, '')} at #{offset}" unless name == "reserved"
        end
      end

      def clang(header, *options)
        output, status = Open3.capture2("clang-19", "-xc", *options, header)
        status.success? ? output : raise("clang cannot read #{header}")
      end
    end
  end
end
