// Loads its input as a .safetensors or .npz file. That must give a FileError in plain text, or arrays that the file's
// size accounts for. A header that is accepted must read back as the same once it is written again.

#include <string>
#include <string_view>

#include "curium/archive.hpp"
#include "fuzzed_file.hpp"
#include "ops/io/parsing.hpp"
#include "ops/io/safetensors_header.hpp"

namespace {

using namespace curium;
using namespace curium::fuzzing;

template <class Body>
void may_refuse(Body body) {
  try {
    body();
  } catch (const FileError& error) {
    require(is_plain(error, 0xff));
  }
}

void load_each(std::string_view bytes) {
  const std::string path = file_of(bytes);
  const Archive archive(path);
  std::size_t total = 0;
  for (const std::string& name : archive.names()) {
    may_refuse([&] {
      const Array array = archive.load(name, Device::cpu()).evaluate();
      total += array.size() * size_of(array.dtype());
    });
  }
  require(total <= bytes.size() * (file_format(path) == FileFormat::Npz ? 1032 : 1));
}

std::string rewritten_header(std::string_view bytes) {
  detail::InputFile file(file_of(bytes));
  return detail::format_safetensors_header(detail::read_safetensors_header(file));
}

void check_header(std::string_view bytes) {
  const std::string header = rewritten_header(bytes);
  try {
    require(rewritten_header(header) == header);
  } catch (const FileError&) {
    require(false);
  }
}

/// A zip archive of one stored member. Its checksum is wrong, which shows only once the last byte has been read.
std::string zip_of(std::string_view member) {
  using detail::little_endian;
  const std::string sizes = little_endian(member.size(), 4) + little_endian(member.size(), 4) + little_endian(5, 4);
  const std::string body = "PK\3\4" + std::string(14, '\0') + sizes + "a.npy" + std::string(member);
  const std::string directory = "PK\1\2" + std::string(16, '\0') + sizes + std::string(14, '\0') + "a.npy";
  return body + directory + "PK\5\6" + little_endian(0x0001'0001'0000'0000, 8) + little_endian(directory.size(), 4) +
         little_endian(body.size(), 6);
}

}  // namespace

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const std::string_view bytes(reinterpret_cast<const char*>(data), size);
  may_refuse([&] { load_each(bytes); });

  // Again with the first line as a header of the right length, which a change to its text would seldom keep.
  const std::string framed = detail::little_endian(std::min(bytes.find('\n'), size), 8) + std::string(bytes);
  may_refuse([&] { load_each(framed); });
  may_refuse([&] { check_header(framed); });

  // And as a member, and as bytes to flip in a whole archive, since chance would not make one.
  std::string zip = zip_of(bytes);
  may_refuse([&] { load_each(zip); });
  for (std::size_t at = 0; at + 1 < std::min<std::size_t>(size, 8); at += 2)
    zip[zip.size() - 1 - (data[at] % zip.size())] ^= static_cast<char>(data[at + 1]);
  may_refuse([&] { load_each(zip); });
  return 0;
}
