#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "curium/distributed.hpp"
#include "curium/error.hpp"
#include "device/caller.hpp"
#include "device/process_group.hpp"

namespace curium::detail {

/// One public call that communicates, with all of its transfers. They start in program order, and never wait to be
/// needed, since when a pending array is evaluated differs from rank to rank.
class Collective {
 public:
  /// Runs `body` with one. If that fails before its first transfer, the other ranks learn so, and fail too. With a
  /// `peer`, only that rank takes part.
  template <class Body>
  static auto run(const distributed::World& world, std::string name, Body body,
                  std::optional<int> peer = std::nullopt) {
    Collective call(world, std::move(name), peer);
    try {
      return body(call);
    } catch (const Error& error) {
      call.announce(error);
      throw;
    }
  }

  const distributed::World& world() const { return world_; }
  const std::string& name() const { return name_; }
  bool has_begun() const { return past_retrying_.has_value(); }

  /// Adds to what the ranks must agree on. `shape` stands for the array's own.
  void describe(const Array& operand, const Dims& shape);
  void describe(std::span<const Array> operands, std::string_view label = {});

  /// Has the ranks agree, with nothing to move.
  void agree(Device device);

  // These take arrays with axes and elements, and can be differentiated. They are as World's.
  Array all_reduce(const Array& array, distributed::Combine how);
  Array reduce_scatter(const Array& array, distributed::Combine how);
  Array all_gather(const Array& array);
  Array all_to_all(const Array& array);
  Array broadcast(const Array& array, int root);

  /// Gives a new array of that shape. It reads no source for Receive.
  Array transfer(Transfer::Kind kind, const Array& source, const Dims& shape, int peer = 0);

  /// Gives `value` a pullback that communicates. Its ranks must agree on which call they go back through.
  Array record(const Array& value, const Array& input, std::function<Array(Collective&, const Array&)> pullback) const;

 private:
  Collective(const distributed::World& world, std::string name, std::optional<int> peer);

  void announce(const Error& error) const;
  Notice notice() const;

  distributed::World world_;
  std::string name_;
  std::optional<int> peer_;
  std::string operands_;
  std::uint64_t digest_;
  Notice single_;  ///< has the type and the shape, if there is one operand
  std::size_t operand_count_ = 0;
  std::optional<PastRetrying> past_retrying_;
};

/// The type in which the ranks' elements combine. Throws TypeError if they cannot.
DType combined_type(std::string_view operation, DType dtype, distributed::Combine how);

}  // namespace curium::detail
