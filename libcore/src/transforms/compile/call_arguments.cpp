#include "transforms/compile/call_arguments.hpp"

#include <algorithm>
#include <unordered_map>

namespace curium::detail {

CallArguments::CallArguments(std::span<const Array> arrays) : arrays_(arrays) {
  constexpr std::size_t most_searched = 16;
  std::unordered_map<const Storage*, std::size_t> later;
  const auto add = [&](Storage& storage, Span span) {
    const auto first = std::span(memories_).first(std::min(memories_.size(), most_searched));
    std::size_t index = std::ranges::find(first, &storage, &Memory::storage) - first.begin();
    if (index == most_searched) index = later.try_emplace(&storage, memories_.size()).first->second;
    if (index == memories_.size()) memories_.push_back({&storage, {0, 0}});
    if (span.begin == span.end) return index;

    span.begin -= span.begin % std::int64_t{16 / bytes_of(1, storage.dtype())};
    Span& known = memories_[index].span;
    known = known.begin == known.end ? span : Span{std::min(known.begin, span.begin), std::max(known.end, span.end)};
    return index;
  };

  for (const Array& array : arrays) {
    const View& view = array.impl();
    const Span span = view.layout.size() > 0 ? view.layout.span() : Span{0, 0};
    if (view.offsets) {
      places_.push_back({add(*view.storage, {0, view.storage->size()}), add(*view.offsets, span)});
    } else {
      places_.push_back({add(*view.storage, span), std::nullopt});
    }
  }
}

std::int64_t CallArguments::offset_in_memory(std::size_t argument) const {
  const Layout& layout = arrays_[argument].impl().layout;
  const auto& [elements, offsets] = places_[argument];
  return layout.size() > 0 ? layout.offset - memories_[offsets.value_or(elements)].span.begin : 0;
}

RecycledVector<std::int64_t> CallArguments::signature() const {
  constexpr std::size_t usual_words = 16;
  RecycledVector<std::int64_t> words;
  words.reserve(usual_words * arrays_.size());
  const auto add = [&](auto... fields) { (words.push_back(static_cast<std::int64_t>(fields)), ...); };
  for (std::size_t index = 0; index < arrays_.size(); ++index) {
    const View& view = arrays_[index].impl();
    add(view.layout.rank(), offset_in_memory(index), places_[index].elements, places_[index].offsets.value_or(SIZE_MAX),
        view.is_read_only, view.offsets_may_repeat);
    for (std::size_t axis = 0; axis < view.layout.rank(); ++axis)
      add(view.layout.shape[axis], view.layout.strides[axis]);
  }
  for (const auto& [storage, span] : memories_)
    add(storage->dtype(), span.end - span.begin,
        storage->own_node() != nullptr && storage->own_node()->buffer.is_foreign());
  return words;
}

Array CallArguments::view_in(std::size_t argument, std::span<const std::shared_ptr<Storage>> storages) const {
  auto view = std::make_shared<View>(arrays_[argument].impl());
  const auto& [elements, offsets] = places_[argument];
  view->storage = storages[elements];
  if (offsets) view->offsets = storages[*offsets];
  view->layout.offset = offset_in_memory(argument);
  view->is_derived = false;
  return Array(std::move(view));
}

}  // namespace curium::detail
