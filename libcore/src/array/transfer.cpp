// Moves elements between the host and a device, and between devices.

#include "array/dense.hpp"
#include "array/shape.hpp"
#include "array/view.hpp"
#include "curium/creation.hpp"
#include "curium/error.hpp"
#include "graph/build.hpp"
#include "graph/entry.hpp"
#include "support/message.hpp"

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
  const Entry entry(engine);
  const NodePtr node = allocate_node(engine, dtype, shape);
  if (!bytes.empty()) engine.backend().upload(node->block.data(), bytes);
  return array_of(node);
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
  Engine& engine = engine_of(*this);
  const Entry entry(engine);
  engine.download(destination, Dense(*this).bytes().data());
}

Scalar Array::item() const {
  if (size() != 1) fail<ShapeError>("an array of shape {} is not one number", shape());
  const Entry entry(engine_of(*this));
  return to_scalar(view_->storage->element(position_of(*this)), dtype());
}

Array Array::to(Device device) const {
  if (device == this->device()) return *this;
  if (size() == 0) return {shape(), dtype(), device};
  if (!device.is_cpu() && !this->device().is_cpu()) return to(Device::cpu()).to(device);

  // The CPU's lock comes before a GPU's, whichever way the elements go.
  Engine& host = Engine::of(Device::cpu());
  const Entry entry(host);
  if (!device.is_cpu()) return upload(Dense(*this).bytes(), shape(), dtype(), device);
  const NodePtr node = allocate_node(host, dtype(), shape());
  read({node->block.data(), static_cast<std::size_t>(node->bytes())});
  return array_of(node);
}

}  // namespace curium
