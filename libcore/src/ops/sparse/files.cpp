#include <strings.h>

#include "ops/io/file_call.hpp"
#include "ops/io/file_format.hpp"
#include "ops/sparse/formats.hpp"

namespace curium::sparse {

using namespace detail;

Matrix load(const std::filesystem::path& path, Device device) {
  return loading(path, [&] {
    const CooperationGuard waiting_here({.garbage = caller().garbage});  // a Retry would read the file again
    InputFile file(path);
    InputFile start = file;
    const bool is_zip = read_header_text(start, std::min<std::int64_t>(file.remaining(), 2)) == "PK";
    try {
      return is_zip ? read_scipy_npz(file, device) : read_matrix_market(file, device);
    } catch (const Error& error) {
      const ErrorKind kind = error.kind();
      const bool is_of_contents = kind == ErrorKind::Argument || kind == ErrorKind::Shape || kind == ErrorKind::Index ||
                                  kind == ErrorKind::Range || kind == ErrorKind::Type;
      if (!is_of_contents) throw;
      throw FileError(error.what());
    }
  });
}

void save(const Matrix& a, const std::filesystem::path& path, bool compress) {
  const bool is_npz = format_named_by(path) == FileFormat::Npz;
  if (!is_npz && strcasecmp(path.extension().c_str(), ".mtx") != 0)
    fail<ArgumentError>(R"(save: a sparse matrix needs a path that ends in .mtx or .npz, not "{}")", path.string());
  if (compress && !is_npz) throw ArgumentError("save: only .npz can be compressed");
  saving(path, [&] {
    a.data().evaluate();
    const CooperationGuard waiting_here({.garbage = caller().garbage});
    ReplacementFile file(path);
    if (is_npz) {
      write_scipy_npz(file, a, compress);
    } else {
      write_matrix_market(file, a);
    }
    file.commit();
  });
}

}  // namespace curium::sparse
