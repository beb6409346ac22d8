# frozen_string_literal: true

require "ffi"

module Curium
  # The declarations of curium.h.
  module ABI
    # Each of these returns a status, and takes a curium_call after the parameters that are listed.
    FUNCTIONS = {
      curium_release: %i[uint64],
      curium_device_default: %i[pointer],
      curium_device_parse: %i[string pointer],
      curium_gpu_count: %i[pointer],
      curium_gpu_problem: %i[pointer],
      curium_synchronize: [],
      curium_counter: %i[int32 pointer],
      curium_promote: %i[int32 int32 pointer],
      curium_array_new: %i[int32 int32 pointer int32 pointer],
      curium_array_full: %i[int32 int32 pointer int32 pointer pointer],
      curium_array_seq: %i[int32 int32 pointer int32 pointer pointer pointer],
      curium_seed: %i[pointer],
      curium_array_uniform: %i[int32 int32 pointer int32 pointer pointer pointer],
      curium_array_normal: %i[int32 int32 pointer int32 pointer double pointer],
      curium_array_from_bytes: %i[int32 int32 pointer int32 pointer int64 pointer],
      curium_array_copy: %i[uint64 pointer],
      curium_array_cast: %i[uint64 int32 pointer],
      curium_array_swap_bytes: %i[uint64 pointer],
      curium_array_to: %i[uint64 int32 pointer],
      curium_array_describe: %i[uint64 pointer],
      curium_array_read: %i[uint64 pointer int64],
      curium_array_item: %i[uint64 pointer],
      curium_array_get: %i[uint64 pointer int32 pointer],
      curium_array_evaluate: %i[uint64],
      curium_array_index: %i[uint64 pointer int32 pointer],
      curium_array_at: %i[uint64 pointer int32 pointer],
      curium_array_transpose: %i[uint64 pointer int32 pointer],
      curium_array_reshape: %i[uint64 pointer int32 pointer],
      curium_array_store: %i[uint64 pointer],
      curium_array_set: %i[uint64 pointer int32 pointer],
      curium_scatter_add: %i[uint64 pointer int32 pointer],
      curium_array_free: %i[uint64],
      curium_array_keep: %i[uint64],
      curium_op_describe: %i[int32 pointer pointer pointer],
      curium_apply: %i[int32 pointer int32 pointer],
      curium_apply_inplace: %i[int32 pointer int32 uint64 pointer],
      curium_reduce: %i[int32 uint64 pointer int32 int32 pointer],
      curium_sort: %i[uint64 pointer int32 pointer],
      curium_argsort: %i[uint64 pointer int32 pointer],
      curium_scan: %i[int32 uint64 pointer int32 int32 pointer],
      curium_median: %i[uint64 pointer int32 int32 pointer],
      curium_percentile: %i[uint64 double pointer int32 int32 pointer],
      curium_nonzero: %i[uint64 pointer],
      curium_unique: %i[uint64 pointer pointer pointer pointer],
      curium_searchsorted: %i[uint64 pointer int32 pointer],
      curium_bincount: %i[uint64 uint64 int64 pointer],
      curium_histogram: %i[uint64 uint64 uint64 pointer],
      curium_array_broadcast: %i[uint64 pointer int32 pointer],
      curium_array_squeeze: %i[uint64 pointer int32 pointer],
      curium_array_diagonal: %i[uint64 int64 int64 int64 pointer],
      curium_concatenate: %i[pointer int32 int64 pointer],
      curium_roll: %i[uint64 int64 int64 pointer],
      curium_pad: %i[uint64 pointer pointer int32 int32 pointer pointer],
      curium_dot: %i[uint64 uint64 pointer],
      curium_array_load: %i[string int32 pointer],
      curium_array_save: %i[uint64 string],
      curium_scope_new: %i[pointer],
      curium_scope_add: %i[uint64 uint64],
      curium_scope_spare: %i[uint64 uint64 uint64],
      curium_scope_free: %i[uint64]
    }.freeze

    ERRORS = {
      1 => ArgumentError, 2 => NArray::ShapeError, 3 => NArray::DimensionError, 4 => IndexError, 5 => RangeError,
      6 => TypeError, 7 => NArray::CastError, 8 => ZeroDivisionError, 9 => UnallocatedError, 10 => OutOfMemoryError,
      11 => DeviceError, 12 => CompileError, 13 => FileError
    }.freeze
    RETRY_COLLECT = 200
    RETRY_BLOCKING = 201

    GARBAGE_UNCOLLECTED = 1
    GARBAGE_FULLY_COLLECTED = 3
    CPU = -1
    MAX_RANK = 32

    ARRAY_VIEW = 1
    ARRAY_CONTIGUOUS = 2
    ARRAY_ALLOCATED = 4
    ARRAY_EMPTY = 8
    ARRAY_MAY_REPEAT = 16

    KEEPDIMS = 1
    NAN = 2

    # In the order of their numbers.
    COUNTERS = %i[launches compiles live_bytes peak_bytes allocated_bytes copied_bytes].freeze
    REDUCTIONS = %i[sum prod mean min max argmin argmax all any kahan_sum].freeze

    LIBRARY = ENV.fetch("CURIUM_LIBRARY", "libcurium.so")

    # @return [Module] a module with every function
    def self.attach(blocking:)
      Module.new.extend(FFI::Library, first_calls(blocking)).tap do |library|
        library.ffi_lib LIBRARY
        library.attach_function :curium_version, [], :string
        library.attach_function :curium_string_free, %i[pointer], :void
      end
    rescue LoadError => e
      raise LoadError, "cannot load Curium's C library; run through bin/run, or set CURIUM_LIBRARY to the path " \
                       "of libcurium.so (#{e.message})"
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
