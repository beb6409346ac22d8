// The files of sparse matrices. A failure gives the cause alone.
#pragma once

#include "curium/sparse.hpp"
#include "support/file.hpp"

namespace curium::detail {

sparse::Matrix read_matrix_market(InputFile& file, Device device);
void write_matrix_market(ReplacementFile& file, const sparse::Matrix& a);

sparse::Matrix read_scipy_npz(const InputFile& file, Device device);
void write_scipy_npz(ReplacementFile& file, const sparse::Matrix& a, bool compress);

}  // namespace curium::detail
