#include "ops/sparse/krylov.hpp"

#include "curium/arranging.hpp"
#include "curium/creation.hpp"
#include "curium/dot.hpp"
#include "curium/elementwise.hpp"
#include "curium/reductions.hpp"
#include "ops/linalg/matrices.hpp"
#include "ops/sparse/pattern.hpp"
#include "types/promotion.hpp"

namespace curium::detail {
namespace {

class Cg final : public KrylovRun {
 public:
  explicit Cg(const Start& start) : KrylovRun(start, start.r), r_squared_(squared_length(start.r)) {}

  void step(const Array& z) override {
    const Array rho = z.is(wanted()) ? r_squared_ : real_inner_product(wanted(), z);
    const Array p = (last_ ? z + ((rho / last_->rho) * last_->p) : z.copy()).evaluate();
    const Array q = sparse::dot(a(), p);
    const Array alpha = (rho / real_inner_product(p, q)).evaluate();
    want(wanted() - (alpha * q));
    move(alpha, p, wanted());
    r_squared_ = squared_length(wanted());
    go_on_while(r_squared_ > square(threshold()));
    last_ = {p, rho};
  }

 private:
  struct Last {
    Array p;
    Array rho;
  };

  static Array real_inner_product(const Array& a, const Array& b) {
    return (is_complex(a.dtype()) ? real(inner_product(a, b)) : inner_product(a, b)).evaluate();
  }

  Array r_squared_;
  std::optional<Last> last_;
};

class BiCgStab final : public KrylovRun {
 public:
  explicit BiCgStab(const Start& start)
      : KrylovRun(start, start.r), shadow_(start.r), r_(start.r), p_(start.r), rho_(inner_product(r_, r_)) {}

  void step(const Array& z) override {
    const Array product = sparse::dot(a(), z).evaluate();
    const Array size =
        (half_ ? inner_product(product, r_) / squared_length(product) : rho_ / inner_product(shadow_, product))
            .evaluate();
    r_ = r_ - (size * product);
    move(size, z, r_);
    go_on_while(squared_length(r_) > square(threshold()));
    if (!half_) {
      half_ = {size, product};
      return want(r_);
    }
    const Array rho = inner_product(shadow_, r_).evaluate();
    p_ = (r_ + (((rho / rho_) * (half_->alpha / size)).evaluate() * (p_ - (size * half_->v)))).evaluate();
    rho_ = rho;
    half_.reset();
    want(p_);
  }

 private:
  /// What the first step of an iteration leaves for the second.
  struct Half {
    Array alpha;
    Array v;
  };

  Array shadow_;
  Array r_;
  Array p_;
  Array rho_;
  std::optional<Half> half_;
};

/// Flexible GMRES, preconditioned on the right. It keeps the pseudo-inverse of the Hessenberg matrix, whose first
/// column is the least-squares solution, so that no triangular solve waits for the host.
class Gmres final : public KrylovRun {
 public:
  Gmres(const Start& start, std::int64_t restart, bool is_preconditioned)
      : KrylovRun(start, start.r),
        size_(restart),
        basis_(zeros({size_ + 1, start.r.size()}, start.r.dtype(), start.r.device())),
        inverse_(zeros({size_, size_ + 1}, start.r.dtype(), start.r.device())),
        open_row_(unit(size_ + 1, 0)) {
    if (is_preconditioned) directions_ = zeros({size_, start.r.size()}, start.r.dtype(), start.r.device());
    basis_[{0, all}].assign(where(is_active(), start.r, 0));
  }

  bool is_full() const override { return steps_ == size_; }

  void step(const Array& z) override {
    const std::int64_t j = steps_++;
    const Array known = take_rows(basis_, 0, j + 1);
    const Projection first = project(known, sparse::dot(a(), z));
    const Projection second = project(known, first.rest);
    const Array h = pad(first.coefficients + second.coefficients, {0}, {size_ - j}).evaluate();
    const Array below = sqrt(squared_length(second.rest)).evaluate();

    // A Givens rotation of the open row with the next clears the element below the diagonal.
    const Array above = sum(open_row_ * h).evaluate();
    const Array rho = hypot(abs(above), below).evaluate();
    const Array next = unit(size_ + 1, j + 1);
    const Array closed_row = ((conjugated(above) * open_row_) + (below * next)) / rho;
    const Array column = (unit(size_, j) - sum(inverse_ * h, {.axes = {1}})) / rho;
    go_on_while((rho > 0) & is_finite(rho));
    inverse_ = where(is_active(), inverse_ + (as_column(column) * closed_row), inverse_).evaluate();
    if (directions_) (*directions_)[{j, all}].assign(where(is_active(), z, 0));
    open_row_ = (((above * next) - (below * open_row_)) / rho).evaluate();

    go_on_while(abs(open_row_[{0}]) > threshold());
    want(where(is_active(), second.rest / below, 0).evaluate());
    basis_[{j + 1, all}].assign(wanted());
  }

  Array solution() const override {
    return dot(inverse_[{all, 0}], directions_ ? *directions_ : take_rows(basis_, 0, size_));
  }

 private:
  Array unit(std::int64_t length, std::int64_t place) const {
    return (counting_to(length, basis_.device()) == place).cast(basis_.dtype());
  }

  std::int64_t size_;
  std::int64_t steps_ = 0;
  Array basis_;
  std::optional<Array> directions_;  ///< the basis, preconditioned
  Array inverse_;
  Array open_row_;  ///< the last row of the rotations so far
};

/// Paige and Saunders's recurrences, with `v` normalised in the preconditioner's inner product.
class Lsqr final : public KrylovRun {
 public:
  Lsqr(const Start& start, const sparse::Matrix& adjoint, Array normal_weights)
      : KrylovRun(start, sparse::dot(adjoint, start.r)),
        adjoint_(adjoint),
        normal_weights_(std::move(normal_weights)),
        u_(start.r),
        w_(zeros(wanted().shape(), u_.dtype(), u_.device())),
        c_(number(-1)),
        s_(number(0)),
        rho_(number(1)),
        residual_(number(1)) {}

  void step(const Array& z) override {
    const Array alpha = sqrt(abs(inner_product(wanted(), z))).evaluate();
    const Array v = (z / alpha).evaluate();
    w_ = (v - ((s_ * alpha / rho_) * w_)).evaluate();
    const Array u = (sparse::dot(a(), v) - (alpha * u_)).evaluate();
    const Array beta = sqrt(squared_length(u)).evaluate();
    u_ = u / where(beta > 0, beta, 1);

    const Array rho_bar = -c_ * alpha;
    rho_ = hypot(rho_bar, beta);
    c_ = rho_bar / rho_;
    s_ = beta / rho_;
    const Array size = c_ * residual_ / rho_;
    residual_ = s_ * residual_;
    evaluate_all(std::array{rho_, c_, s_, size, residual_});

    want(sparse::dot(adjoint_, u_) - ((beta / alpha) * wanted()));
    move(size, w_, wanted());
    go_on_while((residual_ > threshold()) & (abs(c_) * sqrt(squared_length(wanted() * normal_weights_)) > 1));
  }

 private:
  Array number(double value) const { return full({}, value, real_type(u_.dtype()), u_.device()); }

  sparse::Matrix adjoint_;
  Array normal_weights_;
  Array u_;
  Array w_;
  Array c_;
  Array s_;
  Array rho_;
  Array residual_;
};

}  // namespace

KrylovRun::KrylovRun(const Start& start, Array wanted)
    : a_(start.a),
      threshold_(start.threshold),
      wanted_(std::move(wanted)),
      x_(zeros({a_.columns()}, start.r.dtype(), a_.device())),
      is_active_(start.is_active) {}

void KrylovRun::move(const Array& size, const Array& direction, const Array& residual) {
  is_active_ = is_active_ & is_finite(size);
  x_ = where(is_active_, x_ + (size * direction), x_);
  evaluate_all(std::array{x_, residual});
}

void KrylovRun::go_on_while(const Array& condition) { is_active_ = (is_active_ & condition).evaluate(); }

std::unique_ptr<KrylovRun> start_cg(const KrylovRun::Start& start) { return std::make_unique<Cg>(start); }
std::unique_ptr<KrylovRun> start_bicgstab(const KrylovRun::Start& start) { return std::make_unique<BiCgStab>(start); }

std::unique_ptr<KrylovRun> start_gmres(const KrylovRun::Start& start, std::int64_t restart, bool is_preconditioned) {
  return std::make_unique<Gmres>(start, restart, is_preconditioned);
}

std::unique_ptr<KrylovRun> start_lsqr(const KrylovRun::Start& start, const sparse::Matrix& adjoint,
                                      const Array& normal_weights) {
  return std::make_unique<Lsqr>(start, adjoint, normal_weights);
}

Array inner_product(const Array& a, const Array& b) { return sum(conjugated(a) * b); }

Array squared_length(const Array& vector) {
  return sum(is_complex(vector.dtype()) ? square(real(vector)) + square(imag(vector)) : square(vector)).evaluate();
}

Projection project(const Array& rows, const Array& vector) {
  const Array coefficients = conjugated(dot(rows, conjugated(vector))).evaluate();
  return {coefficients, (vector - dot(coefficients, rows)).evaluate()};
}

}  // namespace curium::detail
