#pragma once

#include <curium/array.hpp>

/// Smooths a signal on the GPU.
class MovingAverage {
 public:
  explicit MovingAverage(int radius) : radius_(radius) {}

  /// The mean of each element and its neighbours within the radius, in row-major order, as SFloat.
  curium::Array operator()(const curium::Array& signal) const;

 private:
  int radius_;
};
