#pragma once

#include <memory>

#include "curium/sparse.hpp"

namespace curium::detail {

/// A Krylov method's run on `a x = r` from `x = 0`, for an `r` of length 1, so that no square overflows.
///
/// It never reads a value on the host. Once it has converged or broken down, it is no longer active, and its later
/// steps leave `x` as it is. So the result does not depend on how often the host looks.
class KrylovRun {
 public:
  struct Start {
    sparse::Matrix a;
    Array r;
    Array threshold;  ///< of the residual's length
    Array is_active;
  };

  KrylovRun(const Start& start, Array wanted);
  virtual ~KrylovRun() = default;

  /// What the next step needs preconditioned.
  const Array& wanted() const { return wanted_; }
  virtual void step(const Array& preconditioned) = 0;

  const Array& is_active() const { return is_active_; }
  /// Whether it has no room for another step.
  virtual bool is_full() const { return false; }
  virtual Array solution() const { return x_; }

 protected:
  /// Adds to `x`, unless the size is not finite, which is a breakdown. It stores the new residual in the same pass.
  void move(const Array& size, const Array& direction, const Array& residual);
  void go_on_while(const Array& condition);

  const sparse::Matrix& a() const { return a_; }
  const Array& threshold() const { return threshold_; }
  void want(Array vector) { wanted_ = std::move(vector); }

 private:
  sparse::Matrix a_;
  Array threshold_;
  Array wanted_;
  Array x_;
  Array is_active_;
};

std::unique_ptr<KrylovRun> start_cg(const KrylovRun::Start& start);
/// An iteration is two steps.
std::unique_ptr<KrylovRun> start_bicgstab(const KrylovRun::Start& start);
std::unique_ptr<KrylovRun> start_gmres(const KrylovRun::Start& start, std::int64_t restart, bool is_preconditioned);
/// It also stops once the adjoint times the residual, scaled by `normal_weights`, is no longer than the residual.
std::unique_ptr<KrylovRun> start_lsqr(const KrylovRun::Start& start, const sparse::Matrix& adjoint,
                                      const Array& normal_weights);

/// The first is conjugated.
Array inner_product(const Array& a, const Array& b);
Array squared_length(const Array& vector);

/// One pass of Gram-Schmidt against orthonormal rows. Two leave a vector orthogonal to them, to rounding.
struct Projection {
  Array coefficients;
  Array rest;
};
Projection project(const Array& rows, const Array& vector);

}  // namespace curium::detail
