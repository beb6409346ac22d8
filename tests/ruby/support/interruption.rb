# frozen_string_literal: true

# Stands in for a timer's exception, so that every place where one may come can be tried.
class Interruption < StandardError
  # Raises as the nth method or block returns, which is where Ruby delivers interrupts.
  # @return [Boolean] whether the block ended first
  def self.at(point, &)
    thread = Thread.current
    trace = TracePoint.new(:return, :c_return, :b_return) { thread.raise(self) if (point -= 1).zero? }
    trace.enable(target_thread: thread, &)
    true
  rescue self
    false
  end
end
