#pragma once

#include <array>
#include <memory>
#include <optional>
#include <span>

#include "curium/dtype.hpp"
#include "scalar/updates.hpp"
#include "scalar/windows.hpp"
#include "types/layout.hpp"

namespace curium::detail {

using scalar::UpdatePass;
using scalar::UpdateRule;
using scalar::UpdateSettings;
using scalar::WindowAxis;
using scalar::WindowMode;
using scalar::WindowPass;

/// One of the three products of an image, a filter and the windows' values, each of which gives one from the other two.
/// They are [batch, lengths..., in], [out, taps..., in / groups] and [batch, windows..., out], and dense.
struct Convolution {
  /// Which it gives. A plan takes their addresses in this order, and then that of the bias.
  enum class Role : std::uint8_t { Image, Filter, Windows };

  Role result;
  DType dtype;
  std::int64_t batch;
  std::int64_t in_channels;
  std::int64_t out_channels;
  std::int64_t groups;
  std::array<WindowAxis, WindowPass::rank> axes;
  bool has_bias = false;  ///< for each channel of the result
  bool allows_tf32 = false;
  bool has_channels_second = false;  ///< in memory, the last axis of each comes after the first

  friend bool operator==(const Convolution&, const Convolution&) = default;
};

/// Scaled dot-product attention. Every layout is of [batch, heads, length, width], with rows that are dense and start
/// at multiples of 16 bytes.
struct Attention {
  enum class Method : std::uint8_t {
    // With these two the mask may start anywhere. Going forward, heads may share keys and values, and strides may be 0.
    ByQuery,  ///< it reads the keys anew for each query, and goes only forward
    ByTile,   ///< on tensor cores, for half types
    /// Likewise, and faster for long sequences, but a plan is slow to make. A mask is of floats, with dense rows.
    ByLibrary,
  };

  /// The order in which a plan takes addresses. A forward one needs none after the statistics, which are dense: for
  /// each query, the logarithm of the softmax's divisor. Cotangents have the layout of `output`, with their own length.
  enum Slot : std::uint8_t {
    Query,
    Key,
    Value,
    Mask,
    Output,
    Statistics,
    OfOutput,
    OfQuery,
    OfKey,
    OfValue,
    SlotCount
  };

  struct MaskForm {
    DType dtype;    ///< Bit, or floats to add to the scores
    Layout layout;  ///< of [batch, heads, queries, keys], with any strides
    friend bool operator==(const MaskForm&, const MaskForm&) = default;
  };

  Method method;
  DType dtype;
  Layout query;
  Layout key;
  Layout value;
  bool has_heads_inside;  ///< the results are dense in the order [batch, length, heads, width]
  std::optional<MaskForm> mask;
  std::optional<std::int64_t> diagonal;  ///< query `i` sees the keys up to `i + diagonal`
  double scale;
  bool gives_statistics = false;
  bool is_backward = false;

  /// Of a result with that shape.
  Layout result_layout(const Dims& shape) const {
    if (!has_heads_inside) return Layout::contiguous(shape);
    return Layout::contiguous({shape[0], shape[2], shape[1], shape[3]}).permuted({0, 2, 1, 3});
  }
  Layout output() const { return result_layout({query.shape[0], query.shape[1], query.shape[2], value.shape[3]}); }

  friend bool operator==(const Attention&, const Attention&) = default;
};

/// A layer norm or an RMS norm of dense rows, in one pass.
struct RowNormalization {
  /// The order in which a plan takes addresses, of which only the input and the output must be set. With an addend, it
  /// normalises the rounded sum of the two, and can store that too. The means and the scales, for each row, are in the
  /// type that it computes in.
  enum Slot : std::uint8_t { Input, Addend, Weight, Bias, Output, Sum, Means, Scales, SlotCount };

  DType dtype;
  DType parameter_type;
  std::int64_t rows;
  std::int64_t width;
  double eps;
  bool centres;
};

/// A way that a device has found to do one job. It only starts work on the stream, and equal runs give equal bits.
class NetworkPlan {
 public:
  virtual ~NetworkPlan() = default;

  virtual std::int64_t scratch_bytes() const = 0;
  /// Each address is a multiple of 16, but for a mask's where the job says otherwise.
  virtual void run(std::span<std::byte* const> addresses, std::byte* scratch) const = 0;
};

/// A device's kernels for neural networks, on floats. It is called as its Backend is.
class Networks {
 public:
  using Plan = std::shared_ptr<const NetworkPlan>;

  virtual ~Networks() = default;

  /// Only Choices and Maxima take half types.
  virtual void take_windows(WindowMode mode, DType dtype, const WindowPass& pass) = 0;
  virtual void spread_windows(WindowMode mode, DType dtype, const WindowPass& pass) = 0;

  /// The gradients have the parameters' type, or beside SFloat, a half type.
  virtual void update(UpdateRule rule, DType dtype, DType gradient_type, const UpdatePass& pass) = 0;

  // A plan is null where the device has no kernel for the job, which is then composed of other operations.

  virtual Plan plan_convolution(const Convolution& /*job*/) { return nullptr; }

  virtual Plan plan_attention(const Attention& /*job*/) { return nullptr; }
  virtual Plan plan_normalization(const RowNormalization& /*job*/) { return nullptr; }
};

}  // namespace curium::detail
