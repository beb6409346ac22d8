// Moves elements between the host and a device, and between devices.

#include "array/dense.hpp"
#include "array/view.hpp"
#include "curium/creation.hpp"
#include "curium/error.hpp"
#include "curium/sharing.hpp"
#include "graph/build.hpp"
#include "graph/engine_guard.hpp"
#include "ops/custom/borrowed_buffer.hpp"
#include "runtime/host_read.hpp"
#include "support/message.hpp"
#include "types/shape.hpp"

namespace curium {

using namespace detail;

namespace {

void check_byte_count(std::size_t given, const Dims& shape, DType dtype) {
  const std::int64_t needed = bytes_of(checked_size(shape), dtype);
  if (given == static_cast<std::size_t>(needed)) return;
  fail<ArgumentError>("{} of shape {} takes {} bytes, but the buffer has {}", dtype, shape, needed, given);
}

Array upload(std::span<const std::byte> bytes, const Dims& shape, DType dtype, Device device) {
  Engine& engine = Engine::of(device);
  const EngineGuard guard(engine);
  const NodePtr node = allocate_node(engine, dtype, shape);
  if (!bytes.empty()) engine.backend().upload(node->buffer.data(), bytes);
  return array_of(node);
}

const Buffer& buffer_of(const Array& array) { return array.impl().storage->node()->buffer; }
std::int64_t first_byte(const Array& array) { return bytes_of(array.impl().layout.offset, array.dtype()); }
std::int64_t byte_count(const Array& array) { return bytes_of(array.size(), array.dtype()); }

/// Whether a GPU can copy to and from the array on its own.
bool is_direct(const Array& array) { return array.device().is_cpu() && array.is_contiguous() && is_pinned(array); }

const std::byte* pinned_source(const Array& array, Engine& gpu) {
  return buffer_of(array).data_for(gpu) + first_byte(array);
}

void start_upload(const Array& target, const Array& pinned) {
  Engine& gpu = engine_of(target);
  const EngineGuard guard(gpu);
  std::byte* const destination = BorrowedBuffer(target, BorrowedBuffer::Access::ReadAndWrite).data();
  gpu.timeline().copy(destination, pinned_source(pinned, gpu), byte_count(target));
}

void start_download(const Array& pinned, const Array& source) {
  Engine& gpu = engine_of(source);
  const EngineGuard guard(gpu);
  const Dense elements(source);
  open_for_writing(pinned);
  // The epoch so far is ended too, so that another stream can use the source while it is being copied.
  gpu.timeline().cut();
  const std::byte* const from = elements.data();
  gpu.timeline().copy(buffer_of(pinned).data_to_write_for(gpu) + first_byte(pinned), from, byte_count(source));
}

}  // namespace

Array from_bytes(std::span<const std::byte> bytes, const Dims& shape, DType dtype, Device device) {
  check_byte_count(bytes.size(), shape, dtype);
  // The cast turns any byte but 0 into 1.
  return upload(bytes, shape, dtype == DType::Bit ? DType::UInt8 : dtype, device).cast(dtype);
}

void Array::read(std::span<std::byte> destination) const {
  check_byte_count(destination.size(), shape(), dtype());
  if (destination.empty()) return;
  host_read(device(), [&] {
    Engine& engine = engine_of(*this);
    const EngineGuard guard(engine);
    engine.download(destination, Dense(*this).bytes().data());
  });
}

Scalar Array::item() const {
  if (size() != 1) fail<ShapeError>("an array of shape {} is not one number", shape());
  return host_read(device(), [&] {
    const EngineGuard guard(engine_of(*this));
    return to_scalar(view_->storage->element(position_of(*this)), dtype());
  });
}

Array Array::to(Device device) const {
  if (device == this->device()) return *this;
  if (size() == 0) return {shape(), dtype(), device};
  if (!device.is_cpu() && !this->device().is_cpu()) return to(Device::cpu()).to(device);
  // The CPU's lock comes before a GPU's, whichever way the elements go.
  Engine& host = Engine::of(Device::cpu());
  const EngineGuard guard(host);
  if (is_direct(*this)) {
    Engine& gpu = Engine::of(device);
    const EngineGuard gpu_guard(gpu);
    const NodePtr node = allocate_node(gpu, dtype(), shape());
    gpu.timeline().copy(node->buffer.data(), pinned_source(*this, gpu), node->bytes());
    return array_of(node);
  }
  if (!device.is_cpu()) return upload(Dense(*this).bytes(), shape(), dtype(), device);
  const NodePtr node = allocate_node(host, dtype(), shape());
  read({node->buffer.data(), static_cast<std::size_t>(node->bytes())});
  return array_of(node);
}

Array pin(const Array& array) {
  Engine& host = Engine::of(Device::cpu());
  PinnedMemory* const memory = pinned_memory();
  const EngineGuard guard(host);
  const NodePtr node = allocate_node(host, array.dtype(), array.shape(), memory);
  const Array pinned = array_of(node);
  copy_from(pinned, array);
  return pinned;
}

bool is_pinned(const Array& array) {
  const EngineGuard guard(engine_of(array));
  return array.is_allocated() && buffer_of(array).is_pinned();
}

void copy_from(const Array& target, const Array& source) {
  const EngineGuard guard(Engine::of(Device::cpu()));
  const bool matches = target.dtype() == source.dtype() && target.shape() == source.shape() && target.size() > 0;
  if (matches && !source.device().is_cpu() && is_direct(target)) {
    start_download(target, source);
  } else if (matches && !target.device().is_cpu() && is_direct(source) && target.is_contiguous() &&
             target.is_allocated()) {
    start_upload(target, source);
  } else {
    target.assign(source.to(target.device()));
  }
}

}  // namespace curium
