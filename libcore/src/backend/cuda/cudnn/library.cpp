#include "backend/cuda/cudnn/library.hpp"

#include <algorithm>

namespace curium::detail::cuda {

cudnnDataType_t cudnn_type(DType dtype) {
  switch (dtype) {
    case DType::Bit: return CUDNN_DATA_BOOLEAN;
    case DType::Int32: return CUDNN_DATA_INT32;
    case DType::HFloat: return CUDNN_DATA_HALF;
    case DType::BFloat: return CUDNN_DATA_BFLOAT16;
    case DType::SFloat: return CUDNN_DATA_FLOAT;
    default: return CUDNN_DATA_DOUBLE;
  }
}

Cudnn::Cudnn(const Context& context, SharedLibrary library) : context_(context), functions_{std::move(library)} {
  context_.bind();
  cudnnHandle_t handle = nullptr;
  check(functions_.cudnnCreate(&handle), "start cuDNN");
  handle_.reset(handle);
}

cudnnHandle_t Cudnn::handle() const {
  context_.bind();
  check(functions_.cudnnSetStream(handle_.get(), context_.stream()), "give cuDNN a stream");
  return handle_.get();
}

void Cudnn::check(cudnnStatus_t status, std::string_view action) const {
  if (status == CUDNN_STATUS_SUCCESS) return;
  if (status == CUDNN_STATUS_INTERNAL_ERROR_DEVICE_ALLOCATION_FAILED)
    fail<OutOfMemoryError>("cannot {}: the GPU is out of memory", action);
  fail<DeviceError>("cannot {}: {}", action, functions_.cudnnGetErrorString(status));
}

Descriptor::Descriptor(std::shared_ptr<const Cudnn> cudnn, cudnnBackendDescriptorType_t type)
    : state_(std::make_shared<State>(std::move(cudnn))) {
  state_->cudnn->check(state_->cudnn->functions().cudnnBackendCreateDescriptor(type, &state_->raw),
                       "describe work to cuDNN");
}

Descriptor::State::~State() {
  if (raw != nullptr && !is_forked_child()) cudnn->functions().cudnnBackendDestroyDescriptor(raw);
}

const Descriptor& Descriptor::set(cudnnBackendAttributeName_t name, std::span<const Descriptor> parts) const {
  std::vector<cudnnBackendDescriptor_t> raws(parts.size());
  std::ranges::transform(parts, raws.begin(), &Descriptor::get);
  state_->kept.insert(state_->kept.end(), parts.begin(), parts.end());
  return set_all(name, CUDNN_TYPE_BACKEND_DESCRIPTOR, std::ssize(raws), static_cast<const void*>(raws.data()));
}

const Descriptor& Descriptor::set_all(cudnnBackendAttributeName_t name, cudnnBackendAttributeType_t type,
                                      std::int64_t count, const void* values) const {
  const Cudnn& cudnn = *state_->cudnn;
  cudnn.check(cudnn.functions().cudnnBackendSetAttribute(get(), name, type, count, values), "describe work to cuDNN");
  return *this;
}

const Descriptor& Descriptor::finalize() const {
  state_->cudnn->check(state_->cudnn->functions().cudnnBackendFinalize(get()), "describe work to cuDNN");
  return *this;
}

bool Descriptor::try_finalize() const {
  const cudnnStatus_t status = state_->cudnn->functions().cudnnBackendFinalize(get());
  // Another engine would round otherwise, so a passing want of memory must not choose it.
  if (status == CUDNN_STATUS_INTERNAL_ERROR_DEVICE_ALLOCATION_FAILED)
    state_->cudnn->check(status, "make a plan for cuDNN");
  return status == CUDNN_STATUS_SUCCESS;
}

std::vector<Descriptor> Descriptor::parts(cudnnBackendAttributeName_t name, cudnnBackendDescriptorType_t type,
                                          std::int64_t most) const {
  std::vector<Descriptor> found;
  std::vector<cudnnBackendDescriptor_t> raws(most);
  for (cudnnBackendDescriptor_t& raw : raws) {
    raw = found.emplace_back(state_->cudnn, type).get();
    found.back().state_->kept.push_back(*this);
  }
  found.erase(found.begin() + read(name, CUDNN_TYPE_BACKEND_DESCRIPTOR, most, static_cast<void*>(raws.data())),
              found.end());
  return found;
}

std::int64_t Descriptor::read(cudnnBackendAttributeName_t name, cudnnBackendAttributeType_t type, std::int64_t most,
                              void* values) const {
  const Cudnn& cudnn = *state_->cudnn;
  std::int64_t count = 0;
  cudnn.check(cudnn.functions().cudnnBackendGetAttribute(get(), name, type, most, &count, values), "query cuDNN");
  return std::min(count, most);
}

}  // namespace curium::detail::cuda
