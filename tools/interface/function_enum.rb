# frozen_string_literal: true

module Interface
  # The enums of curium/functions.h and curium/nn.h, which follow from the core's tables of functions.
  module FunctionEnum
    ROOT = File.expand_path("../..", __dir__)
    # For each header, its table and the start of its names.
    TABLES = { "functions.h" => %w[function_table CURIUM_FUNCTION], "nn.h" => %w[nn_table CURIUM_FUNCTION_NN] }
             .transform_keys { "#{ROOT}/capi/include/curium/#{_1}" }.freeze
    ROW = %r{^((?:///.*\n)+)CURIUM_FUNCTION\((\d+), (\w+), \(((?m:.*?))\)\)$}

    class << self
      # @return [Hash{String => String}] each header as it should be, by its path
      def headers
        TABLES.to_h do |path, (table, prefix)|
          rows = File.read("#{ROOT}/libcore/include/curium/#{table}.def").scan(ROW).map do |comment, number, name, list|
            "#{comment_for(list, comment)}  #{prefix}_#{name.upcase} = #{number}"
          end
          [path, File.read(path).sub(/^enum \{\n.*?^\};/m) { "enum {\n#{rows.join(",\n")}\n};" }]
        end
      end

      def write = headers.each { |path, text| File.write(path, text) }

      private

      def comment_for(parameters, comment)
        plain = parameters.gsub(/ = [^,]+|const |&|std::/, "")
        lines = "(#{plain}): #{comment.gsub('///', '')}".split.join(" ").scan(/\S.{0,108}(?= |\z)/)
        "  /** #{lines.join("\n   *  ")} */\n"
      end
    end
  end
end
