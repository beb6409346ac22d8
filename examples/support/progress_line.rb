# frozen_string_literal: true

# A line that is rewritten in place on a terminal. Anywhere else, it is repeated now and then.
class ProgressLine
  # Ends on the last text that the block showed.
  def self.open(stream = $stderr)
    line = new(stream)
    yield line
  ensure
    line.finish
  end

  def initialize(stream)
    @stream = stream
    @interval = stream.tty? ? 0.1 : 5
    @due = 0
  end

  def show(text)
    @text = text
    now = Process.clock_gettime(Process::CLOCK_MONOTONIC)
    return if now < @due

    @due = now + @interval
    write
  end

  def finish
    write unless @text == @written
    @stream.puts if @text && @stream.tty?
  end

  private

  def write
    @stream.print(@stream.tty? ? "\r#{@text}\e[K" : "#{@text}\n")
    @written = @text
  end
end
