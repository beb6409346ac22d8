#include "curium/array.hpp"

#include <vector>

#include "array/tape.hpp"
#include "array/view.hpp"
#include "graph/build.hpp"
#include "graph/engine_guard.hpp"
#include "graph/evaluate.hpp"
#include "graph/siblings.hpp"
#include "types/shape.hpp"

namespace curium {

using namespace detail;

Array::Array(const Dims& shape, DType dtype, Device device) {
  const std::int64_t count = checked_size(shape);
  Engine& engine = Engine::of(device);
  view_ = std::make_shared<View>(View{Storage::make(engine, dtype, count), Layout::contiguous(shape)});
  if (count > 0) return;
  const EngineGuard guard(engine);
  view_->storage->bind(allocate_node(engine, dtype, shape));
}

DType Array::dtype() const { return view_->storage->dtype(); }
Device Array::device() const { return engine_of(*this).device(); }
const Dims& Array::shape() const { return view_->layout.shape; }
std::int64_t Array::size() const { return view_->layout.size(); }
bool Array::is_view() const { return view_->is_derived; }
bool Array::is_contiguous() const { return !view_->offsets && view_->layout.is_contiguous(); }
bool Array::may_repeat() const { return view_->offsets_may_repeat; }
bool Array::is_allocated() const { return view_->storage->is_allocated(); }

bool Array::is_traced() const { return view_->storage->is_traced() || (view_->offsets && view_->offsets->is_traced()); }

const Array& Array::evaluate() const {
  const Untaped only_stores;
  const EngineGuard guard(engine_of(*this));
  detail::evaluate(*view_->storage->node());
  return *this;
}

void Array::free() const {
  if (is_view()) return;
  const std::lock_guard held(engine_of(*this).lock());
  view_->storage->free();
}

Array Array::copy() const {
  if (is_taped(*this)) return record_as(untaped([&] { return copy(); }), *this);
  const EngineGuard guard(engine_of(*this));
  return array_of(cast_node(node_view(*this), dtype()));
}

Array Array::cast(DType dtype) const {
  if (dtype == this->dtype()) return *this;
  if (is_taped(*this)) {
    if (is_complex(dtype)) fail_derivative("an operation on complex numbers");
    const Array result = untaped([&] { return cast(dtype); });
    return is_float(dtype) ? record_as(result, *this) : result;
  }
  const EngineGuard guard(engine_of(*this));
  return array_of(node_view_as(*this, dtype).node);
}

void evaluate_all(std::span<const Array> arrays) {
  const Untaped only_stores;
  std::vector<Array> left(arrays.begin(), arrays.end());
  while (!left.empty()) {
    Engine& engine = engine_of(left.front());
    const EngineGuard guard(engine);
    std::vector<NodePtr> nodes;
    std::vector<Array> elsewhere;
    for (const Array& array : left) {
      if (&engine_of(array) == &engine) {
        nodes.push_back(array.impl().storage->node());
      } else {
        elsewhere.push_back(array);
      }
    }
    evaluate_together(nodes);
    left = std::move(elsewhere);
  }
}

}  // namespace curium
