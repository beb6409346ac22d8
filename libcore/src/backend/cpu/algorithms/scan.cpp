#include "backend/cpu/algorithms/scan.hpp"

#include <algorithm>
#include <array>

#include "backend/cpu/runtime/share_out.hpp"
#include "scalar/reducers.hpp"
#include "types/element_types.hpp"

namespace curium::detail::cpu {
namespace {

/// How many neighbouring lines a thread scans side by side.
constexpr std::int64_t band_width = 256;

/// With this many bands the threads have enough to do, and cutting lines would only add a pass.
constexpr std::int64_t many_bands = 32;

/// One chunk of `width` neighbouring lines.
struct Band {
  std::int64_t start;  ///< of its elements
  std::int64_t length;
  std::int64_t width;
  std::int64_t total;  ///< the position of its first line's total
  bool continues;      ///< another chunk comes before it
};

/// `MaxWidth` is 1 where each line is adjacent in memory, which keeps its state in a register.
template <class Reducer, class T, std::int64_t MaxWidth>
void scan_band(const ScanPass& pass, const Band& band) {
  using State = typename Reducer::State;
  const std::int64_t width = MaxWidth == 1 ? 1 : band.width;
  const std::int64_t stride = MaxWidth == 1 ? 1 : pass.lines.inner;
  const T* const source = static_cast<const T*>(pass.source) + band.start;
  auto* const totals = static_cast<State*>(pass.totals);

  std::array<State, MaxWidth> states;
  const auto walk = [&](auto emit) {
    for (std::int64_t at = 0, end = band.length * stride; at < end; at += stride) {
      for (std::int64_t line = 0; line < width; ++line) {
        states[line] = Reducer::merge(states[line], Reducer::lift(scalar::widen(source[at + line]), 0));
        emit(at + line, states[line]);
      }
    }
  };

  std::fill_n(states.begin(), width, Reducer::identity());
  if (pass.results == nullptr) {
    walk([](std::int64_t /*at*/, State /*state*/) {});
    std::copy_n(states.begin(), width, totals + band.total);
    return;
  }
  if (band.continues) std::copy_n(totals + band.total - stride, width, states.begin());
  T* const results = static_cast<T*>(pass.results) + band.start;
  walk([results](std::int64_t at, State state) { results[at] = scalar::convert<T>(state); });
}

using BandScan = void (*)(const ScanPass&, const Band&);

template <template <class> class Rule, Reducer Name>
BandScan band_scan_for(DType dtype, const Lines& lines) {
  return dispatch(dtype, [&]<DType Type>() -> BandScan {
    if constexpr (scans(Name) && accepts(Name, Type)) {
      using T = ElementOf<Type>;
      using Typed = Rule<scalar::Widened<T>>;
      return lines.inner == 1 ? scan_band<Typed, T, 1> : scan_band<Typed, T, band_width>;
    }
    return nullptr;
  });
}

/// Writes every position and moves on only past a set one, since a branch on a mask is mispredicted.
template <class Position>
void select_chunk(const SelectPass& pass, std::int64_t chunk) {
  auto* const positions = static_cast<Position*>(pass.positions);
  const std::int64_t end = pass.counts[chunk];
  std::int64_t found = chunk == 0 ? 0 : pass.counts[chunk - 1];
  for (std::int64_t at = chunk * pass.chunk; found < end; ++at) {
    positions[found] = static_cast<Position>(at);
    found += scalar::widen(pass.mask[at]) ? 1 : 0;
  }
}

}  // namespace

std::int64_t scan_chunk_length(const Lines& lines) {
  if (lines.outer * divide_up(lines.inner, band_width) >= many_bands) return lines.length;
  return std::min(lines.length, share_size / std::min(lines.inner, band_width));
}

void run_scan(Reducer reducer, DType dtype, const ScanPass& pass, ThreadPool& pool) {
  const Lines& lines = pass.lines;
#define CURIUM_FINDER(Name, condition) band_scan_for<scalar::Name, Reducer::Name>,
  static constexpr std::array finders{CURIUM_REDUCERS(CURIUM_FINDER)};
#undef CURIUM_FINDER
  const BandScan scan = finders.at(static_cast<std::size_t>(reducer))(dtype, lines);
  const std::int64_t chunks = pass.chunks();
  if (chunks == 1 && lines.inner == 1) {  // rows may be so short that the divisions below would take most of the time
    share_out(pool, lines.outer, lines.length,
              [&](std::int64_t row) { scan(pass, {row * lines.length, lines.length, 1, row, false}); });
    return;
  }

  const std::int64_t bands = divide_up(lines.inner, band_width);
  share_out(pool, lines.outer * chunks * bands, pass.chunk * std::min(lines.inner, band_width), [&](std::int64_t unit) {
    const std::int64_t slab = unit / bands;
    const std::int64_t line = unit % bands * band_width;
    const std::int64_t first = slab % chunks * pass.chunk;
    scan(pass, {.start = (slab / chunks * lines.length + first) * lines.inner + line,
                .length = std::min(pass.chunk, lines.length - first),
                .width = std::min(band_width, lines.inner - line),
                .total = slab * lines.inner + line,
                .continues = first > 0});
  });
}

void run_select(DType position_type, const SelectPass& pass, ThreadPool& pool) {
  const auto select = position_type == DType::Int32 ? select_chunk<std::int32_t> : select_chunk<std::int64_t>;
  share_out(pool, pass.chunks(), pass.chunk, [&](std::int64_t chunk) { select(pass, chunk); });
}

}  // namespace curium::detail::cpu
