#include "call.hpp"

#include <algorithm>
#include <array>
#include <span>
#include <utility>

#include "dlpack_layout.hpp"

namespace curium::calls {
namespace {

/// What a result's memory is filled with beforehand.
constexpr char unset = 0x5A;

constexpr std::array<std::int64_t, CURIUM_DCOMPLEX + 1> element_bytes{1, 1, 2, 4, 8, 1, 2, 4, 8, 2, 2, 4, 8, 8, 16};

void delete_tensor(void* tensor, std::int64_t deleter_offset) {
  using capi::dlpack::Unversioned;
  using capi::dlpack::Versioned;
  const auto call_deleter = [](auto* managed) { managed->deleter(managed); };
  if (deleter_offset == offsetof(Versioned, deleter)) return call_deleter(static_cast<Versioned*>(tensor));
  call_deleter(static_cast<Unversioned*>(tensor));
}

}  // namespace

void Call::Memory::each_handle(const auto& visit) const {
  constexpr curium_handle unset_handle = 0x0101'0101'0101'0101 * unset;
  if (role != Role::HandleResult) return;
  const std::span handles(reinterpret_cast<const curium_handle*>(bytes.data()), bytes.size() / sizeof(curium_handle));
  for (const curium_handle handle : handles) {
    if (handle != 0 && handle != unset_handle) visit(handle);
  }
}

Call::Call(const Sample& sample, Objects& objects) : sample_(sample) {
  for (const Argument& argument : sample.arguments) words_.push_back(word_of(argument, objects));
  for (const Object bystander : sample.bystanders) objects[bystander];
}

Call::~Call() {
  curium_string_free(message_);
  for (const Memory& memory : memory_) {
    if (has_succeeded_) memory.each_handle([](curium_handle handle) { curium_release(handle, nullptr); });
    if (has_succeeded_ && memory.role == Role::StringResult) curium_string_free(memory.as<char*>());
    if (has_succeeded_ && memory.role == Role::TensorResult) delete_tensor(memory.as<char*>(), memory.deleter_offset);
  }
}

std::int64_t Call::word_of(const Argument& argument, Objects& objects) {
  if (argument.role == Role::Device) return objects.device();
  if (argument.role == Role::Count) return last_count_ + argument.word;
  if (argument.role == Role::Handle) return static_cast<std::int64_t>(objects[static_cast<Object>(argument.word)]);
  if (!argument.is_pointer()) return argument.word;

  std::vector<char> bytes(argument.word, argument.is_result() ? unset : 1);
  if (argument.role == Role::Text || argument.role == Role::Name)
    bytes.assign(argument.text.c_str(), argument.text.c_str() + argument.text.size() + 1);
  for (const Argument& part : argument.parts) append(bytes, part, objects);
  if (argument.role == Role::List || argument.role == Role::Shape) last_count_ = std::ssize(argument.parts);
  if (argument.role == Role::Bytes || argument.role == Role::Buffer) last_count_ = argument.word;
  if (argument.role == Role::HandleResult) last_count_ = 1;
  memory_.push_back({argument.role, argument.is_result(), argument.least, bytes});
  return reinterpret_cast<std::int64_t>(memory_.back().bytes.data());
}

void Call::append(std::vector<char>& bytes, const Argument& argument, Objects& objects) {
  if (argument.role == Role::Fields || argument.role == Role::Value) {
    for (const Argument& part : argument.parts) append(bytes, part, objects);
    return;
  }
  const std::int64_t word = word_of(argument, objects);
  std::copy_n(reinterpret_cast<const char*>(&word), argument.width, std::back_inserter(bytes));
}

curium_status Call::run(curium_call circumstances) {
  const curium_status status = sample_.invoke(words_.data(), &circumstances);
  curium_string_free(std::exchange(message_, circumstances.message));
  has_succeeded_ = status == CURIUM_OK || status == CURIUM_OK_RECORDED;
  return status;
}

bool Call::has_set_a_result() const {
  return std::ranges::any_of(memory_, [](const Memory& memory) {
    return memory.is_result && std::ranges::count(memory.bytes, unset) != std::ssize(memory.bytes);
  });
}

std::vector<curium_handle> Call::handles() const {
  std::vector<curium_handle> found;
  for (const Memory& memory : memory_) memory.each_handle([&](curium_handle handle) { found.push_back(handle); });
  return found;
}

std::vector<curium_handle> Call::take_handles() {
  std::vector<curium_handle> found = handles();
  for (Memory& memory : memory_) {
    if (memory.role == Role::HandleResult) std::ranges::fill(memory.bytes, 0);
  }
  return found;
}

std::string Call::plain_results() const {
  std::string all;
  for (const Memory& memory : memory_) {
    if (memory.role == Role::Result || memory.role == Role::Buffer)
      all.append(memory.bytes.data(), memory.bytes.size());
    if (memory.role == Role::StringResult) all += memory.as<char*>() != nullptr ? memory.as<char*>() : "(null)";
  }
  return all;
}

std::string contents_of(curium_handle handle) {
  curium_array_info info{};
  if (curium_array_describe(handle, &info, nullptr) != CURIUM_OK) return {};
  std::string text = std::to_string(info.dtype) + ':' + std::to_string(info.flags);
  std::int64_t bytes = element_bytes.at(info.dtype);
  for (int axis = 0; axis < info.rank; ++axis) {
    text += ',' + std::to_string(info.shape[axis]);
    bytes *= info.shape[axis];
  }
  std::string elements(bytes, '\0');
  const curium_status status = curium_array_read(handle, elements.data(), bytes, nullptr);
  return text + " status " + std::to_string(status) + ' ' + elements;
}

std::int64_t live_bytes() {
  std::int64_t bytes = -1;
  curium_counter(CURIUM_COUNTER_LIVE_BYTES, &bytes, nullptr);
  return bytes;
}

}  // namespace curium::calls
