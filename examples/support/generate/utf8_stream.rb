# frozen_string_literal: true

# Writes bytes as they come, but only as whole UTF-8 characters. A token may end in the middle of one.
class Utf8Stream
  UNFINISHED = /(?:[\xC2-\xF4]|[\xE0-\xF4][\x80-\xBF]|[\xF0-\xF4][\x80-\xBF]{2})?\z/n

  def initialize(stream)
    @stream = stream
    @held = "".b
  end

  def <<(bytes)
    all = @held + bytes.b
    start = all.index(UNFINISHED)
    @held = all[start..]
    write(all[0, start])
  end

  def finish = write(@held.slice!(0..))

  private

  # What is no character becomes U+FFFD.
  def write(bytes)
    @stream.write(bytes.force_encoding("utf-8").scrub)
    @stream.flush
    self
  end
end
