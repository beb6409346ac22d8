// Files of named arrays.

#include "curium/archive.hpp"
#include "guard.hpp"

using namespace curium;
using namespace curium::capi;

namespace {

/// An archive, and the memory that a curium_archive_info points into.
struct HeldArchive {
  explicit HeldArchive(const char* path) : archive(path) {
    for (const std::string& name : archive.names()) names.push_back(name.c_str());
    for (const auto& [key, value] : archive.metadata()) metadata.push_back({key.c_str(), value.c_str()});
  }

  Archive archive;
  std::vector<const char*> names;
  std::vector<curium_metadata_entry> metadata;
};

std::shared_ptr<HeldArchive> archive_at(curium_handle handle) {
  return object_at<std::shared_ptr<HeldArchive>>(handle, "an archive");
}

}  // namespace

curium_status curium_file_format(const char* path, int32_t* format, curium_call* call) {
  return give(format, call, [&] { return static_cast<std::int32_t>(file_format(&pointee(path, "path"))); });
}

curium_status curium_archive_open(const char* path, curium_archive* result, curium_call* call) {
  return give_handle(result, call, [&] { return std::make_shared<HeldArchive>(&pointee(path, "path")); });
}

curium_status curium_archive_describe(curium_archive archive, curium_archive_info* info, curium_call* call) {
  return give(info, call, [&]() -> curium_archive_info {
    const std::shared_ptr held = archive_at(archive);
    return {std::ssize(held->names), held->names.data(), std::ssize(held->metadata), held->metadata.data()};
  });
}

curium_status curium_archive_check(curium_archive archive, const char* name, curium_call* call) {
  return guard(call, [&] { archive_at(archive)->archive.check(&pointee(name, "name")); });
}

curium_status curium_archive_load(curium_archive archive, const char* name, curium_device device, curium_array* result,
                                  curium_call* call) {
  return give_handle(result, call,
                     [&] { return archive_at(archive)->archive.load(&pointee(name, "name"), device_from(device)); });
}

curium_status curium_archive_save(const char* path, const curium_named_array* arrays, int32_t count,
                                  const curium_metadata_entry* metadata, int32_t metadata_count, int32_t flags,
                                  curium_call* call) {
  return guard(call, [&] {
    if ((flags & ~CURIUM_SAVE_COMPRESSED) != 0) reject_value(flags, "set of flags");
    NamedArrays named;
    for (const auto& [name, array] : span_of(arrays, count, "arrays"))
      named.emplace_back(&pointee(name, "a name"), array_at(array));
    SaveOptions options{.compress = flags != 0};
    for (const auto& [key, value] : span_of(metadata, metadata_count, "metadata")) {
      if (!options.metadata.emplace(&pointee(key, "a key"), &pointee(value, "a value")).second)
        throw ArgumentError("save: the metadata has the key \"" + std::string(key) + "\" twice");
    }
    save(named, &pointee(path, "path"), options);
  });
}
