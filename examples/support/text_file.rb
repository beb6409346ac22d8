# frozen_string_literal: true

# Text from users, as UTF-8 with "\n" between lines.
module TextFile
  class Error < StandardError; end

  class << self
    # Reads UTF-8, or the encoding that a byte order mark names.
    def read(path)
      text = File.read(path, mode: "rb:bom|utf-8").encode("utf-8").b.gsub(/\r\n?/, "\n")
      text.each_line.with_index(1).map { |line, number| utf8(line, "#{path}, line #{number},") }.join.encode("utf-8")
    rescue EncodingError => e
      raise Error, "#{path}: #{e.message}"
    end

    # For arguments and input, whose encoding Ruby takes from a locale that may not be set.
    def utf8(bytes, source)
      text = bytes.dup.force_encoding("utf-8")
      raise Error, "#{source} is not UTF-8 text" unless text.valid_encoding?
      raise Error, "#{source} has a NUL byte; UTF-16 needs a byte order mark" if text.include?("\0")

      text.delete_prefix("\uFEFF")
    end
  end
end
