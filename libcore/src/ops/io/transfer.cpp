// Moves elements between the host and a device, and between devices.

#include <algorithm>

#include "array/call.hpp"
#include "array/tape.hpp"
#include "array/view.hpp"
#include "array/writing.hpp"
#include "curium/creation.hpp"
#include "curium/error.hpp"
#include "curium/sharing.hpp"
#include "device/work.hpp"
#include "graph/build.hpp"
#include "graph/engine_guard.hpp"
#include "ops/io/upload.hpp"
#include "runtime/host_read.hpp"
#include "support/digest.hpp"
#include "support/message.hpp"
#include "types/shape.hpp"

namespace curium {

using namespace detail;

namespace {

/// So many integers are looked at on their way from the host, in case they are indices or divisors.
constexpr std::int64_t most_surveyed_elements = std::int64_t{1} << 20;

void check_byte_count(std::size_t given, const Dims& shape, DType dtype) {
  const std::int64_t needed = bytes_of(checked_size(shape), dtype);
  if (given == static_cast<std::size_t>(needed)) return;
  fail<ArgumentError>("{} of shape {} takes {} bytes, but the buffer has {}", dtype, shape, needed, given);
}

bool is_on_host(const Array& array) { return engine_of(array).capabilities.has_host_memory; }

/// Whether a GPU can copy to and from the array on its own.
bool is_direct(const Array& array) { return is_on_host(array) && array.is_contiguous() && is_pinned(array); }

/// The elements in memory, side by side.
NodeView stored_dense(const Array& array) {
  NodeView view = dense(array);
  evaluate(*view.node);
  return view;
}

/// One of the two is on the host, and the other on a GPU. The target is contiguous. It needs the host's EngineGuard.
void copy_across(const Array& target, const Array& source) {
  const bool uploads = is_on_host(source);
  Engine& gpu = engine_of(uploads ? target : source);
  const EngineGuard guard(gpu);
  const NodeView from = stored_dense(source);
  open_for_writing(target);
  const BufferUse read = reads(first_element(from));
  const BufferUse written = writes(first_element(node_view(target)));
  submit(gpu, {{uploads ? written : read, uploads ? read : written},
               Copy{uploads ? Copy::Direction::ToDevice : Copy::Direction::ToHost,
                    bytes_of(source.size(), source.dtype())}});
}

void survey(Node& node, std::span<const std::byte> bytes) {
  if (is_integer(node.dtype) && !bytes.empty() && node.size() <= most_surveyed_elements)
    node.bounds = Bounds::of(bytes, node.dtype);
}

/// The array is a copy of the constant, since the block may write to it or return it.
Array recorded_constant(Engine& engine, std::span<const std::byte> bytes, const Dims& shape, DType dtype) {
  const EngineGuard guard(engine);
  Recorder& recorder = *Recorder::active();
  std::string contents(reinterpret_cast<const char*>(bytes.data()), bytes.size());
  recorder.note(digest_of(contents));
  const int buffer = recorder.add_buffer({VirtualBuffer::Role::Constant, std::ssize(bytes), std::move(contents)});
  const NodePtr node = stored_node(engine, dtype, shape, Buffer::standing_for(engine, buffer));
  survey(*node, bytes);
  return array_of(copy_of(whole(node)).node);
}

Array allocate_like(const Array& array, Engine& engine, PinnedMemory* pinned = nullptr) {
  const EngineGuard guard(engine);
  return array_of(allocate_node(engine, array.dtype(), array.shape(), pinned));
}

/// Each of the two GPUs has a command, which orders its own buffer.
Array copy_on_peer(const Array& array, Engine& peer) {
  const EngineGuard own_guard(engine_of(array));
  const EngineGuard peers_guard(peer);
  const NodeView source = stored_dense(array);
  const NodePtr copy = allocate_node(peer, array.dtype(), array.shape());
  const auto receive = [&](CallContext& there) {
    const auto send = [&](CallContext& here) {
      here.backend.copy_to_peer(there.backend, there.at(0), {here.at(0), static_cast<std::size_t>(copy->bytes())});
      here.passes = there.passes = 0;
    };
    const auto describe = [&] { return copy_work("device", "peer", copy->bytes()); };
    submit(engine_of(array), {{reads(first_element(source))}, LibraryCall{describe, send}});
  };
  submit(peer, {{writes(copy->buffer.start())}, LibraryCall{[] { return Work{"await a peer"}; }, receive}});
  return array_of(copy);
}

}  // namespace

Array from_bytes(std::span<const std::byte> bytes, const Dims& shape, DType dtype, Device device) {
  check_byte_count(bytes.size(), shape, dtype);
  Engine& engine = Engine::of(device);
  // The cast from UInt8 turns any byte but 0 into 1.
  const DType stored = dtype == DType::Bit ? DType::UInt8 : dtype;
  if (Recorder::active() != nullptr && !bytes.empty())
    return recorded_constant(engine, bytes, shape, stored).cast(dtype);
  std::optional<Array> staged;
  if (is_staged(engine, std::ssize(bytes))) {
    staged = upload_in_pieces(engine, stored, shape, [&](std::int64_t offset, std::span<std::byte> piece) {
      std::ranges::copy(bytes.subspan(offset, piece.size()), piece.begin());
    });
  }
  const EngineGuard guard(engine);
  const NodePtr node = staged ? node_view(*staged).node : allocate_node(engine, stored, shape);
  if (!staged && !bytes.empty()) upload(engine, node->buffer.start(), bytes);
  survey(*node, bytes);
  return (staged ? *staged : array_of(node)).cast(dtype);
}

void Array::read(std::span<std::byte> destination) const {
  refuse_derivative("reading values on the host", *this);
  check_byte_count(destination.size(), shape(), dtype());
  if (destination.empty()) return;
  Engine& engine = engine_of(*this);
  host_read(engine, [&] {
    const EngineGuard guard(engine);
    download(engine, destination, first_element(stored_dense(*this)));
  });
}

Scalar Array::item() const {
  refuse_derivative("reading a value on the host", *this);
  if (size() != 1) fail<ShapeError>("an array of shape {} is not one number", shape());
  return host_read(engine_of(*this), [&] {
    const EngineGuard guard(engine_of(*this));
    return to_scalar(view_->storage->element(position_of(*this)), dtype());
  });
}

Array Array::to(Device device) const {
  if (device == this->device()) return *this;
  if (is_taped(*this)) {
    return record(untaped([&] { return to(device); }), *this,
                  [own = this->device()](const Array& cotangent) { return cotangent.to(own); });
  }
  refuse_in_trace("a copy between devices", "move the array before or after the call");
  if (size() == 0) return {shape(), dtype(), device};
  Engine& destination = Engine::of(device);

  // The CPU's lock comes before a GPU's, whichever way the elements go. So no two threads each hold one of two GPUs'.
  const EngineGuard guard(Engine::of(Device::cpu()));
  if (!is_on_host(*this) && !destination.capabilities.has_host_memory) return copy_on_peer(*this, destination);
  if (is_staged(destination, bytes_of(size(), dtype())) && !is_direct(*this)) {
    const NodeView source = stored_dense(*this);
    return upload_in_pieces(destination, dtype(), shape(), [&](std::int64_t offset, std::span<std::byte> piece) {
      const auto copy = [piece](CallContext& context) {
        std::copy_n(context.at(0), piece.size(), piece.begin());
        context.passes = 0;
      };
      submit(source.node->engine,
             {{reads(first_element(source) + offset)}, LibraryCall{[] { return Work{"stage"}; }, copy}});
    });
  }
  const Array result = allocate_like(*this, destination);
  host_read(engine_of(*this), [&] { copy_across(result, *this); });
  return result;
}

Array pin(const Array& array) {
  refuse_in_trace("pinning memory", "do that before the call");
  const Array pinned = allocate_like(array, Engine::of(Device::cpu()), pinned_memory());
  copy_from(pinned, array);
  return pinned;
}

bool is_pinned(const Array& array) {
  const EngineGuard guard(engine_of(array));
  return array.is_allocated() && array.impl().storage->node()->buffer.is_pinned();
}

void copy_from(const Array& target, const Array& source) {
  if (Recorder::active() != nullptr) {
    target.assign(source.to(target.device()));
    return;
  }
  const EngineGuard guard(Engine::of(Device::cpu()));
  const bool matches = target.dtype() == source.dtype() && target.shape() == source.shape() && target.size() > 0;
  const bool downloads = !is_on_host(source) && is_direct(target);
  const bool uploads = !is_on_host(target) && is_direct(source) && target.is_contiguous() && target.is_allocated();
  if (matches && (downloads || uploads)) {
    copy_across(target, source);
  } else {
    target.assign(source.to(target.device()));
  }
}

}  // namespace curium
