#include "backend/cuda/runtime/launcher.hpp"

#include <cstring>

#include "backend/cuda/codegen/codegen.hpp"
#include "backend/cuda/codegen/small_schedule.hpp"
#include "backend/cuda/runtime/arguments.hpp"
#include "device/kernel_choice.hpp"
#include "ir/loop_nest.hpp"

namespace curium::detail::cuda {
namespace {

/// Over all points. The interpreter takes about as long over them as NVRTC does over a kernel.
constexpr std::int64_t most_interpreted_steps = std::int64_t{1} << 33;

/// A routine that loops or indexes gains nothing from vectors, and its loads coalesce if each thread has one point.
bool wants_one_point_per_thread(const Kernel& kernel) {
  const auto indexes = [](const ScalarCall& call) { return !call.routine->memories.empty(); };
  return !kernel.has_output || kernel.has_loop() || std::ranges::any_of(kernel.calls, indexes);
}

Schedule compiled_schedule(const Kernel& kernel, const CardLimits& card, bool suits_any_length) {
  std::optional<Schedule> small = (suits_any_length || wants_one_point_per_thread(kernel)) && kernel.snippet == nullptr
                                      ? small_schedule_for(kernel)
                                      : std::nullopt;
  if (!small) return schedule_for(kernel, card);
  if (suits_any_length) pad_axes(kernel, *small);
  return std::move(*small);
}

}  // namespace

CardLimits limits_of(CUdevice device) {
  return {.multiprocessors = attribute_of(device, CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT),
          .threads = attribute_of(device, CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_MULTIPROCESSOR),
          .registers = attribute_of(device, CU_DEVICE_ATTRIBUTE_MAX_REGISTERS_PER_MULTIPROCESSOR)};
}

void Launcher::launch(const Kernel& kernel, CudaStream& stream) {
  context_.bind();
  const KernelChoice choice = kernel_choice();
  const bool small = is_small(kernel);
  has_large_work_ |= !small;
  const Schedule schedule = compiled_schedule(kernel, card_, small && choice != KernelChoice::Tuned);
  if (schedule.tiles > INT32_MAX)
    fail<ArgumentError>("a pass over {} elements is too large for one launch", kernel.size());
  write_key(kernel, schedule, key_);
  CUfunction function = choice != KernelChoice::Generic ? modules_.find(key_) : nullptr;
  if (function == nullptr) {
    const auto source = [&] { return generate_source(kernel, schedule); };
    const auto interpretation = choice < KernelChoice::Compiled ? interpretation_of(kernel) : std::nullopt;
    if (!interpretation) {
      function = modules_.require(key_, source);
    } else if (choice == KernelChoice::Automatic) {
      function = modules_.offer(key_, source, points_of(kernel) * std::ssize(kernel.steps), small);
    }
    if (interpretation && function == nullptr) return interpret(kernel, *interpretation, stream);
  }
  words_.clear();
  append_arguments(kernel, schedule, schedule.chunks > 1 ? stream.workspace() : nullptr, words_);
  start(function, schedule, words_.data());
}

std::string Launcher::Compiled::source() const {
  return kernels.size() == 1 ? generate_source(kernels.front(), schedules.front())
                             : generate_joint_source(kernels, schedules);
}

Launcher::Compiled Launcher::compile(std::span<const Kernel> kernels) {
  context_.bind();
  has_large_work_ = true;
  Compiled compiled{kernels, {}, {}};
  for (const Kernel& kernel : kernels) {
    const bool suits_any_length = kernels.size() > 1 || (is_small(kernel) && kernel_choice() != KernelChoice::Tuned);
    write_key(kernel, compiled.schedules.emplace_back(compiled_schedule(kernel, card_, suits_any_length)), key_);
    compiled.key += kernels.size() > 1 ? message("{}:{}", key_.size(), key_) : key_;
  }
  modules_.expect(compiled.key, [&] { return compiled.source(); });
  return compiled;
}

void Launcher::launch(const Compiled& compiled, CudaStream& stream) {
  const auto& [kernels, schedules, key] = compiled;
  Schedule grid = schedules.front();
  grid.tiles = 0;
  words_.clear();
  for (std::size_t index = 0; index < kernels.size(); ++index) {
    grid.tiles += schedules[index].tiles;
    if (kernels.size() > 1) words_.push_back(schedules[index].tiles);
    append_arguments(kernels[index], schedules[index], compiled.needs_workspace() ? stream.workspace() : nullptr,
                     words_);
  }
  start(modules_.require(key, [&] { return compiled.source(); }), grid, words_.data());
}

void Launcher::finish_compiles() {
  context_.bind();
  if (has_large_work_) modules_.finish_all();
  has_large_work_ = false;
}

std::optional<Launcher::Interpretation> Launcher::interpretation_of(const Kernel& kernel) {
  if (kernel.snippet != nullptr || points_of(kernel) > most_interpreted_steps / std::ssize(kernel.steps))
    return std::nullopt;
  std::optional<Schedule> schedule = small_schedule_for(kernel);
  std::optional<Assembled> program = schedule ? assemble(kernel) : std::nullopt;
  CUfunction interpreter = program ? generic_.interpreter_for(kernel) : nullptr;
  if (!schedule || !program || interpreter == nullptr) return std::nullopt;
  return Interpretation{interpreter, std::move(*schedule), std::move(*program)};
}

void Launcher::interpret(const Kernel& kernel, const Interpretation& interpretation, CudaStream& stream) {
  constexpr std::size_t word = sizeof(std::int64_t);
  const Schedule& schedule = interpretation.schedule;
  const Assembled& program = interpretation.program;
  words_.assign(sizeof program.head / word, 0);
  append_arguments(kernel, schedule, schedule.chunks > 1 ? stream.workspace() : nullptr, words_);
  for (const device::Instruction& instruction : program.code)
    words_.push_back(std::bit_cast<std::int64_t>(instruction));

  device::BytecodeParameter parameter{};
  std::byte* const spill =
      words_.size() > std::size(parameter.words) ? stream.spill(std::ssize(words_) * word) : nullptr;
  parameter.elsewhere = reinterpret_cast<const device::Bytecode*>(spill);
  device::Bytecode head = program.head;
  for (const device::Subprogram& pass : program.passes) {
    head.own = pass;
    std::memcpy(words_.data(), &head, sizeof head);
    if (spill != nullptr) {
      check(driver().cuMemcpyHtoDAsync(device_address(spill), words_.data(), words_.size() * word, context_.stream()),
            "copy to the GPU");
    } else {
      std::ranges::copy(words_, std::begin(parameter.words));
    }
    start(interpretation.interpreter, schedule, &parameter);
  }
}

void Launcher::start(CUfunction function, const Schedule& schedule, const void* parameter) const {
  context_.launch(function, {static_cast<unsigned>(schedule.tiles), static_cast<unsigned>(schedule.chunks)},
                  {static_cast<unsigned>(schedule.block_x), static_cast<unsigned>(schedule.block_y)}, parameter, true);
}

}  // namespace curium::detail::cuda
