// Runs a scalar routine for 64 points at a time. Each block has a mask of the lanes that wait for it, and the lowest
// such block runs next, so lanes that part at a branch meet again after it.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "backend/cpu/interpreter/routine_program.hpp"
#include "backend/cpu/interpreter/scratch.hpp"

namespace curium::detail::cpu {

/// One thread's run of a RoutineProgram.
class RoutineInterpreter {
 public:
  /// `capacity` is the most points of a run.
  RoutineInterpreter(const RoutineProgram& program, std::int64_t capacity);

  /// Takes the values of all the kernel's steps, and the steps that are its inputs. It stops early if the pass is
  /// cancelled.
  void run(std::span<const std::byte* const> values, std::span<const std::uint16_t> inputs, std::int64_t count);

  /// Of the last run, with room to the end of a group.
  std::byte* output(std::size_t index) const { return outputs_ + (static_cast<std::int64_t>(index) * output_bytes_); }

 private:
  using Lanes = std::uint64_t;
  using Instruction = ScalarCode::Instruction;
  using Operation = RoutineProgram::Operation;

  void run_lanes();
  std::size_t run_block(std::size_t block);
  void compute(const Operation& operation);
  void write_selected(std::byte* target, const std::byte* values, MapLoop select);
  std::size_t end_block(const Instruction& instruction, std::size_t block);
  void check(const Instruction& instruction);
  void fail(Lanes failed, int failure, std::int64_t offender);
  void access(const Instruction& instruction);
  void locate(const Instruction& instruction);
  template <class T>
  void access_as(const Instruction& instruction);

  template <class T = std::byte>
  T* values_of(int register_number) const {
    return reinterpret_cast<T*>(frame_ + program_.slot_of(register_number));
  }
  Lanes lanes_with(int bit_register) const;
  std::byte* output_of_lanes(std::size_t index) const;

  const RoutineProgram& program_;
  const ScalarRoutine& routine_;
  std::int64_t output_bytes_;
  Scratch memory_;
  std::byte* frame_;
  std::byte* spare_;  ///< a slot
  std::byte* outputs_;
  std::vector<Lanes> waiting_;  ///< for each block

  std::int64_t first_point_ = 0;
  Lanes alive_ = 0;
  Lanes active_ = 0;
  Lanes spread_ = 0;                                                ///< those that `mask_` has
  std::array<std::uint64_t, RoutineProgram::lanes / 8> mask_ = {};  ///< a Bit for each lane
  std::array<std::byte*, RoutineProgram::lanes> addresses_ = {};
};

}  // namespace curium::detail::cpu
