#include <cfloat>
#include <cmath>

#include "array/tape.hpp"
#include "curium/arranging.hpp"
#include "curium/creation.hpp"
#include "curium/elementwise.hpp"
#include "curium/error.hpp"
#include "curium/reductions.hpp"
#include "ops/linalg/matrices.hpp"
#include "ops/reduce/deferred_checks.hpp"
#include "ops/sparse/iteration.hpp"
#include "ops/sparse/krylov.hpp"
#include "ops/sparse/pattern.hpp"
#include "support/message.hpp"
#include "types/promotion.hpp"

namespace curium::detail {
namespace {

using sparse::Matrix;
using sparse::Method;
using sparse::Preconditioner;
using sparse::SolveOptions;

constexpr std::array<std::string_view, 4> method_names{"cg", "bicgstab", "gmres", "lsqr"};
constexpr std::int64_t most_recorded_iterations = 1000;
/// The host looks at a GPU's progress after so many steps.
constexpr int steps_per_look = 8;
constexpr int most_fruitless_runs = 3;

void check_vector(std::string_view operation, std::string_view name, const Array& vector, const Matrix& a,
                  std::int64_t length) {
  check_same_device(operation, a.data(), vector);
  if (vector.shape() != Dims{length})
    fail<ShapeError>("{}: {} has shape {}, but a matrix of shape {} needs [{}]", operation, name, vector.shape(),
                     dims_of(a), length);
}

void check_problem(std::string_view operation, Method method, const Matrix& a, const Array& b,
                   const SolveOptions& options) {
  if (method != Method::Lsqr && a.rows() != a.columns())
    fail<ShapeError>("{}: shape {} is not square; lsqr takes any", operation, dims_of(a));
  check_vector(operation, "the right side", b, a, a.rows());
  if (options.x0) check_vector(operation, "x0", *options.x0, a, a.columns());
  for (const double setting : {options.rtol, options.atol, options.damp}) {
    if (!(setting >= 0) || std::isinf(setting))
      fail<ArgumentError>("{}: the tolerances and the damping must be finite and at least 0, not {}", operation,
                          setting);
  }
  if (options.damp > 0 && method != Method::Lsqr) fail<ArgumentError>("{}: only lsqr has damping", operation);
  if (options.restart < 1 || options.max_iterations.value_or(0) < 0)
    fail<ArgumentError>("{}: the restart must be at least 1, and the iterations at least 0", operation);
  if (is_tracing() && options.max_iterations.value_or(INT64_MAX) > most_recorded_iterations)
    fail_recording(message("{} records every iteration, so give it a limit of at most {} for them, or call it outside",
                           operation, most_recorded_iterations));
  if (method == Method::Lsqr || is_complex(promote(a.dtype(), b.dtype()))) {
    for (const Array& input : {a.data(), b})
      refuse_derivative(method == Method::Lsqr ? "lsqr" : "a complex solve", input);
  }
}

/// With `damp` times the identity below it.
Matrix damped(const Matrix& a, double damp) {
  const NewPattern finding("lsqr with damping", a.device());
  const sparse::Shape shape{a.rows() + a.columns(), a.columns()};
  check_shape("lsqr", shape);
  const Array columns = counting_to(a.columns(), a.device());
  return matrix_of({concatenate({a.pattern()->keys(), keys_of(columns + a.rows(), columns, shape)}),
                    concatenate({a.data(), full(columns.shape(), damp, a.dtype(), a.device())})},
                   shape, a.pattern()->is_wide());
}

Matrix magnitudes_of(const Matrix& a) { return {a.pattern(), abs(a.data())}; }

/// The power of two that brings the largest value near 1.
Array unit_scale_of(const Array& values) {
  Array one = full({}, 1, real_type(values.dtype()), values.device());
  if (values.size() == 0) return one;
  const Array largest = max(abs(values));
  const double least_normal = one.dtype() == DType::DFloat ? DBL_MIN : FLT_MIN;
  return where(largest == 0, one, ldexp(one, -exponent(maximum(largest, least_normal)))).evaluate();
}

/// Runs a Krylov method on the true residual, again and again, until that is small. So a recurrence that has drifted
/// from the truth or broken down is restarted, and never believed.
class LinearSolve final : public Iteration {
 public:
  LinearSolve(Method method, const Matrix& a, const Array& b, SolveOptions options)
      : method_(method),
        options_(std::move(options)),
        given_a_(a.with_data(a.data())),
        given_b_(b.copy()),
        dtype_(promote(promote(a.dtype(), b.dtype()), options_.x0.value_or(b).dtype())),
        a_(a.pattern(), untaped([&] { return given_a_.data().cast(dtype_); })),
        b_(untaped([&] { return given_b_.cast(dtype_); })),
        x_(zeros({a.columns()}, dtype_, b.device())),
        threshold_(zeros({}, real_type(dtype_), b.device())),
        scale_(threshold_),
        run_scale_(threshold_) {
    const Untaped hidden;
    if (options_.damp > 0) {
      a_ = damped(a_, options_.damp);
      b_ = pad(b_, {0}, {a.columns()});
    }
    if (is_trivial()) return;
    scale_ = unit_scale_of(a_.data());
    a_ = {a_.pattern(), (a_.data() * scale_).evaluate()};
    b_ = b_ * scale_;
    const Array b_length = linalg::norm(b_);
    threshold_ = maximum(b_length * options_.rtol, scale_ * options_.atol);
    if (options_.x0) x_ = where(b_length == 0, 0, options_.x0->cast(dtype_));
    if (method == Method::Lsqr) prepare_least_squares();
    if (options_.preconditioner == Preconditioner::Jacobi && !jacobi_) use_jacobi(sparse::diagonal(a_));
  }

  State step(const std::optional<Array>& answer) override {
    const State state = untaped([&] { return advance(answer); });
    if (state == State::Done) results = {differentiable(x_)};
    return state;
  }

 private:
  /// What a least-squares problem has besides.
  struct Normal {
    Matrix adjoint;
    Array weights;  ///< for each column, 1 over `rtol` times its length, so that a short column counts too
  };

  std::string_view name() const { return method_names.at(static_cast<std::size_t>(method_)); }
  double epsilon() const { return epsilon_of(real_type(dtype_)); }
  bool is_trivial() const { return a_.rows() == 0 || a_.columns() == 0; }
  std::int64_t iterations() const { return method_ == Method::BiCgStab ? steps_ / 2 : steps_; }
  bool is_out_of_iterations() const { return iterations() >= options_.max_iterations.value_or(10 * a_.columns()); }

  void prepare_least_squares() {
    const Array squares = sparse::sum(Matrix(a_.pattern(), square(abs(a_.data()).cast(DType::DFloat))), 0);
    const Array weights = reciprocal(sqrt(squares) * std::max(options_.rtol, epsilon()));
    const double most = real_type(dtype_) == DType::DFloat ? DBL_MAX : FLT_MAX;
    normal_ = {sparse::transpose(Matrix(a_.pattern(), conjugated(a_.data()))),
               minimum(weights, most).cast(real_type(dtype_)).evaluate()};
    if (options_.preconditioner == Preconditioner::Jacobi) use_jacobi(squares.cast(real_type(dtype_)));
  }

  /// An unknown with a zero there is left as it is.
  void use_jacobi(const Array& diagonal) { jacobi_ = where(diagonal == 0, 1, reciprocal(diagonal)); }

  State advance(const std::optional<Array>& answer) {
    if (is_trivial()) return State::Done;
    if (!run_) return begin_run();
    if (answer) {
      check_vector(name(), "the preconditioner's result", *answer, a_, a_.columns());
      const Array unscaled = answer->cast(dtype_) / scale_;
      run_->step(normal_ ? unscaled / scale_ : unscaled);
      ++steps_;
    } else {
      const int count = engine_of(b_).capabilities.is_asynchronous ? steps_per_look : 1;
      for (int each = 0; each < count && can_step(); ++each, ++steps_)
        run_->step(jacobi_ ? jacobi_->evaluate() * run_->wanted() : run_->wanted());
    }
    if (can_step() && (is_tracing() || run_->is_active().item<bool>())) return going_on();
    x_ = (x_ + (run_->solution() * run_scale_)).evaluate();
    run_.reset();
    return begin_run();
  }

  bool can_step() const { return !run_->is_full() && !is_out_of_iterations(); }

  State going_on() {
    if (options_.preconditioner != Preconditioner::Custom) return State::Running;
    // A recording asks to the end. What a finished run wants may not be finite.
    results = {where(run_->is_active(), run_->wanted(), 0)};
    return State::Asking;
  }

  State begin_run() {
    const Array r = (b_ - sparse::dot(a_, x_)).evaluate();
    const Array length = linalg::norm(r).evaluate();
    const Array is_solved = accepts(r, length);
    if (!is_tracing()) {
      if (is_solved.item<bool>()) return State::Done;
      check_progress(length.item<double>());
    } else if (is_out_of_iterations()) {
      refuse_any(~is_solved, ErrorKind::Linalg, message("{}: no convergence in {} iterations", name(), iterations()));
      return State::Done;
    }
    run_scale_ = length;
    run_ = start({a_, (r / where(length == 0, 1, length)).evaluate(),
                  maximum(threshold_ / length, epsilon()).evaluate(), ~is_solved});
    return going_on();
  }

  std::unique_ptr<KrylovRun> start(const KrylovRun::Start& from) const {
    if (normal_) return start_lsqr(from, normal_->adjoint, normal_->weights);
    if (method_ == Method::Gmres)
      return start_gmres(from, std::min(options_.restart, a_.rows()), options_.preconditioner != Preconditioner::None);
    return method_ == Method::Cg ? start_cg(from) : start_bicgstab(from);
  }

  /// Rounding `x` alone leaves a residual of about `epsilon |a| |x|`. On a singular matrix `x` may grow until that
  /// would excuse anything, so the excuse has a limit.
  Array accepts(const Array& r, const Array& length) const {
    const Array rounding = sparse::dot(magnitudes_of(a_), abs(x_)) * (2 * epsilon());
    const Array excused = minimum(linalg::norm(rounding), linalg::norm(b_) * std::sqrt(std::sqrt(epsilon())));
    Array is_small = (length <= threshold_) | (length <= excused);
    if (normal_) {
      const Array normal_residual = linalg::norm(sparse::dot(normal_->adjoint, r) * normal_->weights);
      const Array noise = sparse::dot(magnitudes_of(normal_->adjoint), rounding + (abs(b_) * (2 * epsilon())));
      is_small = is_small | (normal_residual <= length) | (normal_residual <= linalg::norm(noise * normal_->weights));
    }
    return is_small & is_finite(length);
  }

  void check_progress(double residual) {
    if (!std::isfinite(residual)) {
      fail<LinalgError>("{}: the residual is {} after {} iterations; an input is not finite, or the method diverged",
                        name(), residual, iterations());
    }
    fruitless_runs_ = residual < least_residual_ ? 0 : fruitless_runs_ + 1;
    least_residual_ = std::min(least_residual_, residual);
    if (!is_out_of_iterations() && fruitless_runs_ < most_fruitless_runs) return;
    const auto scale = scale_.item<double>();
    fail<LinalgError>("{}: {} {} iterations: the residual is {:.3g}, and the tolerance {:.3g}{}", name(),
                      is_out_of_iterations() ? "no convergence in" : "no more progress after", iterations(),
                      residual / scale, threshold_.item<double>() / scale,
                      method_ == Method::Cg ? "; the matrix must be Hermitian and definite" : "");
  }

  /// By the implicit function theorem, so the iterations are no part of it.
  Array differentiable(const Array& x) const {
    const std::array<Operand, 2> inputs{given_a_.data(), given_b_};
    if (!is_any_taped(inputs)) return x;
    SolveOptions backward = options_;
    backward.x0.reset();
    backward.atol = 0;
    if (backward.rtol == 0) backward.rtol = epsilon();
    if (backward.preconditioner == Preconditioner::Custom) backward.preconditioner = Preconditioner::Jacobi;
    return record_result(x, inputs, [&](const Array& result) -> Pullback {
      return [method = method_, a = given_a_, backward, solution = Saved(result)](const Array& cotangent,
                                                                                  const std::vector<bool>& wanted) {
        const Array of_b = sparse::solve(method, method == Method::Cg ? a : sparse::transpose(a), cotangent, backward);
        Cotangents cotangents{std::nullopt, of_b};
        if (wanted[0]) cotangents[0] = -gathered(of_b, a.row_indices()) * gathered(*solution, a.indices());
        return cotangents;
      };
    });
  }

  Method method_;
  SolveOptions options_;
  // Copies, which no write between two steps can change.
  Matrix given_a_;
  Array given_b_;

  DType dtype_;
  Matrix a_;
  Array b_;
  Array x_;
  Array threshold_;
  Array scale_;  ///< of `a_`, `b_` and the residuals, so that no square overflows; it changes no bit of `x_`
  std::optional<Array> jacobi_;
  std::optional<Normal> normal_;

  std::unique_ptr<KrylovRun> run_;
  Array run_scale_;
  std::int64_t steps_ = 0;
  double least_residual_ = HUGE_VAL;
  int fruitless_runs_ = 0;
};

}  // namespace

std::shared_ptr<Iteration> start_linear_solve(Method method, const Matrix& a, const Array& b,
                                              const SolveOptions& options) {
  check_problem(method_names.at(static_cast<std::size_t>(method)), method, a, b, options);
  return std::make_shared<LinearSolve>(method, a, b, options);
}

}  // namespace curium::detail
