#include "curium/scope.hpp"

#include <atomic>
#include <mutex>

#include "array/view.hpp"
#include "runtime/engine.hpp"
#include "support/weak_list.hpp"

namespace curium {

using detail::Storage;

struct Scope::Members {
  static inline std::atomic<std::uint64_t> made = 0;

  void add(const std::shared_ptr<Storage>& storage) {
    const std::lock_guard held(mutex);
    storages.add(storage);
    storage->scope = number;
  }

  const std::uint64_t number = ++made;
  std::mutex mutex;
  detail::WeakList<Storage> storages;  ///< and former members, which carry another number
};

Scope::Scope() : members_(std::make_shared<Members>()) {}

void Scope::add(const Array& array) const {
  if (!array.is_view()) members_->add(array.impl().storage);
}

void Scope::spare(const Array& array, const Scope* outer) const {
  const std::shared_ptr<Storage>& storage = array.impl().storage;
  if (storage->scope != members_->number) return;
  storage->scope = 0;
  if (outer != nullptr) outer->members_->add(storage);
}

void Scope::free() const {
  const std::lock_guard held(members_->mutex);
  members_->storages.each([&](Storage& storage) {
    if (storage.scope != members_->number || storage.kept) return;
    const std::lock_guard graph(storage.engine().lock());
    storage.free();
    storage.scope = 0;
  });
}

void keep(const Array& array) { array.impl().storage->kept = true; }

}  // namespace curium
