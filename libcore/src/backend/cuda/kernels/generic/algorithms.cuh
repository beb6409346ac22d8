// Scans and sorts of any type, which stand in until those for one type have been compiled.
#pragma once

#include "backend/cuda/kernels/algorithms/single_pass_scan.cuh"
#include "backend/cuda/kernels/generic/values.cuh"
#include "scalar/order.hpp"

namespace curium::device {

/// The block's scan. The scan kernels call a reducer's static functions, which find it here.
inline AnyScanPass& current_scan() {
  __shared__ AnyScanPass scan;
  return scan;
}

inline AnyReducer scan_reducer() { return {current_scan().reducer}; }

inline __noinline__ Value lift_scanned(Value x) {
  return scan_reducer().lift(with_type(current_scan().dtype, [&]<class T>(T) { return value_of(widen(as<T>(x))); }), 0);
}

inline __noinline__ Value finish_scanned(Value state) { return scan_reducer().finish(state, 0, current_scan().dtype); }

/// The bits of an element. Only their number decides the order of a scan.
template <class Bits>
struct Raw {
  Bits bits;
};

template <class Bits>
inline constexpr int element_unroll<Raw<Bits>> = 1;

template <class Element>
struct AnyScanRule {
  struct State {
    Value value;

    explicit operator Element() const { return as<Element>(finish_scanned(value)); }
  };

  static State identity() { return {scan_reducer().identity()}; }
  static State lift(Element x, i64 /*position*/) { return {lift_scanned(value_of(x))}; }
  static State merge(State a, State b) { return {scan_reducer().merge(a.value, b.value)}; }

  static State load_total(const void* totals, i64 index) { return {load_value(totals, index, state_bytes())}; }
  static void store_total(void* totals, i64 index, State state) {
    store_value(totals, index, state_bytes(), state.value);
  }

 private:
  static int state_bytes() { return AnyReducer::state_bytes_of(current_scan().reducer); }
};

template <class Bits>
void scan_raw(const ScanPass& pass) {
  if (pass.tile_states != nullptr) return scan_single_pass<AnyScanRule, Raw<Bits>>(pass);
  if (pass.lines.inner == 1) return scan_rows<AnyScanRule, Raw<Bits>>(pass);
  scan_columns<AnyScanRule, Raw<Bits>>(pass);
}

inline void scan_any(const AnyScanPass& in) {
  if (threadIdx.x == 0) current_scan() = in;
  __syncthreads();
  switch (with_type(in.dtype, [](auto element) { return sizeof element; })) {
    case 1: return scan_raw<u8>(in.pass);
    case 2: return scan_raw<u16>(in.pass);
    case 4: return scan_raw<u32>(in.pass);
    case 8: return scan_raw<u64>(in.pass);
    default: return scan_raw<c64>(in.pass);
  }
}

/// Each thread moves one element, to the place that it has in its own run plus those that it would have in the others.
inline void sort_any(const AnySortPass& pass) {
  const auto index = static_cast<int>(thread_number());
  if (index >= pass.size) return;
  const int column = index % pass.length;
  const int row = index - column;
  const auto position_at = [&](int place) { return pass.order != nullptr ? pass.order[row + place] : place; };
  with_type(pass.dtype, [&]<class T>(T) {
    if constexpr (Ordered<T>) {
      const T* const elements = static_cast<const T*>(pass.elements) + row;
      const auto key_at = [&](int place) {
        const T element = elements[position_at(place)];
        return pass.keeps_ties ? Order<T>::shared_key(element) : Order<T>::key(element);
      };
      const auto key = key_at(column);
      const int own_run = column / pass.run * pass.run;
      const int first = column / (pass.run * pass.ways) * (pass.run * pass.ways);
      int place = first + column - own_run;
#pragma unroll 1
      for (int run = first; run < minimum(first + pass.run * pass.ways, pass.length); run += pass.run) {
        int before = 0;
        for (int left = run == own_run ? 0 : minimum(pass.run, pass.length - run); left > 0; left /= 2) {
          const auto probed = key_at(run + before + left / 2);
          before += (run < own_run ? probed <= key : probed < key) ? left - left / 2 : 0;
        }
        place += before;
      }
      if (pass.sorted != nullptr) {
        static_cast<T*>(pass.sorted)[row + place] = elements[position_at(column)];
      } else {
        pass.new_order[row + place] = position_at(column);
      }
    }
  });
}

}  // namespace curium::device
