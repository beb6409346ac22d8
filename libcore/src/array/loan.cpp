#include "array/loan.hpp"

#include <utility>

#include "graph/build.hpp"
#include "graph/evaluate.hpp"
#include "runtime/caller.hpp"

namespace curium::detail {

Loan::Loan(Array array, Access access, std::size_t alignment) : array_(std::move(array)), access_(access) {
  if (array_.size() == 0) return;
  if (access == Access::ReadAndWrite) open_for_writing(array_);
  if (needs_copy(array_, alignment)) {
    copy_ = stored_copy(window_of(array_));
  } else {
    evaluate(*array_.view().storage->node());
  }
}

bool Loan::needs_copy(const Array& array, std::size_t alignment) {
  return !array.is_contiguous() || bytes_of(array.view().layout.offset, array.dtype()) % alignment != 0;
}

std::byte* Loan::data() const {
  if (array_.size() == 0) return nullptr;
  if (copy_) return copy_->block.data();
  // Looked up only now, because a later loan of the same storage may have moved it.
  const Block& block = array_.view().storage->node()->block;
  return (access_ == Access::Read ? block.data() : block.data_to_write()) +
         bytes_of(array_.view().layout.offset, array_.dtype());
}

void Loan::give_back() const {
  if (!copy_ || access_ == Access::Read) return;
  const PastRetrying launched;
  write(array_, cast_node(whole(copy_), array_.dtype()));
}

}  // namespace curium::detail
