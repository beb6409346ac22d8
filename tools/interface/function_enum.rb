# frozen_string_literal: true

module Interface
  # The enum of curium/functions.h, which follows from the core's table of functions.
  module FunctionEnum
    TABLE = File.expand_path("../../libcore/include/curium/function_table.def", __dir__)
    HEADER = File.expand_path("../../capi/include/curium/functions.h", __dir__)
    ROW = %r{^((?:///.*\n)+)CURIUM_FUNCTION\((\d+), (\w+), \(((?m:.*?))\)\)$}

    class << self
      # @return [String] the header as it should be
      def header
        rows = File.read(TABLE).scan(ROW).map do |comment, number, name, parameters|
          "#{comment_for(parameters, comment)}  CURIUM_FUNCTION_#{name.upcase} = #{number}"
        end
        File.read(HEADER).sub(/^enum \{\n.*?^\};/m) { "enum {\n#{rows.join(",\n")}\n};" }
      end

      def write = File.write(HEADER, header)

      private

      def comment_for(parameters, comment)
        plain = parameters.gsub(/ = [^,]+|const |&|std::/, "")
        lines = "(#{plain}): #{comment.gsub('///', '')}".split.join(" ").scan(/\S.{0,108}(?= |\z)/)
        "  /** #{lines.join("\n   *  ")} */\n"
      end
    end
  end
end
