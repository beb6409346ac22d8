/** @file
 * Statuses, handles, devices and element types. Part of curium.h, which has the rules for every function.
 */
#ifndef CURIUM_BASE_H
#define CURIUM_BASE_H

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define CURIUM_API __attribute__((visibility("default")))

/** Grows whenever a release adds to these headers. */
#define CURIUM_ABI_VERSION 5

/* Handles */

/** Opaque and checked. 0 is never a valid handle. */
typedef uint64_t curium_handle;
typedef curium_handle curium_array;
typedef curium_handle curium_scope;
typedef curium_handle curium_stream;
typedef curium_handle curium_trace;

/* Statuses and calls */

typedef int32_t curium_status;
enum {
  CURIUM_OK = 0,
  CURIUM_ERROR_ARGUMENT = 1,      /**< a value that makes no sense */
  CURIUM_ERROR_SHAPE = 2,         /**< shapes that do not match */
  CURIUM_ERROR_DIMENSION = 3,     /**< an axis that is not there */
  CURIUM_ERROR_INDEX = 4,         /**< an element that is not there */
  CURIUM_ERROR_RANGE = 5,         /**< a range or a number out of bounds */
  CURIUM_ERROR_TYPE = 6,          /**< an operation that the element type lacks */
  CURIUM_ERROR_CAST = 7,          /**< complex to real */
  CURIUM_ERROR_ZERO_DIVISION = 8, /**< an integer divisor of zero */
  CURIUM_ERROR_UNALLOCATED = 9,   /**< an array that was never written, or was freed */
  CURIUM_ERROR_OUT_OF_MEMORY = 10,
  CURIUM_ERROR_DEVICE = 11,      /**< a missing or failed device, or arrays on two devices */
  CURIUM_ERROR_COMPILE = 12,     /**< code that does not compile or load */
  CURIUM_ERROR_FILE = 13,        /**< a file that cannot be read or written, or is damaged */
  CURIUM_ERROR_LINALG = 14,      /**< a singular or indefinite matrix, or a method that did not converge */
  CURIUM_ERROR_OPERATION = 15,   /**< bounds that are out of order */
  CURIUM_ERROR_RECORDING = 16,   /**< something that a trace cannot record, or a replay would not repeat */
  CURIUM_ERROR_GRADIENT = 17,    /**< something that would lose a derivative */
  CURIUM_ERROR_DISTRIBUTED = 18, /**< ranks that disagree, or one that is lost */
  CURIUM_ERROR_HANDLE = 100,     /**< a null or released handle, or one of another kind */
  CURIUM_ERROR_INTERNAL = 101,   /**< a fault in the library */

  /* These two come only to a caller who asks for them in a curium_call. They carry no message. */
  CURIUM_RETRY_COLLECT = 200,  /**< run the next stronger collection, raise `garbage`, and call again */
  CURIUM_RETRY_BLOCKING = 201, /**< release the interpreter's lock, clear `nonblocking`, and call again */

  /** A success, which comes only to a caller whose `origin` is negative. */
  CURIUM_OK_RECORDED = 202,

  /* These two come only to a caller who sets `waits_outside` or `cancel` in a curium_call. They carry no message. */
  CURIUM_RETRY_CANCELLABLE = 203, /**< as CURIUM_RETRY_BLOCKING, but also set `cancel`: a long pass is next */
  CURIUM_CANCELLED = 204          /**< the call stopped, and has changed nothing */
};

/** For a caller whose place in its source is dear to find. If `origin` is negative and a profile records something
 *  of the call, the library replaces it with a new negative number, and returns CURIUM_OK_RECORDED in place of
 *  CURIUM_OK. The caller then notes what that number stands for. An error or a retry may replace it too. */
enum { CURIUM_ORIGIN_ON_DEMAND = -1 };

/** What a caller's garbage collector has done for the call at hand. */
enum {
  CURIUM_GARBAGE_NONE = 0, /**< there is no collector: every handle is in use */
  CURIUM_GARBAGE_UNCOLLECTED = 1,
  CURIUM_GARBAGE_MINOR_COLLECTED = 2,
  CURIUM_GARBAGE_FULLY_COLLECTED = 3
};

/** The circumstances of one call, and its message. Start from all zeros, or pass NULL for the same. */
typedef struct curium_call {
  int32_t garbage;      /**< in: a CURIUM_GARBAGE value */
  int32_t nonblocking;  /**< in: if not 0, return CURIUM_RETRY_BLOCKING instead of taking long */
  char* message;        /**< out: set by an error alone. The caller passes it to curium_string_free. */
  curium_stream stream; /**< in: where work on that stream's device goes; 0 for each device's default stream */
  int64_t origin;       /**< in: a number, such as a source line, for a profile to note beside the call's work */
  /** in: if not NULL, a CURIUM_RETRY_BLOCKING that is due to a GPU's work stores an event there, which the caller owns.
   *  The caller may wait for it in a way that can be interrupted, and holds up no other call, before it calls again. */
  curium_handle* awaited;
  /** in: if not 0, even a call that may block returns CURIUM_RETRY_BLOCKING, with an event in `awaited`, rather than
   * wait for a compiler with the device locked. Such a call, like a nonblocking one, may run during another's long
   * pass. */
  int64_t waits_outside;
  /** in: if not NULL, another thread may set it to 1, and leave it so. A long pass on the CPU that has written nothing
   *  visible then ends the call with CURIUM_CANCELLED. */
  const int32_t* cancel;
  curium_trace trace; /**< in: if not 0, the call is recorded there, and runs nothing: see compile.h */
} curium_call;

/** Frees a string that the library handed over. NULL is allowed. */
CURIUM_API void curium_string_free(char* string);

/** The library's release, such as "1.2.3". The string is static. */
CURIUM_API const char* curium_version(void);

/** The library's CURIUM_ABI_VERSION. It serves every program that was written for that one, or for a lower one. */
CURIUM_API int32_t curium_abi_version(void);

/** Gives up a handle of any kind. It does not wait, and is safe in a forked child and during exit. */
CURIUM_API curium_status curium_release(curium_handle handle, curium_call* call);

/* Devices */

/** A GPU's ordinal, or CURIUM_CPU. */
typedef int32_t curium_device;
enum { CURIUM_CPU = -1 };

/** The device that CURIUM_DEVICE names, else the first usable GPU, else the CPU. */
CURIUM_API curium_status curium_device_default(curium_device* device, curium_call* call);

/** Reads "cpu", "cuda" or "cuda:N". CURIUM_ERROR_DEVICE says why there is no such device. */
CURIUM_API curium_status curium_device_parse(const char* name, curium_device* device, curium_call* call);

/** How many GPUs are usable. */
CURIUM_API curium_status curium_gpu_count(int32_t* count, curium_call* call);

/** The usable GPU at a place from 0 up to their count. The ordinals skip any card that cannot be used. */
CURIUM_API curium_status curium_gpu_at(int32_t place, curium_device* device, curium_call* call);

/** If the machine has a GPU that cannot be used, the cause and the cure, which the caller passes to
 *  curium_string_free. Otherwise NULL. */
CURIUM_API curium_status curium_gpu_problem(char** problem, curium_call* call);

/** Waits for the work that has been started, on every device. */
CURIUM_API curium_status curium_synchronize(curium_call* call);

/** Waits likewise, and gives the memory that is kept for reuse back to the system. A GPU also does that on its own,
 *  within three seconds of falling idle. */
CURIUM_API curium_status curium_release_memory(curium_call* call);

enum {
  CURIUM_COUNTER_LAUNCHES = 0,        /**< passes over data */
  CURIUM_COUNTER_COMPILES = 1,        /**< kernels that NVRTC compiled; a hit in the disk cache is none */
  CURIUM_COUNTER_LIVE_BYTES = 2,      /**< memory that holds elements now */
  CURIUM_COUNTER_PEAK_BYTES = 3,      /**< the most that has ever been */
  CURIUM_COUNTER_ALLOCATED_BYTES = 4, /**< the sum of every allocation so far */
  CURIUM_COUNTER_COPIED_BYTES = 5,    /**< copied so that a write would not change a pending result */
  CURIUM_COUNTER_WAITS = 6,           /**< how often the host needed a value from a device */
  CURIUM_COUNTER_RECORDINGS = 7,      /**< recordings that have been planned and run */
  CURIUM_COUNTER_REPLAYS = 8          /**< later runs of those */
};

/** One of the process's counters, summed over every device. */
CURIUM_API curium_status curium_counter(int32_t counter, int64_t* value, curium_call* call);

/* Element types and values */

typedef int32_t curium_dtype;
enum {
  CURIUM_BIT = 0, /**< 0 or 1, in a byte */
  CURIUM_INT8 = 1,
  CURIUM_INT16 = 2,
  CURIUM_INT32 = 3,
  CURIUM_INT64 = 4,
  CURIUM_UINT8 = 5,
  CURIUM_UINT16 = 6,
  CURIUM_UINT32 = 7,
  CURIUM_UINT64 = 8,
  CURIUM_HFLOAT = 9,    /**< IEEE binary16 */
  CURIUM_BFLOAT = 10,   /**< bfloat16 */
  CURIUM_SFLOAT = 11,   /**< float */
  CURIUM_DFLOAT = 12,   /**< double */
  CURIUM_SCOMPLEX = 13, /**< two floats */
  CURIUM_DCOMPLEX = 14  /**< two doubles */
};

/** The type in which arrays of two types are combined, by Numo's table. */
CURIUM_API curium_status curium_promote(curium_dtype a, curium_dtype b, curium_dtype* result, curium_call* call);

enum {
  CURIUM_VALUE_ARRAY = 0,
  CURIUM_VALUE_INTEGER = 1,
  CURIUM_VALUE_UNSIGNED = 2,
  CURIUM_VALUE_REAL = 3,
  CURIUM_VALUE_COMPLEX = 4,
  /** An `array` that stands for a list of numbers, and so has no width either. */
  CURIUM_VALUE_LIST = 5,
  /** An integer of more than 64 bits. `parts[0]` is the nearest finite double, and `parts[1]` has the bits of an
   * int64_t with what is left: past 2^62, any number with its sign and its low 62 bits. */
  CURIUM_VALUE_BIG_INTEGER = 6,
  /** An optional argument of curium_compute that is left out. */
  CURIUM_VALUE_NONE = 7,
  /** In a trace: a number whose value is on the device, in an Int64, UInt64, DFloat or DComplex `array` of no axes. */
  CURIUM_VALUE_TRACED = 8
};

/** An array or a number. A number has no width: beside an array, the result has the array's type, if that is of the
 *  number's kind or a wider one. CURIUM_ERROR_RANGE refuses an integer that would have to be wrapped from beyond the
 * range of C's `int` or `long`. */
typedef struct curium_value {
  int64_t kind; /**< a CURIUM_VALUE, which names the member of `as` */
  union {
    curium_array array;
    int64_t integer;
    uint64_t unsigned_integer;
    double real;
    double parts[2]; /**< of a complex number: real, imaginary */
  } as;
} curium_value;

#ifdef __cplusplus
}
#endif

#endif
