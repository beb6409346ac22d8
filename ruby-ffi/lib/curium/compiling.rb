# frozen_string_literal: true

require_relative "traced_number"

# Recording a block once, and replaying it.
module Curium
  # What is behind {Curium.compile}.
  module Compiling
    %i[AnalysisCache CallArguments CapturedState CompensatedSums DeviceArithmetic FlatArguments Formula HiddenArrays
       LeftOperand NestedNumbers ReachableCode Recording ReplayCall ResultTemplate Snapshot SourceLines StateScan Trace
       Tree Variables Watch].each do |name|
      autoload name, "#{__dir__}/compiling/#{name.to_s.gsub(/(?<=.)(?=[A-Z])/, '_').downcase}"
    end

    class << self
      # @return [Trace, nil] this fiber's
      def trace = Thread.current[:curium_trace]

      # Whether this fiber is tracing or differentiating, so that its numbers may be traced.
      def active? = !(Thread.current[:curium_trace] || Thread.current[:curium_differentiating]).nil?

      # @return something that is +eql?+ for equal values, even if they are NaN
      def comparable(value)
        case value
        when Float then [Float, [value].pack("G")]
        when Complex then [Complex, *value.rect.map { comparable(_1) }]
        else value
        end
      end

      # @param line [String, nil] "file:line"
      # @raise [RecordingError]
      def fail_at(line, text) = raise(RecordingError, [line, text].compact.join(": "))

      # Lets go of the memory of each function's recordings, but for its latest.
      def forget_older_recordings
        return if Curium.autoload?(:CompiledFunction)

        ObjectSpace.each_object(CompiledFunction) { _1.__send__(:forget_older) }
      end

      # @raise [RecordingError] if this fiber is tracing
      def refuse(what, remedy) = trace && fail_at(SourceLines.here, "#{what} cannot be recorded; #{remedy}")
    end
  end
  private_constant :Compiling

  autoload :CompiledFunction, "#{__dir__}/compiled_function"

  # Gives a function whose first call records what the block does to arrays, and whose later calls replay that with no
  # Ruby in the way. A call returns and writes what the block would, bit for bit, or raises.
  # @example
  #   step = Curium.compile { |x, y, rate| w.store(w - (rate * x.transpose.dot(x.dot(w) - y))) }
  #   batches.each { |x, y| step.call(x, y, 0.01) }
  # @return [CompiledFunction]
  def self.compile(&block)
    raise ArgumentError, "Curium.compile needs a block" unless block

    Parts.load(:compile)
    CompiledFunction.__send__(:new, block)
  end
end
