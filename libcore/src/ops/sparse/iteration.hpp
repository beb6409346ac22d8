#pragma once

#include <memory>
#include <mutex>
#include <optional>
#include <vector>

#include "curium/sparse_solvers.hpp"

namespace curium::detail {

/// What a sparse::Solver drives.
class Iteration {
 public:
  using State = sparse::Solver::State;

  virtual ~Iteration() = default;

  /// It sets `results` before it asks or is done.
  virtual State step(const std::optional<Array>& answer) = 0;

  std::vector<Array> results;
  /// Nothing after an error.
  std::optional<State> state = State::Running;
  std::mutex turn;
};

std::shared_ptr<Iteration> start_linear_solve(sparse::Method method, const sparse::Matrix& a, const Array& b,
                                              const sparse::SolveOptions& options);
std::shared_ptr<Iteration> start_lanczos(const sparse::Matrix& a, const sparse::EigshOptions& options);

}  // namespace curium::detail
