#include "curium/random.hpp"

#include <optional>

#include "curium/generator.hpp"
#include "guard.hpp"

using namespace curium;
using namespace curium::capi;

namespace {

Generator generator_at(curium_generator handle) { return object_at<Generator>(handle, "a generator"); }

std::optional<std::uint64_t> seed_from(const uint64_t* seed) {
  return seed != nullptr ? std::optional(*seed) : std::nullopt;
}

Array drawn_from(const Generator& generator, curium_distribution distribution, const Dims& shape,
                 const std::vector<Operand>& given, DType dtype) {
  enum_of<int>(distribution, CURIUM_DISTRIBUTION_BINOMIAL + 1, "distribution");
  const bool takes_one = distribution == CURIUM_DISTRIBUTION_POISSON || distribution == CURIUM_DISTRIBUTION_EXPONENTIAL;
  if (given.size() != (takes_one ? 1 : 2)) reject_value(std::ssize(given), "count of this distribution's parameters");
  switch (distribution) {
    case CURIUM_DISTRIBUTION_UNIFORM: return generator.uniform(shape, given[0], given[1], dtype);
    case CURIUM_DISTRIBUTION_NORMAL: return generator.normal(shape, given[0], given[1], dtype);
    case CURIUM_DISTRIBUTION_LOG_NORMAL: return generator.log_normal(shape, given[0], given[1], dtype);
    case CURIUM_DISTRIBUTION_INTEGERS: return generator.integers(shape, given[0], given[1], dtype);
    case CURIUM_DISTRIBUTION_POISSON: return generator.poisson(shape, given[0], dtype);
    case CURIUM_DISTRIBUTION_EXPONENTIAL: return generator.exponential(shape, given[0], dtype);
    case CURIUM_DISTRIBUTION_GAMMA: return generator.gamma(shape, given[0], given[1], dtype);
    case CURIUM_DISTRIBUTION_BETA: return generator.beta(shape, given[0], given[1], dtype);
    default: return generator.binomial(shape, given[0], given[1], dtype);
  }
}

}  // namespace

curium_status curium_seed(const uint64_t* seed, curium_call* call) {
  return guard(call, [&] { curium::seed(seed_from(seed)); });
}

curium_status curium_array_uniform(curium_dtype dtype, curium_device device, const int64_t* shape, int32_t rank,
                                   const curium_value* low, const curium_value* high, curium_array* result,
                                   curium_call* call) {
  return give_handle(result, call, [&] {
    return uniform(dims_from(shape, rank, "shape"), scalar_from(low), scalar_from(high), dtype_from(dtype),
                   device_from(device));
  });
}

curium_status curium_array_normal(curium_dtype dtype, curium_device device, const int64_t* shape, int32_t rank,
                                  const curium_value* mean, double deviation, curium_array* result, curium_call* call) {
  return give_handle(result, call, [&] {
    return normal(dims_from(shape, rank, "shape"), scalar_from(mean), deviation, dtype_from(dtype),
                  device_from(device));
  });
}

curium_status curium_generator_new(curium_engine engine, curium_device device, const uint64_t* seed, int64_t dimensions,
                                   curium_generator* result, curium_call* call) {
  return give_handle(result, call, [&] {
    return Generator({seed_from(seed), enum_of<RandomEngine>(engine, random_engine_count, "engine"), dimensions},
                     device_from(device));
  });
}

curium_status curium_generator_seed(curium_generator generator, uint64_t* seed, curium_call* call) {
  return give(seed, call, [&] { return generator_at(generator).seed(); });
}

curium_status curium_generator_state(curium_generator generator, uint64_t* seed, uint64_t* counter, curium_call* call) {
  return guard(call, [&] {
    const GeneratorState state = generator_at(generator).state();
    std::tie(pointee(seed, "seed"), pointee(counter, "counter")) = std::tuple(state.seed, state.counter);
  });
}

curium_status curium_generator_restore(curium_generator generator, uint64_t seed, uint64_t counter, curium_call* call) {
  return guard(call, [&] { generator_at(generator).restore({seed, counter}); });
}

curium_status curium_generator_uniform(curium_generator generator, curium_dtype dtype, const int64_t* shape,
                                       int32_t rank, double low, double high, curium_array* result, curium_call* call) {
  return give_handle(result, call, [&] {
    return generator_at(generator).uniform(dims_from(shape, rank, "shape"), low, high, dtype_from(dtype));
  });
}

curium_status curium_generator_normal(curium_generator generator, curium_dtype dtype, const int64_t* shape,
                                      int32_t rank, double mean, double deviation, curium_array* result,
                                      curium_call* call) {
  return give_handle(result, call, [&] {
    return generator_at(generator).normal(dims_from(shape, rank, "shape"), mean, deviation, dtype_from(dtype));
  });
}

curium_status curium_generator_log_normal(curium_generator generator, curium_dtype dtype, const int64_t* shape,
                                          int32_t rank, double mean, double deviation, curium_array* result,
                                          curium_call* call) {
  return give_handle(result, call, [&] {
    return generator_at(generator).log_normal(dims_from(shape, rank, "shape"), mean, deviation, dtype_from(dtype));
  });
}

curium_status curium_generator_integers(curium_generator generator, curium_dtype dtype, const int64_t* shape,
                                        int32_t rank, const curium_value* low, const curium_value* high,
                                        curium_array* result, curium_call* call) {
  return give_handle(result, call, [&] {
    return generator_at(generator).integers(dims_from(shape, rank, "shape"), scalar_from(low),
                                            high != nullptr ? std::optional(scalar_from(high)) : std::nullopt,
                                            dtype_from(dtype));
  });
}

curium_status curium_generator_poisson(curium_generator generator, curium_dtype dtype, const int64_t* shape,
                                       int32_t rank, double mean, curium_array* result, curium_call* call) {
  return give_handle(result, call, [&] {
    return generator_at(generator).poisson(dims_from(shape, rank, "shape"), mean, dtype_from(dtype));
  });
}

curium_status curium_generator_draw(curium_generator generator, curium_distribution distribution, curium_dtype dtype,
                                    const int64_t* shape, int32_t rank, const curium_value* parameters, int32_t count,
                                    curium_array* result, curium_call* call) {
  return give_handle(result, call, [&] {
    return drawn_from(generator_at(generator), distribution, dims_from(shape, rank, "shape"),
                      operands_from(parameters, count), dtype_from(dtype));
  });
}

curium_status curium_generator_choice(curium_generator generator, const int64_t* shape, int32_t rank, int64_t count,
                                      curium_array weights, int32_t replaces, curium_array* result, curium_call* call) {
  return give_handle(result, call, [&] {
    return generator_at(generator).choice(dims_from(shape, rank, "shape"), count,
                                          weights != 0 ? std::optional(array_at(weights)) : std::nullopt,
                                          replaces != 0);
  });
}

curium_status curium_generator_permutation(curium_generator generator, int64_t count, curium_array* result,
                                           curium_call* call) {
  return give_handle(result, call, [&] { return generator_at(generator).permutation(count); });
}
