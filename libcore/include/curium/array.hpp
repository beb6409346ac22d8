#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <memory>
#include <optional>
#include <span>
#include <utility>
#include <variant>
#include <vector>

#include "curium/device.hpp"
#include "curium/dims.hpp"
#include "curium/dtype.hpp"
#include "curium/index.hpp"
#include "curium/scalar.hpp"

namespace curium {

class Operand;

namespace detail {
struct View;
}

/// An n-dimensional array on one device.
///
/// An Array is a handle: copies and views share their elements, which last as long as any of them
/// does. Operations are deferred and fused, but always see their operands as they were at the call.
/// Every method may be called from any thread.
class Array {
 public:
  /// An array with no elements yet. It must be assigned to before it is read.
  Array(const Dims& shape, DType dtype, Device device = default_device());

  explicit Array(std::shared_ptr<const detail::View> view) : view_(std::move(view)) {}

  DType dtype() const;
  Device device() const;
  const Dims& shape() const;
  std::size_t rank() const { return shape().size(); }
  std::int64_t size() const;

  /// Whether the two are copies of one handle.
  bool is(const Array& other) const { return view_ == other.view_; }
  /// Whether it was taken from another array, whose elements it shares.
  bool is_view() const;
  /// Whether its elements are adjacent, in row-major order.
  bool is_contiguous() const;
  /// Whether it was taken through an index array, and so may have an element more than once.
  bool may_repeat() const;
  /// False before the first write and after `free`.
  bool is_allocated() const;
  /// Whether a Trace made it, or the offsets of its view. It can be used only in that trace.
  bool is_traced() const;

  /// A view, with one index per axis: `a[{0, Range{1, -2}, new_axis}]`. A single index into an
  /// array of any rank counts through its elements in row-major order. That one may also be an index
  /// array of any shape, which the view then has, or a mask of the array's own shape.
  /// Index arrays are checked at the call, which waits for the device unless their bounds are known.
  Array operator[](std::span<const Index> indices) const;
  Array operator[](std::initializer_list<Index> indices) const {
    return (*this)[std::span(indices.begin(), indices.size())];
  }

  /// Writes `source`, broadcast and cast, over the elements. It acts as if `source` were copied first.
  /// Where a view has an element more than once, the last write wins.
  const Array& assign(const Operand& source) const;

  /// Starts the work that computes the elements, and stores them.
  const Array& evaluate() const;

  /// Releases the elements now. On a view it does nothing.
  void free() const;

  /// Copies the elements to the host in row-major order. `destination` must be exactly their size.
  void read(std::span<std::byte> destination) const;

  /// The value of an array of one element. From a GPU it fetches the neighbours too, so reading an array
  /// element by element costs about one transfer.
  Scalar item() const;

  template <class T>
  T item() const {
    return item().as<T>();
  }

  /// The elements in row-major order, cast to `T`.
  template <class T>
    requires(!std::same_as<T, bool>)
  std::vector<T> to_vector() const {
    std::vector<T> elements(static_cast<std::size_t>(size()));
    cast(dtype_of<T>()).read(std::as_writable_bytes(std::span(elements)));
    return elements;
  }

  /// A new, contiguous array with the same values.
  Array copy() const;

  /// The array itself if it has that type, else a converted copy. Integers wrap; floats saturate
  /// at an integer type's limits, and NaN becomes 0.
  Array cast(DType dtype) const;

  /// The array itself if it is on that device, else a copy there.
  Array to(Device device) const;

  /// For the library's own use.
  const detail::View& impl() const { return *view_; }

 private:
  std::shared_ptr<const detail::View> view_;
};

/// As `evaluate` of each. A GPU makes one pass for reductions of one shape over a common source, and each has the bits
/// that it would have alone.
void evaluate_all(std::span<const Array> arrays);

namespace detail {

/// Empties each, which is quicker for some dozens together than one at a time.
void release_together(std::span<std::optional<Array>> arrays) noexcept;

}  // namespace detail

/// An argument that may be an array or a number.
class Operand {
 public:
  Operand(Array array) : value_(std::move(array)) {}
  template <std::convertible_to<Scalar> T>
  Operand(T number) : value_(Scalar(number)) {}

  /// An array that stands for a list of numbers. Like a number, it raises the kind of a result but not its width.
  static Operand list(Array numbers) {
    Operand operand(std::move(numbers));
    operand.is_list_ = true;
    return operand;
  }

  /// In a Trace: a number whose value is on the device, as an Int64, UInt64, DFloat or DComplex array of no axes that
  /// is never written. It combines with arrays as that number would, to the same bits.
  static Operand traced(Array number) {
    Operand operand = list(std::move(number));
    operand.is_traced_ = true;
    return operand;
  }

  bool is_list() const { return is_list_; }
  bool is_traced() const { return is_traced_; }

  /// Exactly one of these is not null.
  const Array* array() const { return std::get_if<Array>(&value_); }
  const Scalar* scalar() const { return std::get_if<Scalar>(&value_); }

 private:
  std::variant<Array, Scalar> value_;
  bool is_list_ = false;
  bool is_traced_ = false;
};

}  // namespace curium
