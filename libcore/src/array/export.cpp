#include "array/loan.hpp"
#include "curium/error.hpp"
#include "curium/sharing.hpp"
#include "graph/entry.hpp"
#include "support/message.hpp"

namespace curium {

using namespace detail;

void* export_data(const Array& array) {
  if (!array.is_contiguous()) {
    fail<ArgumentError>("cannot take the address of a view of shape {} that is not contiguous; copy it first",
                        array.shape());
  }
  if (array.size() == 0) return nullptr;
  const Entry entry(engine_of(array));
  // All of the storage is exported, so none of it may keep a reader.
  Storage& storage = *array.view().storage;
  open_for_writing(Array(std::make_shared<View>(View{array.view().storage, Layout::contiguous({storage.size()})})));
  std::byte* const data = Loan(array, Loan::Access::ReadAndWrite).data();
  storage.node()->block.mark_exported();
  return data;
}

void* detail::export_data_as(const Array& array, DType dtype) {
  if (array.dtype() != dtype) fail<TypeError>("cannot take the address of {} elements as {}", array.dtype(), dtype);
  return export_data(array);
}

}  // namespace curium
