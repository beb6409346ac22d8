#include "ops/distributed/sharding.hpp"
#include "ops/io/elements.hpp"
#include "ops/io/file_call.hpp"
#include "ops/io/file_format.hpp"
#include "ops/io/npy_header.hpp"
#include "types/element_types.hpp"

namespace curium::distributed {

using namespace detail;

namespace {

/// So many runs of a file's bytes, with a gap after each.
class Runs final : public Input {
 public:
  Runs(InputFile file, std::int64_t count, std::int64_t run_bytes, std::int64_t gap_bytes)
      : file_(std::move(file)), remaining_(count * run_bytes), run_bytes_(run_bytes), gap_bytes_(gap_bytes) {}

  std::int64_t remaining() const override { return remaining_; }

  void read(std::span<std::byte> destination) override {
    while (!destination.empty()) {
      const std::int64_t count = std::min(std::ssize(destination), ((remaining_ - 1) % run_bytes_) + 1);
      file_.read(destination.first(count));
      destination = destination.subspan(count);
      remaining_ -= count;
      if (remaining_ % run_bytes_ == 0) file_.skip(gap_bytes_);
    }
  }

 private:
  InputFile file_;
  std::int64_t remaining_;
  std::int64_t run_bytes_;
  std::int64_t gap_bytes_;
};

Sharded read_own_rows(const World& world, const std::filesystem::path& path, Device device) {
  InputFile file(path);
  if (const FileFormat format = format_of(file, path); format != FileFormat::Npy)
    fail<FileError>("it is a {} file, and only .npy can be read by rows", extension_of(format));
  ArrayHeader header = read_npy_header(file);
  if (header.shape.empty()) throw FileError("its array has no axes, and so no rows");
  const Partition partition(world, header.shape[0]);
  const std::int64_t count = partition.count(world.rank());
  // In column-major order, a rank has a run of each column.
  const std::int64_t row_elements = product(header.shape) / partition.rows();
  const std::int64_t unit = bytes_of(header.is_column_major ? 1 : row_elements, header.dtype);
  file.skip(partition.start(world.rank()) * unit);
  Runs own(file, header.is_column_major ? row_elements : 1, count * unit, (partition.rows() - count) * unit);
  header.shape[0] = count;
  return {partition, read_elements(own, header, device)};
}

}  // namespace

Sharded load(const World& world, const std::filesystem::path& path, Device device) {
  return Collective::run(world, "load", [&](Collective& call) {
    Sharded result = loading(path, [&] { return read_own_rows(world, path, device); });
    call.describe(result.local(), result.shape());
    call.agree(device);
    return result;
  });
}

}  // namespace curium::distributed
