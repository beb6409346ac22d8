#include "curium/nn.hpp"
#include "guard.hpp"

using namespace curium;
using namespace curium::capi;

curium_status curium_sgd_step(const curium_array* parameters, const curium_array* gradients,
                              const curium_array* velocities, int32_t count, curium_array rate, double momentum,
                              double weight_decay, int32_t nesterov, curium_call* call) {
  return guard(call, [&] {
    nn::sgd_step(arrays_from(parameters, count), arrays_from(gradients, count),
                 arrays_from(velocities, momentum == 0 ? 0 : count), array_at(rate),
                 {momentum, weight_decay, nesterov != 0});
  });
}

curium_status curium_adam_step(const curium_array* parameters, const curium_array* gradients, const curium_array* means,
                               const curium_array* squares, int32_t count, curium_array steps, curium_array rate,
                               double beta1, double beta2, double eps, double weight_decay, int32_t decouples_decay,
                               curium_call* call) {
  return guard(call, [&] {
    nn::adam_step(arrays_from(parameters, count), arrays_from(gradients, count), arrays_from(means, count),
                  arrays_from(squares, count), array_at(steps), array_at(rate),
                  {beta1, beta2, eps, weight_decay, decouples_decay != 0});
  });
}
