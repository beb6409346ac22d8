/** @file
 * Sharing arrays with other libraries through DLPack, without a copy. Part of curium.h, which has the rules for every
 * function.
 *
 * The structures are those of DLPack's own header, which only a program that looks inside them needs. The versioned
 * one is DLPack 1's. The unversioned one is for older libraries, such as NumPy before 2.1, and cannot say that its
 * elements are read-only.
 */
#ifndef CURIUM_DLPACK_H
#define CURIUM_DLPACK_H

#include "base.h"

#ifdef __cplusplus
extern "C" {
#endif

struct DLManagedTensor;
struct DLManagedTensorVersioned;

/** What may stand for the address of a consumer's CUstream. The numbers are those of Python's `__dlpack__`. */
enum {
  CURIUM_DLPACK_NO_STREAM = -1,       /**< the consumer orders its work by itself */
  CURIUM_DLPACK_LEGACY_STREAM = 1,    /**< CUDA's legacy default stream, as is 0 */
  CURIUM_DLPACK_PER_THREAD_STREAM = 2 /**< the calling thread's default stream */
};

/** Exports the array, as curium_array_export does, in any layout that strides express. CURIUM_BIT goes as an 8-bit
 *  boolean.
 *
 *  On a GPU, the later work of the consumer's `stream` follows what has been started on the elements, and the host
 *  does not wait. What that stream has been given when the deleter is called precedes the next use of the memory.
 *
 *  The caller calls the tensor's deleter once, or hands it to a consumer that will. Until then the elements last,
 *  even if the array is freed. The deleter does not wait, and is safe on any thread, in a forked child and during exit.
 *  Errors: ARGUMENT for a view that was taken through an index array or a mask. */
CURIUM_API curium_status curium_array_to_dlpack(curium_array array, int64_t stream,
                                                struct DLManagedTensorVersioned** tensor, curium_call* call);

/** As curium_array_to_dlpack. Errors: ARGUMENT for a read-only array too. */
CURIUM_API curium_status curium_array_to_dlpack_unversioned(curium_array array, int64_t stream,
                                                            struct DLManagedTensor** tensor, curium_call* call);

/** An exported array over the tensor's elements, on the tensor's device. They must be ready in the order of the call's
 *  stream, so give the producer that one's curium_stream_native. The array refuses writes if the tensor is read-only,
 *  or if its elements may overlap each other.
 *
 *  On success the library owns the tensor; after an error the caller still does. Its deleter is called once the array
 *  is freed, or it and its views are released, and the device has finished with it: by that call or a later one, with
 *  no lock held.
 *  Errors: TYPE; DEVICE unless it is on the CPU or a usable GPU; ARGUMENT for a major version other than 1, or an
 *  address that is no multiple of an element's size. */
CURIUM_API curium_status curium_array_from_dlpack(struct DLManagedTensorVersioned* tensor, curium_array* result,
                                                  curium_call* call);

/** As curium_array_from_dlpack. */
CURIUM_API curium_status curium_array_from_dlpack_unversioned(struct DLManagedTensor* tensor, curium_array* result,
                                                              curium_call* call);

#ifdef __cplusplus
}
#endif

#endif
