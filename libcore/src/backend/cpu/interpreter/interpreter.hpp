// Runs a kernel's steps over a chunk of points at a time, so that its temporaries stay in cache.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

#include "backend/cpu/interpreter/routine_interpreter.hpp"
#include "backend/cpu/interpreter/scratch.hpp"
#include "backend/cpu/interpreter/strided.hpp"
#include "backend/cpu/kernels/loops.hpp"
#include "ir/affine_step.hpp"
#include "ir/kernel.hpp"

namespace curium::detail::cpu {

/// The most points in a chunk.
inline constexpr std::int64_t chunk_size = 1024;

/// In a shorter row, finding the affine steps costs more than it saves.
inline constexpr std::int64_t least_affine_row = 128;

/// A kernel with a loop and a register for each step. The threads share it.
class Program {
 public:
  explicit Program(const Kernel& kernel);

  const Kernel& kernel() const { return kernel_; }
  const Strided& output() const { return accesses_.front(); }
  const Strided& access(std::size_t slot) const { return accesses_[slot]; }

  /// Whether it gathers or scatters rows that lie side by side, which is a copy in a chunk that is within one.
  bool moves_rows() const { return moves_rows_; }

  /// Leaves a step's values to `Interpreter::supply`.
  void leave_out(std::size_t step) { instructions_[step].is_supplied = true; }

 private:
  friend class Interpreter;

  struct Instruction {
    MapLoop loop = nullptr;
    std::int64_t register_index = 0;
    std::size_t last_use = 0;  ///< for `assign_registers` alone
    AffineStep affine_step;
    bool is_spread = false;  ///< it has an affine step, yet something reads more than its first value
    bool is_supplied = false;
  };

  void find_affine_steps();
  void assign_registers();

  /// Whether the positions that a step gives follow one another along a row.
  bool is_consecutive(std::size_t step) const { return instructions_[step].affine_step == 1; }

  const Kernel& kernel_;
  std::vector<Strided> accesses_;
  std::vector<Instruction> instructions_;
  std::vector<std::unique_ptr<RoutineProgram>> routines_;  ///< for each call
  std::int64_t register_count_ = 0;
  std::int64_t register_bytes_ = 0;
  bool has_affine_steps_ = false;  ///< other than those of constants
  bool moves_rows_ = false;
};

/// One thread's run of a program.
class Interpreter {
 public:
  /// `spare_bytes` of the scratch memory are set aside for the caller.
  Interpreter(const Program& program, Scratch& scratch, std::int64_t spare_bytes);

  /// Computes every step, and returns the results as a dense buffer. That is `destination` if it is
  /// not null and the last loop could write there.
  const std::byte* run(Chunk chunk, std::byte* destination = nullptr);

  /// Gives the values of a step that was left out, for the next run. Loops read them on to the end of a group.
  void supply(std::size_t step, const std::byte* values) { values_[step] = values; }

  /// Of the last run, for a step that an ExtraOutput names.
  const std::byte* values_of(std::size_t step) const { return values_[step]; }

  /// Sends the results of the last run, which was of `count` points, to their positions in the output.
  void scatter(const Scatter& scatter, std::int64_t count) const;

  std::byte* spare() const { return registers_ + program_.register_count_ * program_.register_bytes_; }

 private:
  std::byte* register_of(std::size_t step) const {
    return registers_ + program_.instructions_[step].register_index * program_.register_bytes_;
  }
  const std::byte* run_step(std::size_t index, Chunk chunk, std::byte* destination);
  const std::byte* run_affine(std::size_t index, std::int64_t affine_step, Chunk chunk);
  std::int64_t first_integer(std::size_t step) const { return *reinterpret_cast<const std::int64_t*>(values_[step]); }

  const Program& program_;
  std::byte* registers_;
  std::vector<const std::byte*> values_;
  std::vector<RoutineInterpreter> routines_;
  bool uses_affine_steps_ = false;  ///< in the last run
};

}  // namespace curium::detail::cpu
