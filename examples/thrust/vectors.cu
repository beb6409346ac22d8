// Host code that uses Thrust on memory that Ruby's arrays own.
#include <thrust/count.h>
#include <thrust/execution_policy.h>
#include <thrust/sort.h>
#include <thrust/unique.h>

#include <cstddef>

struct Above {
  float limit;

  __host__ __device__ bool operator()(float score) const { return score > limit; }
};

extern "C" std::size_t count_above(const float* scores, std::size_t count, float limit) {
  return thrust::count_if(thrust::device, scores, scores + count, Above{limit});
}

/// Moves each player's best score to the front, in the order of the players, and returns how many there are.
extern "C" std::size_t keep_best(int* players, float* scores, std::size_t count) {
  thrust::sort_by_key(thrust::device, scores, scores + count, players, thrust::greater<float>());
  thrust::stable_sort_by_key(thrust::device, players, players + count, scores);
  return thrust::unique_by_key(thrust::device, players, players + count, scores).first - players;
}
