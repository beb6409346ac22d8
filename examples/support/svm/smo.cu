// The steps of smo.rb, in one block of whole warps. Each thread keeps one point's weight and slope in registers.

constexpr int warp_size = 32;
constexpr unsigned whole_warp = 0xFFFFFFFF;

struct Best {
  double value;
  int thread;
};

__device__ Best best_in_warp(Best own) {
  double greatest = own.value;
  for (int distance = warp_size / 2; distance > 0; distance /= 2) {
    greatest = fmax(greatest, __shfl_xor_sync(whole_warp, greatest, distance));
  }
  const int first_lane = __ffs(__ballot_sync(whole_warp, own.value == greatest)) - 1;
  return {greatest, __shfl_sync(whole_warp, own.thread, first_lane)};
}

/// The greatest of the threads' values, and the first thread that has it. The block must synchronise before it
/// uses the same `of_warps` again.
__device__ Best best_in_block(double value, Best* of_warps) {
  const int lane = threadIdx.x % warp_size;
  const Best of_warp = best_in_warp({value, static_cast<int>(threadIdx.x)});
  if (lane == 0) of_warps[threadIdx.x / warp_size] = of_warp;
  __syncthreads();
  return best_in_warp(of_warps[lane < blockDim.x / warp_size ? lane : 0]);
}

__global__ void __launch_bounds__(MAX_POINTS) smo(const double* kernel, double* weights, const double* slopes,
                                                  const double* ceilings, double cost, int count, double tolerance) {
  __shared__ Best of_warps[MAX_POINTS / warp_size];
  __shared__ double room_to, amount_from;
  constexpr double lowest = -1e300;

  // The threads past the last point have no room either way, so they are never chosen.
  const int own = threadIdx.x;
  const bool has_point = own < count;
  const double ceiling = has_point ? ceilings[own] : 0;
  const double floor = has_point ? ceiling - cost : 0;
  double weight = has_point ? weights[own] : 0;
  double slope = has_point ? slopes[own] : 0;
  const auto kernel_with = [&](int other) { return has_point ? kernel[other * count + own] : 0; };

  for (int step = 0; step < STEPS_PER_POINT * count; ++step) {
    const double above = ceiling - weight;
    const double below = weight - floor;
    const Best to = best_in_block(above > 0 ? slope : lowest, of_warps);
    const double with_to = kernel_with(to.thread);
    const double gap = below > 0 ? fmax(to.value - slope, 0.0) : 0;
    if (!__syncthreads_or(gap >= tolerance)) break;

    const double wanted = gap / fmax(2 - 2 * with_to, LEAST_CURVATURE);
    const int from = best_in_block(gap * wanted, of_warps).thread;
    const double with_from = kernel_with(from);
    if (own == to.thread) room_to = above;
    if (own == from) amount_from = fmin(wanted, below);
    __syncthreads();

    const double amount = fmin(room_to, amount_from);
    if (own == to.thread) weight = amount == above ? ceiling : weight + amount;
    if (own == from) weight = amount == below ? floor : weight - amount;
    slope -= (with_to - with_from) * amount;
  }
  if (has_point) weights[own] = weight;
}
