#include "objects.hpp"

#include <array>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <stdexcept>
#include <utility>
#include <vector>

namespace curium::calls {

const char* const opencl_source =
    "__kernel void add(__global const double* x, __global double* y, int n) {"
    "  if (get_global_id(0) < n % 5u) y[get_global_id(0)] += x[get_global_id(0)];"
    "}";

namespace {

constexpr const char* cuda_source =
    "__global__ void add(const double* x, double* y, int n) {"
    "  if (threadIdx.x < n % 5u) y[threadIdx.x] += x[threadIdx.x];"
    "}";

constexpr std::uint64_t seed = 7;

using Lengths = std::vector<std::int64_t>;

void require(curium_status status) {
  if (status != CURIUM_OK) throw std::runtime_error("cannot make an object: status " + std::to_string(status));
}

/// The handle that a function gives after those arguments.
template <class Function, class... Arguments>
curium_handle from(Function function, Arguments... arguments) {
  curium_handle result = 0;
  require(function(arguments..., &result, nullptr));
  return result;
}

/// Releases a handle on the way to an object, also where a fuzzer's earlier calls make a later step fail.
class Held {
 public:
  explicit Held(curium_handle handle) : handle_(handle) {}
  ~Held() { curium_release(handle_, nullptr); }
  Held(const Held&) = delete;
  Held& operator=(const Held&) = delete;

  const curium_handle& operator*() const { return handle_; }
  curium_handle take() { return std::exchange(handle_, 0); }

 private:
  curium_handle handle_;
};

curium_value operand(curium_array array) { return {CURIUM_VALUE_ARRAY, {.array = array}}; }
curium_value whole(std::int64_t number) { return {CURIUM_VALUE_INTEGER, {.integer = number}}; }

template <class T>
curium_array stored(curium_dtype dtype, curium_device device, const Lengths& shape, const std::vector<T>& elements) {
  return from(curium_array_from_bytes, dtype, device, shape.data(), shape.size(), elements.data(),
              elements.size() * sizeof(T));
}

curium_array doubles(curium_device device, const Lengths& shape, const std::vector<double>& elements) {
  return stored(CURIUM_DFLOAT, device, shape, elements);
}

curium_array counting(curium_dtype dtype, curium_device device, const Lengths& shape, std::int64_t step) {
  const curium_value first = whole(1);
  const curium_value stride = whole(step);
  return from(curium_array_seq, dtype, device, shape.data(), shape.size(), &first, &stride);
}

curium_array evaluated(curium_array array) {
  require(curium_array_evaluate(array, nullptr));
  return array;
}

curium_array applied(curium_op op, const std::array<curium_value, 2>& operands) {
  return from(curium_apply, op, operands.data(), operands.size());
}

curium_array indexed(curium_array array, const curium_index& index) {
  return from(curium_array_index, array, &index, 1);
}

/// They take long to compile and never change, so each is made once.
curium_program shared_program(curium_device device) {
  static std::map<curium_device, curium_program> programs;
  curium_program_options options{};
  options.language = device == CURIUM_CPU ? CURIUM_LANGUAGE_OPENCL : CURIUM_LANGUAGE_CUDA;
  options.device = device;
  if (!programs.contains(device))
    programs[device] = from(curium_program_new, device == CURIUM_CPU ? opencl_source : cuda_source, &options);
  return programs[device];
}

struct ScratchFolder {
  ScratchFolder() {
    if (mkdtemp(path.data()) == nullptr) throw std::runtime_error("cannot make " + path);
    std::ofstream(path + "/program.cl") << opencl_source;
    std::ofstream(path + "/matrix.mtx") << "%%MatrixMarket matrix coordinate real symmetric\n2 2 2\n2 1 3\n1 1 5\n";
    const curium_array vector = counting(CURIUM_DFLOAT, CURIUM_CPU, {6}, 1);
    require(curium_array_save(vector, (path + "/vector.npy").c_str(), nullptr));
    const curium_named_array named{"vector", vector};
    require(curium_archive_save((path + "/vector.safetensors").c_str(), &named, 1, nullptr, 0, 0, nullptr));
    require(curium_release(vector, nullptr));
  }
  ~ScratchFolder() {
    std::error_code ignored;
    std::filesystem::remove_all(path, ignored);
  }

  std::string path = std::filesystem::temp_directory_path() / "curium-calls-XXXXXX";
};

}  // namespace

std::string scratch_path(const std::string& name) {
  static const ScratchFolder folder;
  return folder.path + "/" + name;
}

Objects::Objects(curium_device device) : device_(device) { require(curium_seed(&seed, nullptr)); }

Objects::~Objects() {
  for (const auto& [object, handle] : made_) {
    if (object != Object::Program) curium_release(handle, nullptr);  // a sample may have done so
  }
}

curium_handle Objects::operator[](Object object) {
  if (const auto found = made_.find(object); found != made_.end()) return found->second;
  const curium_handle handle = is_array(object) ? make_array(object) : make_other(object);
  return made_[object] = handle;
}

curium_handle Objects::make_array(Object object) {
  using enum Object;
  Objects& all = *this;
  const std::int64_t one = 1;
  const std::int64_t six = 6;
  switch (object) {
    case Vector: return doubles(device_, {6}, {3, -1, 4, 1, 5, 4});
    case Doubled: return applied(CURIUM_OP_MULTIPLY, {operand(all[Vector]), whole(2)});
    case Middle: return indexed(all[Vector], {CURIUM_INDEX_RANGE, 0, 1, 4, 1, 0});
    case Picked: return indexed(all[Vector], {CURIUM_INDEX_ARRAY, 0, 0, 0, 0, all[Positions]});
    case Permuted: return indexed(all[Vector], {CURIUM_INDEX_ARRAY, 0, 0, 0, 0, all[Pivots]});
    case Matrix: return doubles(device_, {4, 4}, {9, 1, 2, 0, 1, 7, 1, 3, 2, 1, 8, 1, 0, 3, 1, 6});
    case Transposed: return from(curium_array_transpose, all[Matrix], nullptr, 0);
    case Totals: return from(curium_reduce, CURIUM_REDUCE_SUM, all[Matrix], &one, 1, CURIUM_KEEPDIMS);
    case Centred: return applied(CURIUM_OP_SUBTRACT, {operand(all[Matrix]), operand(all[Totals])});
    case Wide: return doubles(device_, {2, 3}, {1, 2, 3, 5, 8, 13});
    case Single: return doubles(device_, {1}, {2.5});
    case Ascending: return counting(CURIUM_DFLOAT, device_, {4}, 1);
    case Positions: return stored<std::int32_t>(CURIUM_INT32, device_, {4}, {0, 2, 2, 1});
    case Pivots: return evaluated(counting(CURIUM_INT32, device_, {4}, 1));
    case Integers: return evaluated(counting(CURIUM_INT32, device_, {4, 4}, 3));
    case Mask: return applied(CURIUM_OP_GREATER, {operand(all[Vector]), whole(2)});
    case Complex: return from(curium_array_cast, all[Matrix], CURIUM_DCOMPLEX);
    case Deep: return evaluated(counting(CURIUM_DFLOAT, device_, {2, 1, 2, 1, 2, 1, 2}, -1));
    case Large: return evaluated(counting(CURIUM_SFLOAT, device_, {2, 33'000}, -3));
    case Zeros: return doubles(device_, {6}, {0, 0, 0, 0, 0, 0});
    case Counter: return stored<std::int32_t>(CURIUM_INT32, device_, {1}, {0});
    case Starts: return stored<std::int32_t>(CURIUM_INT32, device_, {2}, {0, 1});
    case Unwritten: return from(curium_array_new, CURIUM_DFLOAT, device_, &six, 1);
    case Pinned: return from(curium_array_pin, all[Vector]);
    default: break;
  }
  const curium_array exported = counting(CURIUM_DFLOAT, device_, {6}, 2);
  void* address = nullptr;
  require(curium_array_export(exported, &address, nullptr));
  return exported;
}

curium_recording Objects::record_scaling() {
  const curium_array argument = (*this)[Object::Vector];
  const Held trace(from(curium_trace_begin, &argument, 1));
  const Held stand_in(from(curium_trace_stand_in, *trace, 0));
  const Held factor(from(curium_trace_parameter, *trace, CURIUM_DFLOAT, device_));
  const std::array<curium_value, 2> operands{operand(*stand_in), {CURIUM_VALUE_TRACED, {.array = *factor}}};
  curium_call call{};
  call.trace = *trace;
  curium_array result = 0;
  const curium_status status = curium_apply(CURIUM_OP_MULTIPLY, operands.data(), operands.size(), &result, &call);
  curium_string_free(call.message);
  require(status);
  const Held product(result);
  return from(curium_trace_finish, *trace, &*product, 1);
}

curium_tape Objects::differentiate_sum() {
  Held tape(from(curium_tape_begin, std::array{(*this)[Object::Vector]}.data(), 1));
  const Held stand_in(from(curium_tape_stand_in, *tape, 0));
  const Held total(from(curium_reduce, CURIUM_REDUCE_SUM, *stand_in, nullptr, 0, 0));
  std::int64_t tag = 0;
  from(curium_tape_backward, *tape, &*total, 1, &tag);
  return tape.take();
}

curium_solver Objects::solver(bool is_done) {
  Held made(from(curium_solver_new, CURIUM_SOLVER_CG, (*this)[Object::Sparse], (*this)[Object::Ascending], 0, 1e-9, 0,
                 -1, CURIUM_PRECONDITIONER_NONE, 1, 0));
  for (std::int32_t state = 0; is_done && state != CURIUM_SOLVER_DONE;)
    require(curium_solver_step(*made, 0, &state, nullptr));
  return made.take();
}

curium_partition Objects::partition() {
  curium_partition made = 0;
  require(curium_release(from(curium_world_shard, (*this)[Object::World], (*this)[Object::Matrix], 0, &made), nullptr));
  return made;
}

curium_scalar_kernel Objects::scalar_kernel(Object object) {
  const curium_value variable{CURIUM_VALUE_NONE, {}};
  const std::int64_t real = CURIUM_DFLOAT;
  if (object == Object::Negation) {
    const curium_scalar_register value{real, variable};
    const std::array<std::int64_t, 12> words{
        CURIUM_SCALAR_APPLY, 0, CURIUM_OP_NEGATE, 0, 1, 0, CURIUM_SCALAR_RETURN, -1, 0, 0, 1, 0};
    return from(curium_scalar_kernel_new, "negation", &value, 1, 1, nullptr, 0, &real, 1, nullptr, 0, words.data(),
                words.size(), 0);
  }
  const std::array<curium_scalar_register, 2> registers{{{CURIUM_INT64, variable}, {real, variable}}};
  const curium_scalar_memory memory{real, 1, 0};
  const curium_scalar_failure failure{CURIUM_ERROR_INDEX, "index ", " is outside"};
  const std::array<std::int64_t, 18> words{
      CURIUM_SCALAR_CONVERT, 1, 0, 0, 1, 0, CURIUM_SCALAR_STORE, -1, 0, 0, 2, 0, 1, CURIUM_SCALAR_RETURN, -1, 0, 0, 0};
  return from(curium_scalar_kernel_new, "numbering", registers.data(), 2, 1, &memory, 1, nullptr, 0, &failure, 1,
              words.data(), words.size(), 0);
}

curium_handle Objects::make_other(Object object) {
  using enum Object;
  Objects& all = *this;
  switch (object) {
    case Stream: return from(curium_stream_new, device_);
    case Event: return from(curium_event_record, all[Stream]);
    case Generator: return from(curium_generator_new, CURIUM_ENGINE_PHILOX, device_, &seed, 1);
    case Profile: return from(curium_profile_start, device_, 100);
    case Program: return shared_program(device_);
    case Kernel: return from(curium_program_kernel, all[Program], "add");
    case ElementwiseKernel: return from(curium_elementwise_kernel_new, "T x, T y", "T z", "z = x * y", "times", "");
    case Trace: return from(curium_trace_begin, std::array{all[Vector]}.data(), 1);
    case Recording: return record_scaling();
    case Tape: return from(curium_tape_begin, std::array{all[Vector]}.data(), 1);
    case Archive: return from(curium_archive_open, scratch_path("vector.safetensors").c_str());
    case DoneTape: return differentiate_sum();
    case Sparse: return from(curium_sparse_from_dense, all[Matrix]);
    case Diagonal:
      return from(curium_sparse_from_diagonals, std::array{all[Ascending]}.data(), Lengths{0}.data(), 1, nullptr);
    case Solver:
    case DoneSolver: return solver(object == DoneSolver);
    case World: return from(curium_world_init, 0);
    case Partition: return partition();
    case Negation:
    case Numbering: return scalar_kernel(object);
    case ReductionKernel:
      return from(curium_reduction_kernel_new, "T x", "T y", "x * x", "a + b", "y = a", "0", "squares", "", "");
    default: break;
  }
  const curium_scope scope = from(curium_scope_new);
  if (object == Scope) require(curium_scope_add(scope, all[Vector], nullptr));
  return scope;
}

}  // namespace curium::calls
