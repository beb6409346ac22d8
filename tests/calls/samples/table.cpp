#include "table.hpp"

#include <stdexcept>

namespace curium::calls {

Sample& notation::Table::add_checked(Sample sample, const std::vector<Parameter>& parameters) {
  std::vector<Argument>& arguments = sample.arguments;
  bool fits = arguments.size() + 1 == parameters.size();
  for (std::size_t i = 0; fits && i < arguments.size(); ++i) {
    arguments[i].width = parameters[i].width;
    fits = arguments[i].role == Role::Fixed || arguments[i].is_pointer() == parameters[i].is_pointer;
  }
  if (!fits) throw std::logic_error("a sample does not fit the parameters of " + sample.function);
  return rows.emplace_back(std::move(sample));
}

const std::vector<Sample>& samples() {
  using namespace notation;
  static const Table table = [] {
    Table all;
    for (const auto add : {add_base, add_arrays, add_writes, add_operations, add_linalg, add_random, add_kernels,
                           add_streams_and_profiles, add_dlpack, add_deferring, add_traces, add_tapes, add_networks,
                           add_scalar_kernels, add_sparse, add_distributed}) {
      add(all);
    }
    return all;
  }();
  return table.rows;
}

}  // namespace curium::calls
