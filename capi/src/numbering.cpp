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
static_assert(same_number<ErrorKind::Gradient, CURIUM_ERROR_GRADIENT>);
static_assert(same_number<ErrorKind::Distributed, CURIUM_ERROR_DISTRIBUTED>);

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

static_assert(same_number<PadMode::Constant, CURIUM_PAD_CONSTANT>);
static_assert(same_number<PadMode::Edge, CURIUM_PAD_EDGE>);
static_assert(same_number<PadMode::Reflect, CURIUM_PAD_REFLECT>);
static_assert(same_number<PadMode::Symmetric, CURIUM_PAD_SYMMETRIC>);
static_assert(same_number<PadMode::Wrap, CURIUM_PAD_WRAP>);

static_assert(same_number<ConvolutionMode::Full, CURIUM_CONVOLVE_FULL>);
static_assert(same_number<ConvolutionMode::Same, CURIUM_CONVOLVE_SAME>);
static_assert(same_number<ConvolutionMode::Valid, CURIUM_CONVOLVE_VALID>);

static_assert(same_number<Precision::Full, CURIUM_PRECISION_FULL>);
static_assert(same_number<Precision::TF32, CURIUM_PRECISION_TF32>);

static_assert(same_number<linalg::Triangle::Upper, CURIUM_TRIANGLE_UPPER>);
static_assert(same_number<linalg::Triangle::Lower, CURIUM_TRIANGLE_LOWER>);

static_assert(same_number<linalg::Transform::None, CURIUM_TRANSPOSITION_NONE>);
static_assert(same_number<linalg::Transform::Transpose, CURIUM_TRANSPOSITION_TRANSPOSE>);
static_assert(same_number<linalg::Transform::Adjoint, CURIUM_TRANSPOSITION_ADJOINT>);

static_assert(same_number<linalg::QrMode::Full, CURIUM_QR_FULL>);
static_assert(same_number<linalg::QrMode::Economic, CURIUM_QR_ECONOMIC>);
static_assert(same_number<linalg::QrMode::OnlyR, CURIUM_QR_ONLY_R>);
static_assert(same_number<linalg::QrMode::Raw, CURIUM_QR_RAW>);

static_assert(same_number<linalg::SvdJob::Full, CURIUM_SVD_FULL>);
static_assert(same_number<linalg::SvdJob::Economic, CURIUM_SVD_ECONOMIC>);
static_assert(same_number<linalg::SvdJob::OnlyValues, CURIUM_SVD_ONLY_VALUES>);

static_assert(same_number<linalg::SvdDriver::QrIteration, CURIUM_SVD_DRIVER_QR_ITERATION>);
static_assert(same_number<linalg::SvdDriver::DivideAndConquer, CURIUM_SVD_DRIVER_DIVIDE_AND_CONQUER>);

static_assert(same_number<linalg::NamedNorm::Euclidean, CURIUM_NORM_EUCLIDEAN>);
static_assert(same_number<linalg::NamedNorm::Frobenius, CURIUM_NORM_FROBENIUS>);
static_assert(same_number<linalg::NamedNorm::Nuclear, CURIUM_NORM_NUCLEAR>);

static_assert(same_number<Program::Language::Cuda, CURIUM_LANGUAGE_CUDA>);
static_assert(same_number<Program::Language::OpenCl, CURIUM_LANGUAGE_OPENCL>);

static_assert(same_number<RandomEngine::Philox, CURIUM_ENGINE_PHILOX>);
static_assert(same_number<RandomEngine::Xorwow, CURIUM_ENGINE_XORWOW>);
static_assert(same_number<RandomEngine::Mrg32k3a, CURIUM_ENGINE_MRG32K3A>);
static_assert(same_number<RandomEngine::Mtgp32, CURIUM_ENGINE_MTGP32>);
static_assert(same_number<RandomEngine::Mt19937, CURIUM_ENGINE_MT19937>);
static_assert(same_number<RandomEngine::Sobol32, CURIUM_ENGINE_SOBOL32>);
static_assert(same_number<RandomEngine::ScrambledSobol32, CURIUM_ENGINE_SCRAMBLED_SOBOL32>);
static_assert(same_number<RandomEngine::Sobol64, CURIUM_ENGINE_SOBOL64>);
static_assert(same_number<RandomEngine::ScrambledSobol64, CURIUM_ENGINE_SCRAMBLED_SOBOL64>);

static_assert(same_number<distributed::Combine::Sum, CURIUM_COMBINE_SUM>);
static_assert(same_number<distributed::Combine::Mean, CURIUM_COMBINE_MEAN>);
static_assert(same_number<distributed::Combine::Prod, CURIUM_COMBINE_PROD>);
static_assert(same_number<distributed::Combine::Min, CURIUM_COMBINE_MIN>);
static_assert(same_number<distributed::Combine::Max, CURIUM_COMBINE_MAX>);

static_assert(same_number<sparse::Method::Cg, CURIUM_SOLVER_CG>);
static_assert(same_number<sparse::Method::BiCgStab, CURIUM_SOLVER_BICGSTAB>);
static_assert(same_number<sparse::Method::Gmres, CURIUM_SOLVER_GMRES>);
static_assert(same_number<sparse::Method::Lsqr, CURIUM_SOLVER_LSQR>);

static_assert(same_number<sparse::Preconditioner::None, CURIUM_PRECONDITIONER_NONE>);
static_assert(same_number<sparse::Preconditioner::Jacobi, CURIUM_PRECONDITIONER_JACOBI>);
static_assert(same_number<sparse::Preconditioner::Custom, CURIUM_PRECONDITIONER_CUSTOM>);

static_assert(same_number<sparse::Eigenvalues::LargestMagnitude, CURIUM_EIGENVALUES_LARGEST_MAGNITUDE>);
static_assert(same_number<sparse::Eigenvalues::Largest, CURIUM_EIGENVALUES_LARGEST>);
static_assert(same_number<sparse::Eigenvalues::Smallest, CURIUM_EIGENVALUES_SMALLEST>);

}  // namespace curium::capi
