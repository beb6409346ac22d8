#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>

#include "curium/dtype.hpp"
#include "scalar/passes.hpp"
#include "types/reducer_rules.hpp"

namespace curium::detail {

using scalar::CountPass;
using scalar::DeliveryPass;
using scalar::ErrorFlag;
using scalar::ExchangePass;
using scalar::Lines;
using scalar::ScanPass;
using scalar::SearchPass;
using scalar::SelectPass;

/// Sorts each of `rows` of `length` integers or floats, in the order of scalar/order.hpp.
struct Sort {
  DType dtype;
  /// If set, the results are not the elements but their positions in the row, with equal ones in order.
  std::optional<DType> position_type;
  std::int64_t rows;
  std::int64_t length;
};

/// Whether the reducer's State is a value as it stands, which a scan can write after each element.
constexpr bool scans(Reducer reducer) {
  return reducer == Reducer::Sum || reducer == Reducer::Product || !(accumulates(reducer) || finds_position(reducer));
}

/// A device's passes that cannot be fused, because each result depends on many elements. They work on
/// dense memory that is not empty, and allocate none.
class Algorithms {
 public:
  virtual ~Algorithms() = default;

  /// The length of the chunks that a scan should cut these lines into. It fixes the order of
  /// summation, so it depends on nothing else.
  virtual std::int64_t chunk_length(const Lines& lines) const = 0;

  /// `reducer` is one that `scans`.
  virtual void scan(Reducer reducer, DType dtype, const ScanPass& pass) = 0;

  /// The bytes of `ScanPass::tile_states` with which it can scan these lines in one pass, however long they are; or 0
  /// if it cannot.
  virtual std::int64_t tile_state_bytes(DType dtype, const Lines& lines) const = 0;

  virtual void select(DType position_type, const SelectPass& pass) = 0;
  virtual void search(DType dtype, DType position_type, const SearchPass& pass) = 0;
  virtual void count(DType dtype, const CountPass& pass) = 0;

  virtual void deliver(const DeliveryPass& pass) = 0;
  virtual void exchange(const ExchangePass& pass) = 0;

  virtual std::int64_t scratch_bytes(const Sort& job) = 0;
  /// Returns how many passes it took.
  virtual int sort(const Sort& job, const std::byte* source, std::byte* results, std::byte* scratch) = 0;
};

}  // namespace curium::detail
