// How DLPack lays a tensor out in memory. Distributions still ship a header that predates the versioned form.
#pragma once

#include <cstdint>

namespace curium::capi::dlpack {

enum class Place : std::int32_t { Cpu = 1, Cuda = 2, Pinned = 3, Managed = 13 };  // NOLINT(performance-enum-size)
enum class Kind : std::uint8_t { Signed = 0, Unsigned = 1, Float = 2, BFloat = 4, Complex = 5, Boolean = 6 };

struct Tensor {
  void* data;
  Place place;
  std::int32_t device;
  std::int32_t rank;
  Kind kind;
  std::uint8_t bits;
  std::uint16_t lanes;
  std::int64_t* shape;
  std::int64_t* strides;  ///< in elements; null stands for row-major order
  std::uint64_t byte_offset;
};

struct Unversioned {
  Tensor tensor;
  void* context;
  void (*deleter)(Unversioned*);
};

struct Versioned {
  static constexpr std::uint64_t read_only = 1;

  std::uint32_t major = 1;
  std::uint32_t minor = 0;
  void* context;
  void (*deleter)(Versioned*);
  std::uint64_t flags;
  Tensor tensor;
};

}  // namespace curium::capi::dlpack
