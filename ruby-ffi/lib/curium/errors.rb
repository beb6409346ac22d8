# frozen_string_literal: true

module Curium
  # The base of Curium's own errors. Where Numo raises one of Ruby's, such as IndexError, so does Curium.
  class Error < RuntimeError; end

  # A missing or failed device, or arrays on two devices in one operation.
  class DeviceError < Error; end

  # The device has no room, even after a full garbage collection.
  class OutOfMemoryError < Error; end

  # The array was never written, or was freed.
  class UnallocatedError < Error; end

  # Code does not compile or load.
  class CompileError < Error; end

  # A file cannot be read or written, or is damaged.
  class FileError < Error; end

  # A singular or indefinite matrix, or a method that did not converge.
  class LinalgError < Error; end

  # A compiled block does something that cannot be recorded, or that its replays would not repeat.
  class RecordingError < Error
    # The recording in progress fails, even if its block rescues the error.
    def initialize(message = nil)
      super
      Thread.current[:curium_trace]&.note_refusal(self)
    end
  end

  # Something that would lose a derivative.
  class GradientError < Error; end

  # Ranks disagree, or one has failed, ended or not arrived in time.
  class DistributedError < Error; end

  class NArray
    # The values cannot be converted to that type.
    class CastError < Error; end

    # The array has no such axis.
    class DimensionError < Error; end

    # The operation makes no sense for its arguments.
    class OperationError < Error; end

    # The shapes do not match.
    class ShapeError < Error; end

    # Curium never raises it, and has it for Numo's programs that rescue it.
    class ValueError < Error; end
  end
end
