#include "backend/cpu/algorithms/sparse_product.hpp"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <span>

#include "backend/cpu/runtime/share_out.hpp"
#include "device/long_pass.hpp"
#include "types/element_types.hpp"

namespace curium::detail::cpu {
namespace {

/// Single precision is summed in double, or a row of millions would lose half of its digits.
template <class T, class Index>
class RowProducts {
 public:
  explicit RowProducts(const SparsePass& pass)
      : values_(static_cast<const T*>(pass.values)),
        indices_(static_cast<const Index*>(pass.indices)),
        offsets_(static_cast<const Index*>(pass.offsets)),
        factor_(static_cast<const T*>(pass.factor)),
        result_(static_cast<T*>(pass.result)),
        rows_(pass.rows),
        width_(pass.width) {}

  /// Shares have about as many rows and entries together, however skewed the rows' lengths are.
  void run(ThreadPool& pool) const {
    const std::int64_t items = divide_up(share_size, width_);
    share_out(pool, divide_up(rows_ + offsets_[rows_], items), share_size, [&](std::int64_t share) {
      multiply(first_row_from(share * items), first_row_from((share + 1) * items));
    });
  }

 private:
  using Sum = std::conditional_t<scalar::AnyComplex<T>, scalar::c64, double>;

  std::int64_t first_row_from(std::int64_t item) const {
    const std::span starts(offsets_, rows_);
    return std::ranges::partition_point(starts, [&](const Index& start) { return &start - offsets_ + start < item; }) -
           starts.begin();
  }

  /// Whether some row repeats the one before it a little further on, as a stencil's do. The processor then prefetches.
  bool is_banded(std::int64_t first, std::int64_t end) const {
    constexpr std::int64_t samples = 4;
    constexpr std::int64_t near = 16;
    for (std::int64_t row = first; row + 1 < end; row += divide_up(end - first, samples)) {
      const std::int64_t length = offsets_[row + 1] - offsets_[row];
      if (length == 0 || offsets_[row + 2] - offsets_[row + 1] != length) continue;
      if (std::abs(indices_[offsets_[row + 2] - 1] - indices_[offsets_[row + 1] - 1]) <= near) return true;
    }
    return false;
  }

  /// Inlined, or on members, its few short loops lose their registers to the stack.
  template <int Ahead>
  [[gnu::noinline]] void multiply_vector(std::int64_t first, std::int64_t end) const {
    const T* const values = values_;
    const T* const factor = factor_;
    const Index* const indices = indices_;
    const std::int64_t last_ahead = offsets_[rows_] - Ahead;
    for (std::int64_t row = first, entry = offsets_[first]; row < end; ++row) {
      Sum sum{};
      for (const std::int64_t next = offsets_[row + 1]; entry < next; ++entry) {
        if (Ahead > 0 && entry < last_ahead) __builtin_prefetch(factor + indices[entry + Ahead]);
        scalar::add_product(sum, values[entry], factor[indices[entry]]);
      }
      result_[row] = scalar::convert<T>(sum);
    }
  }

  void multiply(std::int64_t first, std::int64_t end) const {
    if (width_ == 1) return is_banded(first, end) ? multiply_vector<0>(first, end) : multiply_vector<64>(first, end);
    for (std::int64_t row = first; row < end; ++row) {
      std::int64_t column = 0;
      for (; column + 16 <= width_; column += 16) multiply_tile<16>(row, column, width_);
      for (; column + 4 <= width_; column += 4) multiply_tile<4>(row, column, width_);
      for (; column < width_; ++column) multiply_tile<1>(row, column, width_);
    }
  }

  /// The sums stay in registers.
  template <int Columns>
  [[gnu::always_inline]] void multiply_tile(std::int64_t row, std::int64_t column, std::int64_t width) const {
    constexpr std::int64_t prefetch_distance = 12;
    std::array<Sum, Columns> sums{};
    for (std::int64_t entry = offsets_[row], end = offsets_[row + 1]; entry < end; ++entry) {
      if (Columns > 1 && entry + prefetch_distance < offsets_[rows_])
        __builtin_prefetch(factor_ + (indices_[entry + prefetch_distance] * width) + column);
      const T* const terms = factor_ + (indices_[entry] * width) + column;
      for (int each = 0; each < Columns; ++each) scalar::add_product(sums[each], values_[entry], terms[each]);
    }
    std::ranges::transform(sums, result_ + (row * width) + column, scalar::convert<T, Sum>);
  }

  const T* values_;
  const Index* indices_;
  const Index* offsets_;
  const T* factor_;
  T* result_;
  std::int64_t rows_;
  std::int64_t width_;
};

class CpuSparseBlas final : public SparseBlas {
 public:
  explicit CpuSparseBlas(ThreadPool& pool) : pool_(pool) {}

  std::int64_t scratch_bytes(DType /*dtype*/, DType /*index_type*/, const SparsePass& /*pass*/) override { return 0; }

  void multiply(DType dtype, DType index_type, const SparsePass& pass) override {
    const LongPass work(2.0 * static_cast<double>(pass.entries + pass.rows) * static_cast<double>(pass.width));
    dispatch(dtype, [&]<DType Type>() {
      if constexpr (Type >= DType::SFloat) {
        if (index_type == DType::Int32) return RowProducts<ElementOf<Type>, std::int32_t>(pass).run(pool_);
        RowProducts<ElementOf<Type>, std::int64_t>(pass).run(pool_);
      }
    });
  }

 private:
  ThreadPool& pool_;
};

}  // namespace

std::unique_ptr<SparseBlas> make_sparse_blas(ThreadPool& pool) { return std::make_unique<CpuSparseBlas>(pool); }

}  // namespace curium::detail::cpu
