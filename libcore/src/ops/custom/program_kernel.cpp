// A call of a user's kernel: its arrays are lent to it, through the write barrier.
#include <algorithm>
#include <array>
#include <memory_resource>
#include <vector>

#include "array/writing.hpp"
#include "curium/creation.hpp"
#include "curium/error.hpp"
#include "curium/program.hpp"
#include "curium/reductions.hpp"
#include "curium/sharing.hpp"
#include "device/programs.hpp"
#include "graph/engine_guard.hpp"
#include "ops/custom/arguments.hpp"
#include "ops/custom/borrowed_buffer.hpp"
#include "ops/custom/geometry.hpp"
#include "support/digest.hpp"
#include "support/message.hpp"

namespace curium {

using namespace detail;

namespace {

/// An array that one argument or several name, and that is lent once, so that a kernel can work in place on a copy.
struct KernelArray {
  explicit KernelArray(const ArrayArgument& first) : array(first.array), position(first.position) {}

  const Array* array;
  std::size_t position;  ///< of the first argument that names it
  bool is_written = false;
  std::size_t alignment = 1;
  std::optional<Array> staged;
  std::optional<BorrowedBuffer> borrowed;

  bool is(const Array& other) const {
    if (array == &other) return true;
    const View& own = array->impl();
    return own.storage == other.impl().storage && own.offsets == other.impl().offsets &&
           own.layout == other.impl().layout;
  }
};

KernelArray& find_or_add(std::pmr::vector<KernelArray>& distinct, const ArrayArgument& argument) {
  const auto found = std::ranges::find_if(distinct, [&](const KernelArray& each) { return each.is(*argument.array); });
  return found != distinct.end() ? *found : distinct.emplace_back(argument);
}

std::pmr::vector<KernelArray> distinct_arrays(const Function& function, const std::pmr::vector<ArrayArgument>& arrays) {
  std::pmr::vector<KernelArray> distinct(arrays.get_allocator());
  distinct.reserve(arrays.size());
  for (const ArrayArgument& argument : arrays) {
    KernelArray& each = find_or_add(distinct, argument);
    const Parameter& parameter = function.parameters[argument.position];
    each.is_written |= parameter.may_write();
    each.alignment = std::max(each.alignment, parameter.alignment);
  }
  return distinct;
}

/// For views of one storage whose spans overlap, it marks the elements of one and looks at those of the other.
bool share_elements(const Array& a, const Array& b) {
  if (a.size() == 0 || b.size() == 0) return false;
  if (!a.impl().offsets && !b.impl().offsets) {
    const Span first = a.impl().layout.span();
    const Span second = b.impl().layout.span();
    if (first.end <= second.begin || second.end <= first.begin) return false;
  }
  const Array marks = zeros({a.impl().storage->size()}, DType::Bit, a.device());
  const auto marks_of = [&](const Array& array) {
    auto view = std::make_shared<View>(array.impl());
    view->storage = marks.impl().storage;
    view->is_read_only = false;
    return Array(std::move(view));
  };
  marks_of(a).assign(1);
  return any_of(marks_of(b)).item<int>() != 0;
}

/// Copying one output back would undo what the kernel wrote to the other.
void check_outputs_are_apart(const Function& function, std::span<const KernelArray> distinct) {
  const auto is_copied = [&](const KernelArray& each) {
    return function.is_staged || BorrowedBuffer::needs_copy(*each.array, each.alignment);
  };
  for (const KernelArray& a : distinct) {
    for (const KernelArray& b : distinct.subspan(&a + 1 - distinct.data())) {
      if (!a.is_written || !b.is_written || a.array->impl().storage != b.array->impl().storage) continue;
      if (!(is_copied(a) || is_copied(b)) || !share_elements(*a.array, *b.array)) continue;
      fail<ArgumentError>(
          "{}: arguments {} and {} share elements, and the kernel may write to both through copies; "
          "make one a pointer to const, or pass a copy of it",
          signature_of(function), a.position + 1, b.position + 1);
    }
  }
}

void stage(KernelArray& distinct) {
  const Array& array = *distinct.array;
  if (engine_of(array).capabilities.has_host_memory) return;
  if (distinct.is_written) {
    const EngineGuard guard(engine_of(array));
    open_for_writing(array);
  }
  distinct.staged = array.to(Device::cpu());
}

void borrow_all(std::span<KernelArray> distinct) {
  // Inputs come first: one that is pending on an output then needs no copy from the barrier.
  for (const BorrowedBuffer::Access access : {BorrowedBuffer::Access::Read, BorrowedBuffer::Access::ReadAndWrite}) {
    for (KernelArray& each : distinct) {
      if (each.is_written == (access == BorrowedBuffer::Access::ReadAndWrite))
        each.borrowed.emplace(each.staged ? *each.staged : *each.array, access, each.alignment);
    }
  }
}

/// The same launch, with all that it needs for later replays.
LibraryCall recorded_launch(const std::shared_ptr<Function>& function, const Program::Launch& launch,
                            const Arguments& arguments) {
  Digest identity;
  identity.add(function.get(), launch.grid, launch.block, launch.shared_memory);
  for (const Value& value : arguments.values) identity.add(value.bytes, value.extent);
  for (const TracedArgument& argument : arguments.traced) identity.add(argument.position, argument.parameter);
  std::vector<std::size_t> positions;
  for (const ArrayArgument& argument : arguments.arrays) positions.push_back(argument.position);

  const auto issue = [=, traced = arguments.traced,
                      fixed = std::vector(arguments.values.begin(), arguments.values.end())](CallContext& context) {
    std::vector<Value> values = fixed;
    for (std::size_t index = 0; index < positions.size(); ++index) values[positions[index]].address = context.at(index);
    for (const TracedArgument& argument : traced)
      values[argument.position] = value_in_replay(*function, argument, context.parameters);
    function->launch(launch, values);
  };
  return {[function] { return Work{function->name}; }, issue, identity.value(),
          /*is_capturable=*/arguments.traced.empty(), /*has_side_effects=*/true};
}

/// `buffers` has one for each of the arguments' arrays.
void launch_with(Engine& engine, const std::shared_ptr<Function>& function, const Program::Launch& launch,
                 Arguments& arguments, BufferUses buffers) {
  for (const auto& [position, array] : arguments.arrays) {
    if (function->is_staged) arguments.values[position].extent = bytes_of(array->size(), array->dtype());
  }
  if (Recorder::active() != nullptr)
    return submit(engine, {std::move(buffers), recorded_launch(function, launch, arguments)});
  const auto issue = [&](CallContext& context) {
    for (std::size_t index = 0; index < arguments.arrays.size(); ++index)
      arguments.values[arguments.arrays[index].position].address = context.at(index);
    function->launch(launch, arguments.values);
  };
  submit(engine, {std::move(buffers), LibraryCall{[&] { return Work{function->name}; }, std::cref(issue)}});
}

void give_back(std::span<const KernelArray> distinct) {
  for (const KernelArray& each : distinct) {
    if (each.borrowed) each.borrowed->give_back();
    if (!each.staged || !each.is_written) continue;
    const PastRetrying launched;
    copy_from(*each.array, *each.staged);
  }
}

}  // namespace

Program::Kernel::Kernel(std::shared_ptr<Function> function)
    : function_(std::move(function)), engine_(&Engine::of(function_->device)) {}

std::string Program::Kernel::signature() const { return signature_of(*function_); }
std::size_t Program::Kernel::parameter_count() const { return function_->parameters.size(); }

bool Program::Kernel::may_write(std::size_t parameter) const {
  if (parameter >= parameter_count()) fail<IndexError>("{} has no parameter {}", signature(), parameter);
  return function_->parameters[parameter].may_write();
}

void Program::Kernel::call(std::span<const Argument> arguments, const Launch& launch) const {
  Function& function = *function_;
  const bool is_staged = function.is_staged;
  if (is_staged) before_blocking();
  // The checks must cost much less than the launch, which takes three microseconds, so their lists are on the stack.
  std::array<std::byte, 2048> stack;
  std::pmr::monotonic_buffer_resource memory(stack.data(), stack.size());
  Arguments checked = check_arguments(function, arguments, memory);

  const EngineGuard guard(*engine_);
  const Launch complete = complete_launch(function, launch, checked.arrays);
  if (std::ranges::count(complete.grid, 0) > 0) return;

  std::pmr::vector<KernelArray> distinct = distinct_arrays(function, checked.arrays);
  check_outputs_are_apart(function, distinct);
  if (is_staged) std::ranges::for_each(distinct, stage);
  borrow_all(distinct);
  BufferUses buffers;
  buffers.reserve(checked.arrays.size());
  for (const ArrayArgument& argument : checked.arrays)
    buffers.push_back(find_or_add(distinct, argument).borrowed->use());  // NOLINT(bugprone-unchecked-optional-access)
  launch_with(*engine_, function_, complete, checked, std::move(buffers));
  give_back(distinct);
}

}  // namespace curium
