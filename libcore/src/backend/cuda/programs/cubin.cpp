#include "backend/cuda/programs/cubin.hpp"

#include <elf.h>

#include <algorithm>
#include <cstdint>
#include <cstring>

#include "curium/error.hpp"

namespace curium::detail::cuda {
namespace {

bool holds(std::string_view bytes, std::uint64_t offset, std::uint64_t size) {
  return offset <= bytes.size() && size <= bytes.size() - offset;
}

std::string_view part_of(std::string_view bytes, std::uint64_t offset, std::uint64_t size) {
  if (!holds(bytes, offset, size)) throw FileError("cannot list the kernels of a cubin: it is damaged");
  return bytes.substr(offset, size);
}

template <class T>
T read_at(std::string_view bytes, std::uint64_t offset) {
  T value{};
  const std::string_view part = part_of(bytes, offset, sizeof value);
  std::memcpy(&value, part.data(), part.size());
  return value;
}

std::string name_at(std::string_view names, std::uint64_t offset) {
  return std::string(part_of(names, offset, names.find('\0', offset) - offset));
}

/// From a kernel's section ".nv.info.SYMBOL", which is a list of attributes.
std::vector<std::size_t> parameter_sizes_in(std::string_view info) {
  struct Attribute {
    std::uint8_t format;
    std::uint8_t name;
    std::uint16_t value;  ///< in one format, the size of what follows
  };
  struct ParameterInfo {
    std::uint32_t index;
    std::uint16_t ordinal;
    std::uint16_t offset;
    std::uint32_t packed;
  };
  constexpr std::uint8_t has_payload = 4;
  constexpr std::uint8_t of_parameter = 0x17;
  constexpr std::uint8_t of_parameter_past_4_kb = 0x45;

  std::vector<std::size_t> sizes;
  for (std::size_t at = 0; at < info.size();) {
    const auto [format, name, value] = read_at<Attribute>(info, at);
    at += sizeof(Attribute);
    if (format != has_payload) continue;
    if (name == of_parameter || name == of_parameter_past_4_kb) {
      const auto parameter = read_at<ParameterInfo>(info, at);
      sizes.resize(std::max(sizes.size(), parameter.ordinal + std::size_t{1}));
      sizes[parameter.ordinal] = name == of_parameter ? parameter.packed >> 18 : parameter.packed & 0xFFFF;
    }
    at += value;
  }
  return sizes;
}

}  // namespace

bool is_whole(std::string_view cubin) {
  if (!holds(cubin, 0, sizeof(Elf64_Ehdr))) return false;
  const auto header = read_at<Elf64_Ehdr>(cubin, 0);
  return holds(cubin, header.e_shoff, header.e_shnum * sizeof(Elf64_Shdr)) &&
         holds(cubin, header.e_phoff, header.e_phnum * sizeof(Elf64_Phdr));
}

std::map<std::string, std::vector<std::size_t>> kernels_in(std::string_view cubin) {
  constexpr unsigned char is_entry = 0x10;
  const auto header = read_at<Elf64_Ehdr>(cubin, 0);
  const auto section = [&](std::size_t index) {
    return read_at<Elf64_Shdr>(cubin, header.e_shoff + (index * sizeof(Elf64_Shdr)));
  };
  const auto contents = [&](const Elf64_Shdr& of) { return part_of(cubin, of.sh_offset, of.sh_size); };
  std::map<std::string, Elf64_Shdr> sections;
  for (std::size_t index = 0; index < header.e_shnum; ++index)
    sections[name_at(contents(section(header.e_shstrndx)), section(index).sh_name)] = section(index);

  // A section that is missing reads as empty.
  std::map<std::string, std::vector<std::size_t>> kernels;
  const std::string_view symbols = contents(sections[".symtab"]);
  for (std::size_t at = 0; at < symbols.size(); at += sizeof(Elf64_Sym)) {
    const auto symbol = read_at<Elf64_Sym>(symbols, at);
    if (ELF64_ST_TYPE(symbol.st_info) != STT_FUNC || (symbol.st_other & is_entry) == 0) continue;
    const std::string name = name_at(contents(sections[".strtab"]), symbol.st_name);
    kernels[name] = parameter_sizes_in(contents(sections[".nv.info." + name]));
  }
  return kernels;
}

}  // namespace curium::detail::cuda
