#pragma once

#include <cstddef>
#include <cstdint>

#include "curium/dims.hpp"
#include "curium/dtype.hpp"
#include "types/promotion.hpp"

namespace curium::detail {

/// The most axes that one transform has.
inline constexpr std::size_t max_fourier_rank = 3;

/// In bytes, of the input and of the output.
inline constexpr std::int64_t fourier_alignment = 16;

/// The terms that a real signal's spectrum is kept in.
constexpr std::int64_t half_spectrum(std::int64_t length) { return length / 2 + 1; }

/// A batch of unscaled transforms, from one dense row-major array to another.
struct FourierBatch {
  enum class Kind : std::uint8_t {
    Forward,
    Inverse,
    FromReal,  ///< forward, to half a spectrum along the last axis
    ToReal,    ///< the inverse of that; it alone may overwrite its input
  };

  Kind kind;
  DType dtype;   ///< SComplex or DComplex
  Dims lengths;  ///< of one signal; each is at least 2
  std::int64_t count;
  bool is_interleaved;  ///< the batch is the last axis, and not the first

  DType input_type() const { return kind == Kind::FromReal ? real_type(dtype) : dtype; }
  DType output_type() const { return kind == Kind::ToReal ? real_type(dtype) : dtype; }
  Dims input_lengths() const { return lengths_halved_for(Kind::ToReal); }
  Dims output_lengths() const { return lengths_halved_for(Kind::FromReal); }
  /// Of the exponent.
  int sign() const { return kind == Kind::Forward || kind == Kind::FromReal ? -1 : 1; }

  friend bool operator==(const FourierBatch&, const FourierBatch&) = default;

 private:
  Dims lengths_halved_for(Kind halving) const {
    Dims result = lengths;
    if (kind == halving) result.back() = half_spectrum(result.back());
    return result;
  }
};

/// A device's Fourier transforms. It is called as its Backend is, and keeps the plans of recent batches.
class Fourier {
 public:
  virtual ~Fourier() = default;

  /// Throws DeviceError if the device cannot make that transform.
  virtual std::int64_t scratch_bytes(const FourierBatch& batch) = 0;
  virtual void transform(const FourierBatch& batch, std::byte* input, std::byte* output, std::byte* scratch) = 0;
};

}  // namespace curium::detail
