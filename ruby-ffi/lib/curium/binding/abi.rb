# frozen_string_literal: true

require_relative "c_library"

module Curium
  # The declarations of curium.h.
  module ABI
    # The parameters of each function that returns a status, but for the curium_call that comes last.
    FUNCTIONS = {} # rubocop:disable Style/MutableConstant -- each file of abi/ adds those of one header

    # The parameters and the result of each other function.
    STATUSLESS = {} # rubocop:disable Style/MutableConstant -- likewise

    def self.declare(**functions) = FUNCTIONS.update(functions)

    Dir.glob("abi/*.rb", base: __dir__).each { require_relative _1 }
    [FUNCTIONS, STATUSLESS].each(&:freeze)

    ERRORS = {
      1 => ArgumentError, 2 => NArray::ShapeError, 3 => NArray::DimensionError, 4 => IndexError, 5 => RangeError,
      6 => TypeError, 7 => NArray::CastError, 8 => ZeroDivisionError, 9 => UnallocatedError, 10 => OutOfMemoryError,
      11 => DeviceError, 12 => CompileError, 13 => FileError, 14 => LinalgError, 15 => NArray::OperationError,
      16 => RecordingError, 17 => GradientError, 18 => DistributedError
    }.freeze
    RETRY_COLLECT = 200
    RETRY_BLOCKING = 201
    RETRY_CANCELLABLE = 203

    GARBAGE_UNCOLLECTED = 1
    GARBAGE_FULLY_COLLECTED = 3
    CPU = -1
    MAX_RANK = 32

    ARRAY_VIEW = 1
    ARRAY_CONTIGUOUS = 2
    ARRAY_ALLOCATED = 4
    ARRAY_EMPTY = 8
    ARRAY_MAY_REPEAT = 16
    ARRAY_TRACED = 32

    KEEPDIMS = 1
    NAN = 2
    AS_NUMBER = 4

    # In the order of their numbers.
    COUNTERS = %i[launches compiles live_bytes peak_bytes allocated_bytes copied_bytes waits recordings replays].freeze
    REDUCTIONS = %i[sum prod mean min max argmin argmax all any kahan_sum var stddev rms ptp].freeze

    ABI_VERSION = 5
    LIBRARY = CLibrary.find(ABI_VERSION)

    # @return [Module] a module with every function
    def self.attach(blocking:)
      Module.new.extend(FFI::Library, first_calls(blocking)).tap do |library|
        library.ffi_lib LIBRARY
        STATUSLESS.each { |name, signature| library.attach_function(name, *signature) }
      end
    end

    # Methods that attach their function, which then hides them.
    def self.first_calls(blocking)
      Module.new do
        FUNCTIONS.each do |name, types|
          define_method(name) { |*values| attach_function(name, [*types, :pointer], :int32, blocking:).call(*values) }
        end
      end
    end

    # Getting the GVL back can take a whole time slice, so a call keeps it until the library says it will be long.
    Quick = attach(blocking: false)
    Blocking = attach(blocking: true)
  end
  private_constant :ABI
end
