/** @file
 * Files of named arrays: .safetensors, and NumPy's .npz. Part of curium.h.
 *
 * Names, keys and values are UTF-8. A file that cannot be read or written, or is damaged, gives CURIUM_ERROR_FILE. A
 * .npz file needs libzip, and gives CURIUM_ERROR_DEVICE without it.
 */
#ifndef CURIUM_ARCHIVES_H
#define CURIUM_ARCHIVES_H

#include "base.h"

#ifdef __cplusplus
extern "C" {
#endif

enum { CURIUM_FORMAT_NPY = 0, CURIUM_FORMAT_NPZ = 1, CURIUM_FORMAT_SAFETENSORS = 2 };

/** Goes by the file's first bytes, or if those are damaged, by its extension. curium_array_load reads .npy. */
CURIUM_API curium_status curium_file_format(const char* path, int32_t* format, curium_call* call);

typedef curium_handle curium_archive;

/** Reads the list of arrays, and checks it against the file's size. The file is open until the handle's release. */
CURIUM_API curium_status curium_archive_open(const char* path, curium_archive* result, curium_call* call);

typedef struct curium_metadata_entry {
  const char* key;
  const char* value;
} curium_metadata_entry;

/** The pointers last as long as the archive's handle. */
typedef struct curium_archive_info {
  int64_t name_count;
  const char* const* names; /**< in the file's order, with those that cannot be loaded */
  int64_t metadata_count;
  const curium_metadata_entry* metadata; /**< the `__metadata__` of a .safetensors file */
} curium_archive_info;

CURIUM_API curium_status curium_archive_describe(curium_archive archive, curium_archive_info* info, curium_call* call);

/** Fails if there is no such array, if its header is damaged, or if Curium lacks its type. It reads no elements. */
CURIUM_API curium_status curium_archive_check(curium_archive archive, const char* name, curium_call* call);

CURIUM_API curium_status curium_archive_load(curium_archive archive, const char* name, curium_device device,
                                             curium_array* result, curium_call* call);

typedef struct curium_named_array {
  const char* name;
  curium_array array;
} curium_named_array;

enum { CURIUM_SAVE_COMPRESSED = 1 };

/** Writes the format that the extension names, and replaces a file only once the new one is whole. Only .safetensors
 *  has metadata, and only .npz is compressed. Errors: TYPE for DComplex in .safetensors, and BFloat in .npz. */
CURIUM_API curium_status curium_archive_save(const char* path, const curium_named_array* arrays, int32_t count,
                                             const curium_metadata_entry* metadata, int32_t metadata_count,
                                             int32_t flags, curium_call* call);

#ifdef __cplusplus
}
#endif

#endif
