// The algorithms of blocks.rb.

__global__ void mandelbrot(long* counts, const double* res, const double* ims, int side) {
  const int point = blockIdx.x * blockDim.x + threadIdx.x;
  if (point >= side * side) return;
  const double re = res[point % side], im = ims[point / side];
  double x = 0, y = 0;
  int count = 0;
  for (; count < 500 && x * x + y * y <= 4; ++count) {
    const double next = x * x - y * y + re;
    y = 2 * x * y + im;
    x = next;
  }
  counts[point] = count;
}

__device__ float distance(float x, float y, float z) {
  const float ring = sqrtf(x * x + z * z) - 2;
  return fminf(fminf(sqrtf(x * x + y * y + z * z) - 1, sqrtf(ring * ring + y * y) - 0.25f), y + 1.5f);
}

__global__ void ray_marcher(float* depths, const float* us, const float* vs, int side) {
  const int point = blockIdx.x * blockDim.x + threadIdx.x;
  if (point >= side * side) return;
  const float u = us[point % side], v = vs[point / side];
  const float scale = 1 / sqrtf(u * u + v * v + 1);
  float depth = 0;
  for (int count = 0; count < 128; ++count) {
    const float step = distance(u * scale * depth, v * scale * depth, scale * depth - 4);
    if (step < 1e-3f || depth > 50) break;
    depth += step;
  }
  depths[point] = depth;
}

// SplitMix64.
__device__ unsigned long next_bits(unsigned long& state) {
  unsigned long bits = state += 0x9E3779B97F4A7C15;
  bits = (bits ^ (bits >> 30)) * 0xBF58476D1CE4E5B9;
  bits = (bits ^ (bits >> 27)) * 0x94D049BB133111EB;
  return bits ^ (bits >> 31);
}

__device__ double uniform(unsigned long& state) { return (next_bits(state) >> 11) * 0x1p-53; }

__global__ void pricer(double* payoffs, const double* spots, int paths) {
  const int path = blockIdx.x * blockDim.x + threadIdx.x;
  if (path >= paths) return;
  unsigned long state = path;
  state = next_bits(state);
  double price = spots[path], total = 0;
  for (int day = 0; day < 252; ++day) {
    const double radius = 0.2 * sqrt(1.0 / 252) * sqrt(-2 * log(1 - uniform(state)));
    price *= exp(0.03 / 252 + radius * cos(6.283185307179586 * uniform(state)));
    total += price;
  }
  payoffs[path] = fmax(total / 252 - 100, 0.0);
}

__global__ void median(float* filtered, const float* image, int side) {
  const int point = blockIdx.x * blockDim.x + threadIdx.x;
  if (point >= side * side) return;
  const int i = point / side, j = point % side;
  float window[25];
#pragma unroll
  for (int k = 0; k < 25; ++k)
    window[k] = image[min(max(i + k / 5 - 2, 0), side - 1) * side + min(max(j + k % 5 - 2, 0), side - 1)];
#pragma unroll
  for (int a = 0; a < 13; ++a) {
#pragma unroll
    for (int b = a + 1; b < 25; ++b) {
      if (window[b] < window[a]) {
        const float held = window[a];
        window[a] = window[b];
        window[b] = held;
      }
    }
  }
  filtered[point] = window[12];
}
