// Runs any generated kernel from its bytecode, with the bits that its compiled form gives. The source that includes
// this defines `apply`.
#pragma once

#include "backend/cuda/kernels/fused/any_length.cuh"
#include "backend/cuda/kernels/fused/scatter.cuh"
#include "backend/cuda/kernels/generic/values.cuh"

namespace curium::device {

__noinline__ Value apply(int code, Value a, Value b, Value c);

/// One thread's place in the loop nest, and its registers.
class Interpreter {
 public:
  explicit Interpreter(const Bytecode& program)
      : program_(program),
        extent_(*reinterpret_cast<const Extent*>(&program + 1)),
        axes_(reinterpret_cast<const Axis*>(&extent_ + 1)),
        accesses_(reinterpret_cast<const i64*>(axes_ + program.rank)),
        constants_(reinterpret_cast<const Constant*>(accesses_ + program.accesses * (program.rank + 1))),
        code_(reinterpret_cast<const Instruction*>(constants_ + program.constants + 1)) {
    point_[program.rank - 1] = 0;
  }

  void run() {
    const AnyReducer reducer{program_.own.reducer};
    const auto load = [&](int output, int position) { return reduced_value(output, position); };
    const auto write = [&](int output, Value state) {
      const Subprogram& own = program_.own;
      store_value(origin(own.place), output, own.bytes, reducer.finish(state, extent_.reduced, own.dtype));
    };
    constexpr int widest_rounding_vector = 8;
    switch (program_.skeleton) {
      case Bytecode::Skeleton::Map: return map();
      case Bytecode::Skeleton::MapRows: return map_rows();
      case Bytecode::Skeleton::ReduceRows: return reduce_any_rows<1, int>(reducer, extent_, load, write);
      default: return reduce_any_columns<1, widest_rounding_vector, int>(reducer, extent_, load, write);
    }
  }

 private:
  void map() {
    const int index = blockIdx.x * block_threads + threadIdx.x;
    if (index >= extent_.kept) return;
    locate(0, program_.rank, index);
    execute(program_.own);
  }

  void map_rows() {
    const int row = blockIdx.x * blockDim.y + threadIdx.y;
    // Threads past the end reduce the last row again, since the whole block must reach each barrier.
    locate(0, program_.kept_rank, minimum<int>(row, extent_.kept - 1));
    locate(program_.kept_rank, program_.outer_rank, 0);
    reduce_inner([](auto... arguments) { return reduce_in_row<1>(arguments...); });
    if (row >= extent_.kept) return;
    for (int column = threadIdx.x; column < extent_.reduced; column += blockDim.x) {
      locate(program_.kept_rank, program_.outer_rank, column);
      execute(program_.own);
    }
  }

  __noinline__ Value reduced_value(int output, int position) {
    locate(0, program_.kept_rank, output);
    locate(program_.kept_rank, program_.outer_rank, position);
    reduce_inner([](auto... arguments) { return reduce_in_thread<1>(arguments...); });
    return execute(program_.own);
  }

  template <class Reduce>
  void reduce_inner(Reduce reduce) {
    for (int number = 0; number < program_.inner_count; ++number) {
      const Subprogram& subprogram = program_.inner[number];
      const AnyReducer reducer{subprogram.reducer};
      const auto extent = constant<InnerExtent>(constants_[subprogram.place]);
      int& position = point_[program_.rank - 1];
      const Value state = reduce(reducer, extent, [&](int at) {
        position = at;
        return execute(subprogram);
      });
      position = 0;
      registers_[number] = reducer.finish(state, extent.length, subprogram.dtype);
    }
  }

  void locate(int first, int end, int index) {
#pragma unroll 1
    for (int axis = end - 1; axis > first; --axis) {
      const int outer = quotient(index, axes_[axis]);
      point_[axis] = index - outer * static_cast<int>(axes_[axis].length);
      index = outer;
    }
    point_[first] = index;
  }

  const i64* access(int slot) const { return accesses_ + slot * (program_.rank + 1); }
  void* origin(int slot) const { return reinterpret_cast<void*>(*access(slot)); }

  i64 distance(int slot) const {
    const i64* const strides = access(slot) + 1;
    i64 sum = 0;
#pragma unroll 1
    for (int axis = 0; axis < program_.rank; ++axis) sum += point_[axis] * strides[axis];
    return sum;
  }

  __noinline__ Value execute(const Subprogram& subprogram) {
#pragma unroll 1
    for (int next = subprogram.first; next < subprogram.end; ++next) {
      const Instruction step = code_[next];
      const Value a = registers_[step.inputs[0]];
      Value& target = registers_[step.target];
      switch (step.kind) {
        case Instruction::Kind::Load:
          target = load_value(origin(step.operand), distance(step.operand), step.bytes);
          break;
        case Instruction::Kind::Position: target = value_of(*access(step.operand) + distance(step.operand)); break;
        case Instruction::Kind::Random:
          target = random(a, *access(step.operand) + distance(step.operand), step.bytes);
          break;
        case Instruction::Kind::Gather: target = load_value(origin(step.operand), as<i64>(a), step.bytes); break;
        case Instruction::Kind::Store: store_value(origin(step.operand), distance(step.operand), step.bytes, a); break;
        case Instruction::Kind::Constant: target = constant<Value>(constants_[step.operand]); break;
        case Instruction::Kind::Cast:
          target =
              with_type(step.operand % 16, [&]<class T>(T) { return convert_to(step.operand / 16, widen(as<T>(a))); });
          break;
        case Instruction::Kind::Apply:
          target = apply(step.operand, a, registers_[step.inputs[1]], registers_[step.inputs[2]]);
          break;
        case Instruction::Kind::Scatter: scatter(step, a, as<i64>(registers_[step.inputs[1]]));
      }
    }
    return registers_[subprogram.result];
  }

  static Value random(Value stream, u64 position, int bytes) {
    const RandomBlock block = philox(as<RandomStream>(stream), position / (bytes == 4 ? 4 : 2));
    return {bytes == 4 ? block.element<u32>(position % 4) : block.element<u64>(position % 2)};
  }

  void scatter(const Instruction& step, Value value, i64 offset) const {
    const auto how = static_cast<Collision>(step.operand / 16);
    if (offset < 0) return;
    if (how == Collision::Harmless) return store_value(origin(0), offset, step.bytes, value);
    with_type(step.operand % 16, [&]<class T>(T) {
      if constexpr (Real<T> && sizeof(T) >= 4) {
        T& held = static_cast<T*>(origin(0))[offset];
        if (how == Collision::Min) merge_extreme<false>(held, as<T>(value));
        if (how == Collision::Max) merge_extreme<true>(held, as<T>(value));
        if constexpr (Integer<T>) {
          if (how == Collision::Add) merge_sum(held, as<T>(value));
        }
      }
    });
  }

  const Bytecode& program_;
  const Extent& extent_;
  const Axis* axes_;
  const i64* accesses_;
  const Constant* constants_;
  const Instruction* code_;
  int point_[max_interpreted_rank];
  Value registers_[register_count];
};

inline void interpret(const BytecodeParameter& in) {
  Interpreter(in.elsewhere != nullptr ? *in.elsewhere : *reinterpret_cast<const Bytecode*>(in.words)).run();
}

}  // namespace curium::device
