#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>

namespace curium {

/// What went wrong. The numbers are the status codes of the C ABI.
enum class ErrorKind : std::uint8_t {
  Argument = 1,
  Shape,
  Dimension,
  Index,
  Range,
  Type,
  Cast,
  ZeroDivision,
  Unallocated,
  OutOfMemory,
  Device,
  Compile,
  File,
  Linalg,
  Operation,
  Recording,
  Gradient,
  Distributed,
};

/// The base of every error that the library throws. A call that throws leaves every array as it was.
class Error : public std::runtime_error {
 public:
  Error(ErrorKind kind, const std::string& message) : std::runtime_error(message), kind_(kind) {}

  ErrorKind kind() const { return kind_; }

 private:
  ErrorKind kind_;
};

template <ErrorKind Kind>
class ErrorOf : public Error {
 public:
  explicit ErrorOf(const std::string& message) : Error(Kind, message) {}
};

using ArgumentError = ErrorOf<ErrorKind::Argument>;          ///< a value that makes no sense
using ShapeError = ErrorOf<ErrorKind::Shape>;                ///< shapes that do not match
using DimensionError = ErrorOf<ErrorKind::Dimension>;        ///< an axis that is not there
using IndexError = ErrorOf<ErrorKind::Index>;                ///< an element that is not there
using RangeError = ErrorOf<ErrorKind::Range>;                ///< a range or a number out of bounds
using TypeError = ErrorOf<ErrorKind::Type>;                  ///< an operation that the type lacks
using CastError = ErrorOf<ErrorKind::Cast>;                  ///< complex to real
using ZeroDivisionError = ErrorOf<ErrorKind::ZeroDivision>;  ///< an integer divisor of zero
using UnallocatedError = ErrorOf<ErrorKind::Unallocated>;    ///< an array never written, or freed
using OutOfMemoryError = ErrorOf<ErrorKind::OutOfMemory>;
using DeviceError = ErrorOf<ErrorKind::Device>;            ///< a missing, failed or mismatched device
using CompileError = ErrorOf<ErrorKind::Compile>;          ///< code that does not compile or load
using FileError = ErrorOf<ErrorKind::File>;                ///< a file that cannot be read or written, or is damaged
using LinalgError = ErrorOf<ErrorKind::Linalg>;            ///< a singular or indefinite matrix, or no convergence
using OperationError = ErrorOf<ErrorKind::Operation>;      ///< bounds that are out of order
using RecordingError = ErrorOf<ErrorKind::Recording>;      ///< something that a compiled function cannot repeat
using GradientError = ErrorOf<ErrorKind::Gradient>;        ///< something that would lose a derivative
using DistributedError = ErrorOf<ErrorKind::Distributed>;  ///< ranks that disagree, or one that is lost

}  // namespace curium
