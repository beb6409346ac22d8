#include "curium/error.hpp"
#include "device/caller.hpp"
#include "ops/sparse/iteration.hpp"
#include "support/message.hpp"

namespace curium::sparse {

using namespace detail;

Solver::Solver(Method method, const Matrix& a, const Array& b, const SolveOptions& options)
    : iteration_(start_linear_solve(method, a, b, options)) {}

Solver::Solver(const Matrix& a, const EigshOptions& options) : iteration_(start_lanczos(a, options)) {}

Solver::State Solver::step(const std::optional<Array>& answer) const {
  before_blocking();
  const std::lock_guard held(iteration_->turn);
  const std::optional<State> state = iteration_->state;
  if (!state) throw ArgumentError("the solver has failed, and cannot go on");
  if (answer.has_value() != (state == State::Asking))
    throw ArgumentError("a solver's step takes an answer when it has asked for one, and only then");
  if (state == State::Done) return State::Done;
  const PastRetrying changes_state;
  iteration_->state.reset();
  return iteration_->state.emplace(iteration_->step(answer));
}

Array Solver::result(std::size_t index) const {
  const std::lock_guard held(iteration_->turn);
  const std::size_t count =
      iteration_->state.value_or(State::Running) == State::Running ? 0 : iteration_->results.size();
  if (index >= count) fail<ArgumentError>("the solver has {} results now, and so none numbered {}", count, index);
  return iteration_->results[index];
}

Array solve(Method method, const Matrix& a, const Array& b, const SolveOptions& options) {
  const Solver solver(method, a, b, options);
  while (solver.step() != Solver::State::Done) {
  }
  return solver.result(0);
}

Array solve(Method method, const Matrix& a, const Array& b, SolveOptions options,
            const std::function<Array(const Array&)>& precondition) {
  options.preconditioner = Preconditioner::Custom;
  const Solver solver(method, a, b, options);
  for (Solver::State state = solver.step(); state != Solver::State::Done;)
    state = state == Solver::State::Asking ? solver.step(precondition(solver.result(0))) : solver.step();
  return solver.result(0);
}

linalg::Eigh eigsh(const Matrix& a, const EigshOptions& options) {
  const Solver solver(a, options);
  while (solver.step() != Solver::State::Done) {
  }
  return {solver.result(0), solver.result(1)};
}

}  // namespace curium::sparse
