#include <cmath>
#include <numeric>

#include "array/tape.hpp"
#include "curium/arranging.hpp"
#include "curium/creation.hpp"
#include "curium/elementwise.hpp"
#include "curium/error.hpp"
#include "curium/functions.hpp"
#include "curium/generator.hpp"
#include "ops/linalg/matrices.hpp"
#include "ops/sparse/iteration.hpp"
#include "ops/sparse/krylov.hpp"
#include "ops/sparse/pattern.hpp"
#include "support/message.hpp"
#include "types/promotion.hpp"

namespace curium::detail {
namespace {

using sparse::Eigenvalues;
using sparse::EigshOptions;
using sparse::Matrix;

/// Thick-restart Lanczos, with full reorthogonalisation. A step fills the basis and restarts it.
///
/// One Krylov space has one vector for each distinct eigenvalue. So once the wanted ones have converged, it goes on
/// from a new random vector, until that finds nothing to displace them.
class Lanczos final : public Iteration {
 public:
  Lanczos(const Matrix& a, const EigshOptions& options)
      : a_(a.with_data(a.data())),
        options_(options),
        size_(std::min(options.basis_size.value_or(std::max<std::int64_t>((2 * options.count) + 16, 32)), a.rows())),
        generator_({.seed = 0}, a.device()),
        basis_(zeros({size_ + 1, a.rows()}, a.dtype(), a.device())),
        projection_(zeros({size_, size_}, a.dtype(), a.device())) {}

  State step(const std::optional<Array>& /*answer*/) override {
    if (restarts_ == 0) {
      check_hermitian();
      // A basis that nearly fills the space saves nothing.
      if (a_.rows() <= 2 * size_) return solve_dense();
      continue_at_random();
    }
    const Array coupling = fill_basis();
    const linalg::Eigh small = linalg::eigh(projection_);
    values_ = small.values.to_vector<double>();
    residuals_ = (abs(small.vectors[{-1, all}]) * coupling).to_vector<double>();
    rank_values();

    const bool has_converged = std::ranges::all_of(best(options_.count), [&](auto each) { return is_converged(each); });
    const bool is_round_over = has_converged && (confirmed_.empty() || is_next_resolved());
    if (is_round_over && is_unchanged()) return finish(small, take_rows(basis_, 0, size_));
    if (++restarts_ > options_.max_restarts.value_or(10 * a_.rows())) fail_to_converge();
    restart(small, is_round_over ? options_.count : (options_.count + size_) / 2);
    if (is_round_over) {
      confirmed_.clear();
      for (const std::int64_t each : best(options_.count)) confirmed_.push_back(merit(each));
      continue_at_random();
    }
    return State::Running;
  }

 private:
  double epsilon() const { return epsilon_of(real_type(a_.dtype())); }
  Array noise() const { return generator_.uniform({a_.rows()}, -1, 1, real_type(a_.dtype())).cast(a_.dtype()); }
  Array known(std::int64_t count) const { return take_rows(basis_, 0, count); }

  void check_hermitian() const {
    const Array u = noise();
    const Array v = noise();
    const Array of_u = sparse::dot(a_, u);
    const Array of_v = sparse::dot(a_, v);
    const auto scale = (linalg::norm(of_u) + linalg::norm(of_v)).item<double>();
    if (!std::isfinite(scale)) throw LinalgError("eigsh: the matrix has a value that is not finite");
    if (abs(inner_product(u, of_v) - inner_product(of_u, v)).item<double>() > std::sqrt(epsilon()) * scale)
      throw LinalgError("eigsh: the matrix is not symmetric or Hermitian");
  }

  State solve_dense() {
    const linalg::Eigh whole = linalg::eigh(sparse::to_dense(a_));
    values_ = whole.values.to_vector<double>();
    rank_values();
    return finish(whole, std::nullopt);
  }

  void continue_at_random() {
    Array vector = noise();
    if (kept_ > 0) vector = project(known(kept_), project(known(kept_), vector).rest).rest;
    basis_[{kept_, all}].assign(vector / linalg::norm(vector));
  }

  /// Gives the length of what the last product has outside the basis.
  Array fill_basis() {
    const Array spare = noise().evaluate();
    Array coupling = spare;
    for (std::int64_t j = kept_; j < size_; ++j) {
      const Projection first = project(known(j + 1), sparse::dot(a_, basis_[{j, all}]));
      // In an invariant subspace only rounding is left, and a random vector takes its place.
      const Array is_closed =
          (linalg::norm(first.rest) <= linalg::norm(first.coefficients) * (8 * epsilon())).evaluate();
      const Projection second = project(known(j + 1), where(is_closed, roll(spare, j, 0), first.rest));
      const Array length = linalg::norm(second.rest).evaluate();
      projection_[{Range{0, j}, j}].assign(first.coefficients + where(is_closed, 0, second.coefficients));
      basis_[{j + 1, all}].assign(second.rest / length);
      coupling = where(is_closed, 0, length);
    }
    return coupling;
  }

  double merit(std::int64_t index) const {
    const double value = values_[index];
    return options_.which == Eigenvalues::Largest    ? value
           : options_.which == Eigenvalues::Smallest ? -value
                                                     : std::abs(value);
  }

  void rank_values() {
    ranking_.resize(values_.size());
    std::iota(ranking_.begin(), ranking_.end(), 0);
    std::ranges::stable_sort(ranking_, std::greater(), [&](std::int64_t index) { return merit(index); });
  }

  std::span<const std::int64_t> best(std::int64_t count) const { return std::span(ranking_).first(count); }

  double tolerance_for(std::int64_t index) const {
    const double norm = std::max(std::abs(values_.front()), std::abs(values_.back()));
    return std::max(options_.tolerance * std::abs(values_[index]), epsilon() * norm);
  }

  bool is_converged(std::int64_t index) const { return residuals_[index] <= tolerance_for(index); }

  /// Whether the best of the unwanted values is known well enough to be sure that it is unwanted.
  bool is_next_resolved() const {
    const std::int64_t next = ranking_[options_.count];
    return is_converged(next) || residuals_[next] <= (merit(ranking_[options_.count - 1]) - merit(next)) / 100;
  }

  bool is_unchanged() const {
    return std::ranges::equal(confirmed_, best(options_.count), [&](double before, std::int64_t index) {
      return merit(index) - before <= 64 * tolerance_for(index);
    });
  }

  Array chosen(std::int64_t count) const {
    std::vector<std::int64_t> indices(best(count).begin(), best(count).end());
    std::ranges::sort(indices);
    return array(indices, {count}, a_.device());
  }

  void restart(const linalg::Eigh& small, std::int64_t kept) {
    const Array indices = chosen(kept);
    known(kept).assign(dot(transposed(take(small.vectors, indices, 1)), known(size_)).evaluate());
    basis_[{kept, all}].assign(basis_[{size_, all}]);
    projection_ = diag(pad(take(small.values, indices), {0}, {size_ - kept})).cast(a_.dtype());
    kept_ = kept;
  }

  State finish(const linalg::Eigh& small, const std::optional<Array>& basis) {
    const Array indices = chosen(options_.count);
    const Array vectors = take(small.vectors, indices, 1);
    results = {take(small.values, indices).evaluate(), (basis ? dot(transposed(*basis), vectors) : vectors).evaluate()};
    return State::Done;
  }

  [[noreturn]] void fail_to_converge() const {
    double worst = 0;
    for (const std::int64_t each : best(options_.count + (confirmed_.empty() ? 0 : 1)))
      worst = std::max(worst, residuals_[each]);
    fail<LinalgError>("eigsh: no convergence in {} restarts: the greatest residual is {:.3g}; try a larger basis",
                      restarts_ - 1, worst);
  }

  Matrix a_;
  EigshOptions options_;
  std::int64_t size_;
  Generator generator_;
  Array basis_;       ///< rows
  Array projection_;  ///< the upper triangle of the matrix in that basis
  std::int64_t kept_ = 0;
  std::int64_t restarts_ = 0;

  // Of the Ritz pairs, whose values ascend.
  std::vector<double> values_;
  std::vector<double> residuals_;
  std::vector<std::int64_t> ranking_;  ///< the most wanted first
  std::vector<double> confirmed_;      ///< the merits of the wanted ones, when they last converged
};

}  // namespace

std::shared_ptr<Iteration> start_lanczos(const Matrix& a, const EigshOptions& options) {
  refuse_in_trace("eigsh", "call it outside");
  refuse_derivative("eigsh", a.data());
  if (a.rows() != a.columns()) fail<ShapeError>("eigsh: shape {} is not square", dims_of(a));
  if (options.count < 1 || options.count > a.rows())
    fail<ArgumentError>("eigsh: cannot find {} eigenvalues of a matrix of shape {}", options.count, dims_of(a));
  if (options.basis_size.value_or(INT64_MAX) < options.count + 3)
    fail<ArgumentError>("eigsh: {} eigenvalues need a basis of at least {}", options.count, options.count + 3);
  if (!(options.tolerance >= 0) || options.max_restarts.value_or(0) < 0)
    throw ArgumentError("eigsh: the tolerance and the restarts must be at least 0");
  return std::make_shared<Lanczos>(a, options);
}

}  // namespace curium::detail
