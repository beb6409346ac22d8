#include "array/trace_state.hpp"

#include <algorithm>

#include "curium/origin.hpp"
#include "graph/build.hpp"
#include "graph/plan.hpp"
#include "runtime/engine.hpp"
#include "support/digest.hpp"
#include "support/room.hpp"

namespace curium::detail {

void TraceState::end() {
  close();
  if (engine() == nullptr || storages_.empty()) return;
  engine()->lock().without_waiting(
      [storages = std::move(storages_), stand_ins = std::move(stand_ins_), commands = std::move(list.commands)] {
        for (const std::shared_ptr<Storage>& storage : storages) storage->node_ = nullptr;
      });
  storages_.clear();
  stand_ins_.clear();
}

void TraceState::adopt(const std::shared_ptr<Storage>& storage) {
  use(storage->engine());
  storages_.push_back(storage);
  owned_.insert(storage.get());
  storage->is_traced_ = true;
  storage->origin_ = OriginGuard::use_current();
}

std::shared_ptr<Storage> TraceState::add_argument(Storage& real, std::int64_t size) {
  Engine& engine = real.engine();
  use(engine);
  const int buffer = add_buffer({VirtualBuffer::Role::External, bytes_of(size, real.dtype())});
  const bool is_foreign = real.own_node() != nullptr && real.own_node()->buffer.is_foreign();
  const NodePtr placeholder =
      stored_node(engine, real.dtype(), {size}, size > 0 ? Buffer::standing_for(engine, buffer, is_foreign) : Buffer());
  std::shared_ptr<Storage> storage = Storage::holding(placeholder);
  make_room_for_one(slots);
  make_room_for_one(stand_ins_);
  slot_numbers_[storage.get()] = slots.size();
  slots.push_back({nullptr, buffer, is_foreign});
  stand_ins_.push_back({real.shared_from_this(), storage, placeholder});
  return storage;
}

Storage& TraceState::stand_in_for(Storage& real) {
  if (const auto slot = slot_of(real)) return *stand_ins_[*slot].storage;
  note(digest_of(&real));
  std::size_t slot =
      std::ranges::find(stand_ins_, &real, [](const StandIn& each) { return each.real.get(); }) - stand_ins_.begin();
  const bool is_part = slot < slots.size() && stand_ins_[slot].storage->size() < real.size();
  if (is_part || slot == slots.size()) {
    make_room_for_one(overlaps);
    add_argument(real, real.size());
    if (is_part) overlaps.emplace_back(slot, slots.size() - 1);
    slot = slots.size() - 1;
  }
  slot_numbers_[&real] = slot;
  slots[slot].captured = real.shared_from_this();
  return *stand_ins_[slot].storage;
}

std::optional<std::size_t> TraceState::slot_of(const Storage& storage) const {
  const auto found = slot_numbers_.find(&storage);
  return found != slot_numbers_.end() ? std::optional(found->second) : std::nullopt;
}

void TraceState::note_use(const Storage& storage, Use use) {
  const auto slot = slot_of(storage.current());
  if (slot && slots[*slot].first_use == Use::None) slots[*slot].first_use = use;
}

Array TraceState::add_parameter(Engine& engine, DType dtype) {
  const int buffer = add_buffer({VirtualBuffer::Role::Parameter, sizeof(Element)});
  note(digest_of(buffer, dtype));
  Array number = read_only(array_of(stored_node(engine, dtype, {}, Buffer::standing_for(engine, buffer))));
  parameters.push_back({buffer});
  return number;
}

std::optional<std::size_t> TraceState::parameter_of(const Array& number) const {
  const Node& node = *number.impl().storage->node();
  const auto found = std::ranges::find(parameters, number_of(node.buffer.start()), &Parameter::buffer);
  return node.is_stored() && found != parameters.end() ? std::optional(found - parameters.begin()) : std::nullopt;
}

TraceState::Parameter& TraceState::parameter_for(const std::shared_ptr<RandomSource>& source) {
  if (const auto found = std::ranges::find(parameters, source, &Parameter::source); found != parameters.end())
    return *found;
  note(digest_of(source.get()));
  return parameters.emplace_back(add_buffer({VirtualBuffer::Role::Parameter, sizeof(Element)}), source);
}

void TraceState::write_back() {
  for (const StandIn& each : stand_ins_) {
    const NodePtr& node = each.storage->node_;
    if (node != each.placeholder && node->size() > 0)
      Plan(whole(node)).write(each.placeholder->buffer.start(), Layout::contiguous(node->shape));
  }
}

}  // namespace curium::detail
