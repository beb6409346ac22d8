// Translates between DLPack's tensors and the core's SharedElements.

#include <memory>
#include <string>
#include <type_traits>
#include <utility>

#include "curium/sharing.hpp"
#include "dlpack_layout.hpp"
#include "guard.hpp"

using namespace curium;
using namespace curium::capi;
using namespace curium::capi::dlpack;

namespace {

Kind kind_of(DType dtype) {
  if (dtype == DType::Bit) return Kind::Boolean;
  if (dtype == DType::BFloat) return Kind::BFloat;
  if (is_integer(dtype)) return is_unsigned(dtype) ? Kind::Unsigned : Kind::Signed;
  return is_complex(dtype) ? Kind::Complex : Kind::Float;
}

std::uint8_t bits_of(DType dtype) { return static_cast<std::uint8_t>(8 * size_of(dtype)); }

// Export

std::optional<void*> consumers_stream(std::int64_t stream) {
  if (stream < CURIUM_DLPACK_NO_STREAM) reject_value(stream, "stream");
  if (stream == CURIUM_DLPACK_NO_STREAM) return std::nullopt;
  return reinterpret_cast<void*>(stream);  // NOLINT(performance-no-int-to-ptr)
}

/// It points into `elements`.
Tensor tensor_of(SharedElements& elements) {
  const bool is_on_cpu = elements.device.is_cpu();
  return {.data = elements.first,
          .place = is_on_cpu ? Place::Cpu : Place::Cuda,
          .device = is_on_cpu ? 0 : elements.device.index(),
          .rank = static_cast<std::int32_t>(elements.shape.size()),
          .kind = kind_of(elements.dtype),
          .bits = bits_of(elements.dtype),
          .lanes = 1,
          .shape = elements.shape.begin(),
          .strides = elements.strides.begin(),
          .byte_offset = 0};
}

template <class Managed>
Managed* export_as(curium_array array, std::int64_t stream) {
  struct Export {
    SharedElements elements;
    Managed managed = {};
  };
  auto made = std::make_unique<Export>(Export{export_elements(array_at(array), consumers_stream(stream))});
  if (made->elements.is_read_only) {
    if constexpr (std::is_same_v<Managed, Versioned>) {
      made->managed.flags = Versioned::read_only;
    } else {
      throw ArgumentError("cannot share a read-only array through unversioned DLPack; copy it first");
    }
  }
  Managed& managed = made->managed;
  managed.tensor = tensor_of(made->elements);
  managed.deleter = [](Managed* self) {
    const CooperationGuard as_a_call({});  // which puts the thread's CUDA context back
    delete static_cast<Export*>(self->context);
  };
  managed.context = made.release();
  return &managed;
}

// Import

DType dtype_in(const Tensor& tensor) {
  for (int number = 0; number < dtype_count && tensor.lanes == 1; ++number) {
    const auto dtype = static_cast<DType>(number);
    if (tensor.kind == kind_of(dtype) && tensor.bits == bits_of(dtype)) return dtype;
  }
  throw TypeError("no element type matches DLPack's code " + std::to_string(static_cast<int>(tensor.kind)) + " with " +
                  std::to_string(tensor.lanes) + " x " + std::to_string(tensor.bits) + " bits; convert it first");
}

Device device_in(const Tensor& tensor) {
  switch (tensor.place) {
    case Place::Cpu:
    case Place::Pinned: return Device::cpu();
    case Place::Cuda:
    case Place::Managed: return Device::cuda(tensor.device);
  }
  throw DeviceError("cannot import from DLPack's device type " + std::to_string(static_cast<int>(tensor.place)) +
                    "; move it to the CPU or a CUDA device first");
}

/// CuPy divides a negative stride in bytes as if it had no sign. This gives the same addresses.
Dims strides_in(const Tensor& tensor) {
  if (tensor.strides == nullptr) return {};
  Dims strides = dims_from(tensor.strides, tensor.rank, "the strides");
  const auto element_bytes = static_cast<std::int64_t>(size_of(dtype_in(tensor)));
  for (std::int64_t& stride : strides) {
    std::uint64_t bytes = 0;
    if (!__builtin_mul_overflow(stride, element_bytes, &bytes))
      stride = static_cast<std::int64_t>(bytes) / element_bytes;
  }
  return strides;
}

SharedElements elements_in(const Tensor& tensor, bool is_read_only) {
  return {.first = tensor.data == nullptr ? nullptr : static_cast<std::byte*>(tensor.data) + tensor.byte_offset,
          .dtype = dtype_in(tensor),
          .device = device_in(tensor),
          .shape = dims_from(tensor.shape, tensor.rank, "the tensor's shape"),
          .strides = strides_in(tensor),
          .is_read_only = is_read_only,
          .owner = nullptr};
}

SharedElements elements_in(const Unversioned& managed) { return elements_in(managed.tensor, false); }

SharedElements elements_in(const Versioned& managed) {
  if (managed.major != Versioned().major)
    throw ArgumentError("cannot import a tensor of DLPack " + std::to_string(managed.major) + "; ask for version 1");
  return elements_in(managed.tensor, (managed.flags & Versioned::read_only) != 0);
}

template <class Managed>
curium_array import_from(Managed* managed) {
  SharedElements elements = elements_in(pointee(managed, "tensor"));
  const auto owner = std::make_shared<std::unique_ptr<Managed, void (*)(Managed*)>>(nullptr, managed->deleter);
  elements.owner = owner;
  const curium_array array = HandleRoom().make(import_elements(std::move(elements)));
  if (managed->deleter != nullptr) owner->reset(managed);  // only now that nothing can fail
  return array;
}

}  // namespace

curium_status curium_array_to_dlpack(curium_array array, int64_t stream, DLManagedTensorVersioned** tensor,
                                     curium_call* call) {
  return give(tensor, call,
              [&] { return reinterpret_cast<DLManagedTensorVersioned*>(export_as<Versioned>(array, stream)); });
}

curium_status curium_array_to_dlpack_unversioned(curium_array array, int64_t stream, DLManagedTensor** tensor,
                                                 curium_call* call) {
  return give(tensor, call, [&] { return reinterpret_cast<DLManagedTensor*>(export_as<Unversioned>(array, stream)); });
}

curium_status curium_array_from_dlpack(DLManagedTensorVersioned* tensor, curium_array* result, curium_call* call) {
  return give(result, call, [&] { return import_from(reinterpret_cast<Versioned*>(tensor)); });
}

curium_status curium_array_from_dlpack_unversioned(DLManagedTensor* tensor, curium_array* result, curium_call* call) {
  return give(result, call, [&] { return import_from(reinterpret_cast<Unversioned*>(tensor)); });
}
