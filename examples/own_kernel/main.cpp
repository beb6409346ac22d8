#include <curium/curium.hpp>
#include <iostream>

#include "moving_average.hpp"

int main() {
  try {
    const curium::Array squares = curium::square(curium::seq({6}) * 3);
    const curium::Array smooth = MovingAverage(1)(squares);
    for (const float mean : smooth.to_vector<float>()) std::cout << mean << ' ';
    std::cout << "\nsum " << curium::sum(smooth).item<double>() << '\n';
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
  }
}
