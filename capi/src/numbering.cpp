// The core's enums cross the boundary by a cast, so their numbers must be the header's.

#include "curium.h"
#include "curium/curium.hpp"

namespace curium::capi {

template <auto Core, int C>
constexpr bool same_number = static_cast<int>(Core) == C;

static_assert(same_number<max_rank, CURIUM_MAX_RANK>);

static_assert(same_number<ErrorKind::Argument, CURIUM_ERROR_ARGUMENT>);
static_assert(same_number<ErrorKind::Shape, CURIUM_ERROR_SHAPE>);
static_assert(same_number<ErrorKind::Dimension, CURIUM_ERROR_DIMENSION>);
static_assert(same_number<ErrorKind::Index, CURIUM_ERROR_INDEX>);
static_assert(same_number<ErrorKind::Range, CURIUM_ERROR_RANGE>);
static_assert(same_number<ErrorKind::Type, CURIUM_ERROR_TYPE>);
static_assert(same_number<ErrorKind::Cast, CURIUM_ERROR_CAST>);
static_assert(same_number<ErrorKind::ZeroDivision, CURIUM_ERROR_ZERO_DIVISION>);
static_assert(same_number<ErrorKind::Unallocated, CURIUM_ERROR_UNALLOCATED>);
static_assert(same_number<ErrorKind::OutOfMemory, CURIUM_ERROR_OUT_OF_MEMORY>);
static_assert(same_number<ErrorKind::Device, CURIUM_ERROR_DEVICE>);
static_assert(same_number<ErrorKind::Compile, CURIUM_ERROR_COMPILE>);
static_assert(same_number<ErrorKind::File, CURIUM_ERROR_FILE>);
static_assert(same_number<ErrorKind::Linalg, CURIUM_ERROR_LINALG>);
static_assert(same_number<ErrorKind::Operation, CURIUM_ERROR_OPERATION>);
static_assert(same_number<ErrorKind::Recording, CURIUM_ERROR_RECORDING>);

static_assert(same_number<Cooperation::Garbage::None, CURIUM_GARBAGE_NONE>);
static_assert(same_number<Cooperation::Garbage::Uncollected, CURIUM_GARBAGE_UNCOLLECTED>);
static_assert(same_number<Cooperation::Garbage::MinorCollected, CURIUM_GARBAGE_MINOR_COLLECTED>);
static_assert(same_number<Cooperation::Garbage::FullyCollected, CURIUM_GARBAGE_FULLY_COLLECTED>);

static_assert(same_number<DType::Bit, CURIUM_BIT>);
static_assert(same_number<DType::Int8, CURIUM_INT8>);
static_assert(same_number<DType::Int16, CURIUM_INT16>);
static_assert(same_number<DType::Int32, CURIUM_INT32>);
static_assert(same_number<DType::Int64, CURIUM_INT64>);
static_assert(same_number<DType::UInt8, CURIUM_UINT8>);
static_assert(same_number<DType::UInt16, CURIUM_UINT16>);
static_assert(same_number<DType::UInt32, CURIUM_UINT32>);
static_assert(same_number<DType::UInt64, CURIUM_UINT64>);
static_assert(same_number<DType::HFloat, CURIUM_HFLOAT>);
static_assert(same_number<DType::BFloat, CURIUM_BFLOAT>);
static_assert(same_number<DType::SFloat, CURIUM_SFLOAT>);
static_assert(same_number<DType::DFloat, CURIUM_DFLOAT>);
static_assert(same_number<DType::SComplex, CURIUM_SCOMPLEX>);
static_assert(same_number<DType::DComplex, CURIUM_DCOMPLEX>);

static_assert(same_number<Reduction::Sum, CURIUM_REDUCE_SUM>);
static_assert(same_number<Reduction::Prod, CURIUM_REDUCE_PROD>);
static_assert(same_number<Reduction::Mean, CURIUM_REDUCE_MEAN>);
static_assert(same_number<Reduction::Min, CURIUM_REDUCE_MIN>);
static_assert(same_number<Reduction::Max, CURIUM_REDUCE_MAX>);
static_assert(same_number<Reduction::ArgMin, CURIUM_REDUCE_ARGMIN>);
static_assert(same_number<Reduction::ArgMax, CURIUM_REDUCE_ARGMAX>);
static_assert(same_number<Reduction::All, CURIUM_REDUCE_ALL>);
static_assert(same_number<Reduction::Any, CURIUM_REDUCE_ANY>);
static_assert(same_number<Reduction::KahanSum, CURIUM_REDUCE_KAHAN_SUM>);
static_assert(same_number<Reduction::Var, CURIUM_REDUCE_VAR>);
static_assert(same_number<Reduction::Stddev, CURIUM_REDUCE_STDDEV>);
static_assert(same_number<Reduction::Rms, CURIUM_REDUCE_RMS>);
static_assert(same_number<Reduction::Ptp, CURIUM_REDUCE_PTP>);

}  // namespace curium::capi
