#pragma once

#include <cstddef>
#include <functional>
#include <span>

#include "curium/array.hpp"
#include "runtime/engine.hpp"

namespace curium::detail {

/// Sets the bytes of a piece, which starts at that offset.
using PieceSource = std::function<void(std::int64_t offset, std::span<std::byte> piece)>;

/// Whether so many bytes go to the device in pieces. The driver takes fewer at once, with no wait.
bool is_staged(const Engine& engine, std::int64_t bytes);

/// A new array on a GPU. The pieces go through pinned memory, so the driver does not wait for the GPU's earlier work;
/// and each is filled with the GPU's lock released, so that other threads' calls go between them.
Array upload_in_pieces(Engine& engine, DType dtype, const Dims& shape, const PieceSource& source);

}  // namespace curium::detail
