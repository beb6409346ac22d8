# frozen_string_literal: true

# A line that is rewritten in place on a terminal. Anywhere else, it is repeated now and then.
class ProgressLine
  # Ends on the last text that the block showed.
  # @param passing [Boolean] whether the line appears only if the block is slow, and is erased after it
  def self.open(stream = $stderr, passing: false)
    line = new(stream, passing:)
    yield line
  ensure
    passing ? line.erase : line.finish
  end

  def initialize(stream, passing: false)
    @stream = stream
    @interval = stream.tty? ? 0.1 : 5
    @due = passing ? now + @interval : 0
  end

  def show(text)
    @text = text
    return if now < @due

    @due = now + @interval
    write
  end

  def finish
    write unless @text == @written
    @stream.puts if @text && @stream.tty?
  end

  def erase
    @stream.print("\r\e[K") if @written && @stream.tty?
  end

  private

  def now = Process.clock_gettime(Process::CLOCK_MONOTONIC)

  def write
    @stream.print(@stream.tty? ? "\r#{@text}\e[K" : "#{@text}\n")
    @written = @text
  end
end
