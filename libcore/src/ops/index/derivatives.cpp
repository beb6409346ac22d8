// The derivatives of writes. Each pullback gets the cotangent of the target's whole storage.

#include "ops/derivatives.hpp"

#include "curium/creation.hpp"
#include "curium/elementwise.hpp"
#include "curium/scatter.hpp"

namespace curium::detail {
namespace {

View place_of(const Array& target) {
  View place = target.impl();
  place.storage = nullptr;
  return place;
}

/// Writing to integers loses no derivative, as casting to them does not. Returns whether it has done the write.
bool writes_constants(const Array& target, const std::function<void()>& write) {
  if (is_complex(target.dtype())) fail_derivative("an operation on complex numbers");
  if (!is_float(target.dtype())) untaped(write);
  return !is_float(target.dtype());
}

/// Which of a view's elements are the last to go to their places.
Array is_last_writer(const View& place, const Array& whole) {
  const Array turns = seq(place.layout.shape, 0, 1, DType::Int64, whole.device());
  const Array written = view_on(zeros(whole.shape(), DType::Int64, whole.device()), place);
  return written.assign(turns) == turns;
}

}  // namespace

void taped_assign(const Array& target, const Operand& source) {
  const auto write = [&] { target.assign(source); };
  if (writes_constants(target, write)) return;
  const bool replaces_all = !target.may_repeat() && target.size() == target.impl().storage->size();
  Pullback pullback = [place = place_of(target)](const Array& cotangent, const std::vector<bool>& wanted) {
    const Array part = view_on(cotangent, place);
    Cotangents cotangents(2);
    if (wanted[0]) cotangents[0] = part.may_repeat() ? where(is_last_writer(place, cotangent), part, 0) : part.copy();
    if (!wanted[1]) return cotangents;
    part.assign(0);
    cotangents[1] = cotangent;
    return cotangents;
  };
  record_write(target, source, replaces_all, write, [&] { return pullback; });
}

void taped_scatter_add(const Array& selected, const Operand& values) {
  const auto write = [&] { scatter_add(selected, {rest}, values); };
  if (writes_constants(selected, write)) return;
  Pullback pullback = [place = place_of(selected)](const Array& cotangent, const auto& /*wanted*/) {
    return Cotangents{view_on(cotangent, place).copy(), cotangent};
  };
  record_write(selected, values, false, write, [&] { return pullback; });
}

/// Equal candidates share a cotangent.
void taped_scatter_extreme(const Array& selected, const Operand& values, const std::function<void()>& write) {
  if (writes_constants(selected, write)) return;
  const auto snapshot = [&] { return untaped([&] { return whole_storage(selected).copy(); }); };
  const Array before = snapshot();
  const Array offered =
      untaped([&] { return Array(selected.shape(), selected.dtype(), selected.device()).assign(values); });
  record_write(selected, values, false, write, [&]() -> Pullback {
    return [before, offered, after = snapshot(), place = place_of(selected)](const Array& cotangent,
                                                                             const auto& /*wanted*/) {
      const Array stays = (before == after) | is_nan(after);
      const Array wins = offered == view_on(after, place);
      const Array candidates = stays.cast(DType::Int64);
      scatter_add(view_on(candidates, place), {rest}, wins.cast(DType::Int64));
      const Array shares = (cotangent / candidates).cast(cotangent.dtype());
      return Cotangents{where(wins, view_on(shares, place), 0), where(stays, shares, 0)};
    };
  });
}

}  // namespace curium::detail
