#include "curium/arranging.hpp"
#include "curium/creation.hpp"
#include "curium/elementwise.hpp"
#include "curium/selection.hpp"
#include "curium/shaping.hpp"
#include "ops/io/archive_formats.hpp"
#include "ops/io/npy_header.hpp"
#include "ops/io/parsing.hpp"
#include "ops/linalg/matrices.hpp"
#include "ops/sparse/formats.hpp"
#include "ops/sparse/pattern.hpp"
#include "support/message.hpp"

namespace curium::detail {
namespace {

using sparse::Matrix;
using sparse::Shape;

std::string layout_of(const InputFile& file) {
  const ZipReader zip(file);
  const std::vector<std::string> names = zip.member_names();
  const auto found = std::ranges::find(names, "format.npy");
  if (found == names.end())
    throw FileError(R"(it has no "format", so scipy.sparse.save_npz did not write it; load it as named arrays)");
  return read_npy_text(*zip.open(found - names.begin()));
}

class ScipyArchive {
 public:
  ScipyArchive(const InputFile& file, Device device) : reader_(open_npz(file)), device_(device) {}

  Matrix read(const std::string& layout) const {
    const Array lengths = array("shape");
    if (lengths.shape() != Dims{2} || !is_integer(lengths.dtype())) throw FileError("its shape is not a matrix's");
    const std::vector both = lengths.to_vector<std::int64_t>();
    const Shape shape{both[0], both[1]};
    check_shape("its shape", shape);
    if (layout == "csr") return compressed(array("data"), shape);
    if (layout == "csc") return sparse::transpose(compressed(array("data"), {shape.columns, shape.rows}));
    if (layout == "coo") return coordinates(shape);
    if (layout == "dia") return diagonals(shape);
    if (layout == "bsr") return blocks(shape);
    fail<FileError>(R"(its format is "{}", not csr, csc, coo, dia or bsr)", excerpt(layout));
  }

 private:
  Array array(const std::string& name) const { return reader_->load(reader_->position_of(name), device_); }

  Array array(const std::string& name, std::size_t rank) const {
    Array found = array(name);
    if (found.rank() != rank) fail<FileError>(R"(its "{}" has shape {}, not {} axes)", name, found.shape(), rank);
    return found;
  }

  Matrix compressed(const Array& data, Shape shape) const { return {data, array("indices"), array("indptr"), shape}; }

  Matrix coordinates(Shape shape) const {
    const Array data = array("data", 1);
    if (std::ranges::count(reader_->names(), "coords") == 0) return triplets(array("row"), array("col"), data, shape);
    const Array both = array("coords", 2);
    return triplets(both[{0, all}], both[{1, all}], data, shape);
  }

  /// A row of `data` has a diagonal's element for each column, with padding where that lies outside.
  Matrix diagonals(Shape shape) const {
    const Array data = array("data", 2);
    const Array offsets = array("offsets", 1).cast(DType::Int64);
    if (rows_of(data) != offsets.size()) throw FileError("it has not one offset for each diagonal");
    const Array columns = broadcast_to(counting_to(columns_of(data), device_), data.shape());
    const Array rows = columns - as_column(offsets);
    const Array kept = nonzero((rows >= 0) & (rows < shape.rows) & (columns < shape.columns) & (data != 0));
    const auto taken = [&](const Array& all) { return gathered(flatten(all), kept); };
    return triplets(taken(rows), taken(columns), taken(data), shape);
  }

  Matrix blocks(Shape shape) const {
    const Array data = array("data", 3);
    const Array indices = array("indices", 1);
    const std::int64_t height = rows_of(data);
    const std::int64_t width = columns_of(data);
    if (height == 0 || width == 0 || shape.rows % height != 0 || shape.columns % width != 0)
      throw FileError("its blocks do not divide its shape");
    // This checks the arrays, but may put their entries in another order.
    const Shape grid{shape.rows / height, shape.columns / width};
    compressed(zeros({data.shape()[0]}, DType::SFloat, device_), grid);
    const Pattern pattern(grid, array("indptr"), indices, true);
    const auto spread = [&](const Array& corners, const Array& within) {
      return flatten(broadcast_to(as_column(as_column(corners)) + within, data.shape()));
    };
    return triplets(spread(pattern.entry_rows() * height, as_column(counting_to(height, device_))),
                    spread(pattern.indices() * width, counting_to(width, device_)), flatten(data), shape);
  }

  /// One value must not pass for all.
  static Matrix triplets(const Array& rows, const Array& columns, const Array& values, Shape shape) {
    if (values.size() != rows.size()) fail<FileError>("it has {} values for {} entries", values.size(), rows.size());
    return sparse::from_triplets(rows, columns, values, shape);
  }

  std::shared_ptr<const ArchiveReader> reader_;
  Device device_;
};

}  // namespace

sparse::Matrix read_scipy_npz(const InputFile& file, Device device) {
  const std::string layout = layout_of(file);
  return ScipyArchive(file, device).read(layout);
}

void write_scipy_npz(ReplacementFile& file, const sparse::Matrix& a, bool compress) {
  const std::string layout = format_npy_text("csr");
  const auto open_layout = [&]() -> ZipMember::Pieces {
    return [rest = std::as_bytes(std::span(layout))]() mutable { return std::exchange(rest, {}); };
  };
  const std::vector<ZipMember> members{npy_member("indices", a.indices()),
                                       npy_member("indptr", a.indptr()),
                                       {"format.npy", std::ssize(layout), open_layout},
                                       npy_member("shape", array({a.rows(), a.columns()}, a.device())),
                                       npy_member("data", a.data())};
  write_zip(file, members, compress);
}

}  // namespace curium::detail
