#include "array/view.hpp"
#include "curium/error.hpp"
#include "ops/linalg/matrices.hpp"
#include "ops/sparse/pattern.hpp"
#include "support/message.hpp"

namespace curium::sparse {

using namespace detail;

Matrix::Matrix(std::shared_ptr<const Pattern> pattern, const Array& values)
    : pattern_(std::move(pattern)), values_(values.cast(lapack_type(values))) {}

std::int64_t Matrix::rows() const { return pattern_->shape().rows; }
std::int64_t Matrix::columns() const { return pattern_->shape().columns; }
DType Matrix::index_type() const { return pattern_->indices().dtype(); }

Array Matrix::data() const { return with_layout(values_, values_.impl().layout); }
Array Matrix::indices() const { return read_only(pattern_->indices()); }
Array Matrix::indptr() const { return read_only(pattern_->offsets()); }
Array Matrix::row_indices() const { return pattern_->entry_rows(); }

Matrix Matrix::with_data(const Array& data) const {
  check_same_device("with_data", values_, data);
  if (data.shape() != values_.shape())
    fail<ShapeError>("with_data: the values have shape {}, but the matrix has {} entries", data.shape(), nnz());
  return {pattern_, data.copy()};
}

Matrix Matrix::with_index_type(DType index_type) const {
  if (index_type != DType::Int32 && index_type != DType::Int64)
    fail<TypeError>("a sparse matrix's indices are Int32 or Int64, not {}", index_type);
  if (index_type == this->index_type()) return *this;
  const NewPattern finding("with_index_type", device());
  const auto pattern = std::make_shared<Pattern>(pattern_->shape(), pattern_->offsets(), pattern_->indices(),
                                                 index_type == DType::Int64);
  if (pattern->indices().dtype() != index_type)
    fail<RangeError>("Int32 cannot index a matrix of shape {} with {} entries", dims_of(*this), nnz());
  return {pattern, values_.copy()};
}

Matrix Matrix::to(Device device) const {
  if (device == this->device()) return *this;
  refuse_in_trace("a copy between devices", "move the matrix before the call");
  before_blocking();
  return {std::make_shared<Pattern>(pattern_->shape(), pattern_->offsets().to(device), pattern_->indices().to(device),
                                    pattern_->is_wide()),
          values_.to(device)};
}

}  // namespace curium::sparse
