#include "backend/cpu/interpreter/routine_interpreter.hpp"

#include <algorithm>
#include <atomic>
#include <bit>
#include <cstring>
#include <utility>

#include "backend/cpu/interpreter/strided.hpp"
#include "device/long_pass.hpp"
#include "scalar/indexing.hpp"

namespace curium::detail::cpu {
namespace {

constexpr std::int64_t lane_count = RoutineProgram::lanes;
constexpr std::uint64_t each_byte = 0x0101'0101'0101'0101;

/// Bit `i` of the result is byte `i`, which is 0 or 1.
std::uint64_t bits_of_bytes(std::uint64_t bytes) { return bytes * 0x0102'0408'1020'4080 >> 56; }

std::uint64_t bytes_of_bits(std::uint64_t bits) {
  return ((((bits & 0xFF) * each_byte) & 0x8040'2010'0804'0201) + (0x7F * each_byte)) >> 7 & each_byte;
}

template <class Visit>
void for_each_lane(std::uint64_t lanes, Visit visit) {
  for (; lanes != 0; lanes &= lanes - 1) visit(std::countr_zero(lanes));
}

// Other threads' points may write the same element. One that is too wide for an atomic may then be torn.

template <class T>
T load_shared(T& held) {
  if constexpr (sizeof(T) <= sizeof(std::uint64_t)) {
    return std::atomic_ref(held).load(std::memory_order_relaxed);
  } else {
    return held;
  }
}

template <class T>
void store_shared(T& held, T value) {
  if constexpr (sizeof(T) <= sizeof(std::uint64_t)) {
    std::atomic_ref(held).store(value, std::memory_order_relaxed);
  } else {
    held = value;
  }
}

template <class T>
T update_atomically(ScalarCode::Instruction::Kind kind, T& element, T first, T last) {
  using Kind = ScalarCode::Instruction::Kind;
  using scalar::Atomic;
  const std::atomic_ref held(element);
  if (kind == Kind::AtomicCompareExchange) {
    held.compare_exchange_strong(first, last);
    return first;
  }
  const auto update = kind == Kind::AtomicAdd   ? scalar::updated<Atomic::Add, T>
                      : kind == Kind::AtomicMin ? scalar::updated<Atomic::Min, T>
                                                : scalar::updated<Atomic::Max, T>;
  T seen = held.load();
  while (!held.compare_exchange_weak(seen, update(seen, last))) {
  }
  return seen;
}

}  // namespace

RoutineInterpreter::RoutineInterpreter(const RoutineProgram& program, std::int64_t capacity)
    : program_(program),
      routine_(program.routine()),
      output_bytes_(divide_up(capacity, lane_count) * program.slot_bytes()),
      frame_(memory_.reserve(program.frame_bytes() + program.slot_bytes() +
                             (output_bytes_ * std::max<std::int64_t>(std::ssize(routine_.outputs), 1)))),
      spare_(frame_ + program.frame_bytes()),
      outputs_(spare_ + program.slot_bytes()),
      waiting_(routine_.block_starts.size()) {
  for (int number = 0; number < std::ssize(routine_.registers); ++number) {
    if (routine_.registers[number].constant)
      fill(values_of(number), lane_count, routine_.constants[number].bytes.data(), routine_.type_of(number));
  }
}

void RoutineInterpreter::run(std::span<const std::byte* const> values, std::span<const std::uint16_t> inputs,
                             std::int64_t count) {
  for (std::size_t index = 0; index < routine_.outputs.size(); ++index)
    std::fill_n(output(index), bytes_of(count, routine_.outputs[index]), std::byte{0});
  for (first_point_ = 0; first_point_ < count && !is_cancelled(); first_point_ += lane_count) {
    const std::int64_t points = std::min(lane_count, count - first_point_);
    for (int input = 0; input < routine_.input_count; ++input) {
      const DType dtype = routine_.type_of(input);
      std::copy_n(values[inputs[input]] + bytes_of(first_point_, dtype), bytes_of(points, dtype), values_of(input));
    }
    alive_ = ~Lanes{0} >> (lane_count - points);
    run_lanes();
  }
}

void RoutineInterpreter::run_lanes() {
  constexpr int blocks_between_looks = 1024;
  waiting_.front() = alive_;
  int blocks_run = 0;
  for (std::size_t block = 0; alive_ != 0;) {
    while (waiting_[block] == 0) ++block;
    active_ = std::exchange(waiting_[block], 0);
    block = run_block(block);
    if (++blocks_run < blocks_between_looks) continue;
    if (is_cancelled()) return;
    blocks_run = 0;
  }
}

/// Gives a block before which no lane waits.
std::size_t RoutineInterpreter::run_block(std::size_t block) {
  for (const Operation* operation = program_.block(block); active_ != 0; ++operation) {
    const Instruction& instruction = *operation->instruction;
    if (operation->is_arithmetic) {
      compute(*operation);
    } else if (instruction.ends_block()) {
      return end_block(instruction, block);
    } else if (instruction.is_access()) {
      access(instruction);
    } else if (instruction.kind == Instruction::Kind::Check) {
      check(instruction);
    } else {
      const std::int64_t length = program_.memory(instruction.subject).axes[instruction.detail].length;
      for_each_lane(active_, [&](int lane) { values_of<std::int64_t>(instruction.target)[lane] = length; });
    }
  }
  return block;
}

/// Every lane computes, since no operation can trap.
void RoutineInterpreter::compute(const Operation& operation) {
  const std::array<const std::byte*, max_arity> operands{frame_ + operation.operands[0], frame_ + operation.operands[1],
                                                         frame_ + operation.operands[2]};
  std::byte* const target = frame_ + operation.target;
  const bool selects = operation.select != nullptr && active_ != alive_;
  if (operation.loop != nullptr) {
    operation.loop(selects ? spare_ : target, operands.data(), active_ >> group_size != 0 ? 2 : 1);
    if (selects) write_selected(target, spare_, operation.select);
  } else if (selects) {
    write_selected(target, operands[0], operation.select);
  } else {
    std::memmove(target, operands[0], operation.bytes);
  }
}

void RoutineInterpreter::write_selected(std::byte* target, const std::byte* values, MapLoop select) {
  static_assert(lane_count == 2 * group_size);
  if (std::exchange(spread_, active_) != active_) {
    for (std::size_t word = 0; word < mask_.size(); ++word) mask_[word] = bytes_of_bits(active_ >> (8 * word));
  }
  const std::array<const std::byte*, max_arity> operands{reinterpret_cast<const std::byte*>(mask_.data()), values,
                                                         target};
  select(target, operands.data(), active_ >> group_size != 0 ? 2 : 1);
}

/// The active lanes in which the register is set.
RoutineInterpreter::Lanes RoutineInterpreter::lanes_with(int bit_register) const {
  decltype(mask_) words;
  std::memcpy(words.data(), values_of(bit_register), sizeof words);
  Lanes lanes = 0;
  for (std::size_t word = 0; word < words.size(); ++word) lanes |= bits_of_bytes(words[word] & each_byte) << (8 * word);
  return lanes & active_;
}

std::byte* RoutineInterpreter::output_of_lanes(std::size_t index) const {
  return output(index) + bytes_of(first_point_, routine_.outputs[index]);
}

std::size_t RoutineInterpreter::end_block(const Instruction& instruction, std::size_t block) {
  const auto& [kind, target, taken, otherwise, operands] = instruction;
  if (kind == Instruction::Kind::Return) {
    for (std::size_t index = 0; index < operands.size(); ++index)
      write_selected(output_of_lanes(index), values_of(operands[index]), op_loop(Op::Where, routine_.results[index]));
    alive_ &= ~active_;
    return block;
  }
  const Lanes takers = kind == Instruction::Kind::Jump ? active_ : lanes_with(operands[0]);
  waiting_[taken] |= takers;
  if (takers == active_) return std::min<std::size_t>(block, taken);
  waiting_[otherwise] |= active_ & ~takers;
  return std::min<std::size_t>(block, std::min(taken, otherwise));
}

void RoutineInterpreter::check(const Instruction& instruction) {
  const std::vector<int>& operands = instruction.operands;
  const Lanes failed = lanes_with(operands[0]);
  if (failed == 0) return;
  fail(failed, instruction.detail,
       operands.size() > 1 ? values_of<std::int64_t>(operands[1])[std::countr_zero(failed)] : 0);
}

void RoutineInterpreter::fail(Lanes failed, int failure, std::int64_t offender) {
  alive_ &= ~failed;
  active_ &= ~failed;
  if (!routine_.marks_failures) return program_.report(failure, offender);
  for_each_lane(failed, [&](int lane) { output_of_lanes(routine_.results.size())[lane] = std::byte{1}; });
}

/// Sets the address of each active lane's element, or fails the lane.
void RoutineInterpreter::locate(const Instruction& instruction) {
  const RoutineProgram::Memory& memory = program_.memory(instruction.subject);
  const ScalarCode::Memory& declared = routine_.memories[instruction.subject];
  std::byte* const first = declared.local_length > 0 ? frame_ + memory.first_slot : memory.first;
  const std::int64_t lane_stride = declared.local_length > 0 ? bytes_of(1, declared.dtype) : 0;
  for (std::int64_t lane = 0; lane < lane_count; ++lane) addresses_[lane] = first + (lane * lane_stride);
  for (int axis = 0; axis < declared.rank; ++axis) {
    const MemoryAxis along = memory.axes[axis];
    const auto* const indices = values_of<std::int64_t>(instruction.operands[axis]);
    Lanes failed = 0;
    for_each_lane(active_, [&](int lane) {
      const std::int64_t index = scalar::from_start(indices[lane], along.length);
      if (scalar::is_outside(index, along.length)) {
        failed |= Lanes{1} << lane;
      } else {
        addresses_[lane] += index * along.stride;
      }
    });
    if (failed != 0) fail(failed, instruction.detail + axis, indices[std::countr_zero(failed)]);
  }
}

template <class T>
void RoutineInterpreter::access_as(const Instruction& instruction) {
  const auto element = [&](int lane) -> T& { return *reinterpret_cast<T*>(addresses_[lane]); };
  if (instruction.kind == Instruction::Kind::Store) {
    const T* const values = values_of<T>(instruction.operands.back());
    return for_each_lane(active_, [&](int lane) { store_shared(element(lane), values[lane]); });
  }
  T* const results = values_of<T>(instruction.target);
  if (instruction.kind == Instruction::Kind::Load)
    return for_each_lane(active_, [&](int lane) { results[lane] = load_shared(element(lane)); });
  if constexpr (scalar::Real<T> && sizeof(T) >= 4) {
    const T* const first = values_of<T>(instruction.operands[routine_.memories[instruction.subject].rank]);
    const T* const last = values_of<T>(instruction.operands.back());
    for_each_lane(active_, [&](int lane) {
      results[lane] = update_atomically(instruction.kind, element(lane), first[lane], last[lane]);
    });
  }
}

void RoutineInterpreter::access(const Instruction& instruction) {
  locate(instruction);
  dispatch(routine_.memories[instruction.subject].dtype,
           [&]<DType Type>() { access_as<ElementOf<Type>>(instruction); });
}

}  // namespace curium::detail::cpu
