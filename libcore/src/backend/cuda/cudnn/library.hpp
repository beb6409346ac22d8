#pragma once

#include <cudnn_graph.h>

#include <memory>
#include <span>
#include <vector>

#include "backend/cuda/runtime/context.hpp"
#include "curium/dtype.hpp"
#include "support/shared_library.hpp"

namespace curium::detail::cuda {

cudnnDataType_t cudnn_type(DType dtype);

/// cuDNN's graph API, and a handle on one GPU.
class Cudnn {
 public:
  Cudnn(const Context& context, SharedLibrary library);

  struct Functions {
    SharedLibrary library;
    CURIUM_IMPORT(cudnnBackendCreateDescriptor);
    CURIUM_IMPORT(cudnnBackendDestroyDescriptor);
    CURIUM_IMPORT(cudnnBackendExecute);
    CURIUM_IMPORT(cudnnBackendFinalize);
    CURIUM_IMPORT(cudnnBackendGetAttribute);
    CURIUM_IMPORT(cudnnBackendSetAttribute);
    CURIUM_IMPORT(cudnnCreate);
    CURIUM_IMPORT(cudnnDestroy);
    CURIUM_IMPORT(cudnnGetErrorString);
    CURIUM_IMPORT(cudnnGetVersion);
    CURIUM_IMPORT(cudnnSetStream);
  };

  const Functions& functions() const { return functions_; }

  /// Set to the context's stream.
  cudnnHandle_t handle() const;

  /// `action` completes "cannot ...".
  void check(cudnnStatus_t status, std::string_view action) const;

 private:
  const Context& context_;
  Functions functions_;
  std::unique_ptr<cudnnContext, decltype(Functions::cudnnDestroy)> handle_{nullptr, functions_.cudnnDestroy};
};

/// Any object of the graph API. Copies share it, and it keeps alive those that it was given.
class Descriptor {
 public:
  Descriptor(std::shared_ptr<const Cudnn> cudnn, cudnnBackendDescriptorType_t type);

  cudnnBackendDescriptor_t get() const { return state_->raw; }

  template <class T>
  const Descriptor& set(cudnnBackendAttributeName_t name, cudnnBackendAttributeType_t type, const T& value) const {
    return set_all(name, type, 1, static_cast<const void*>(&value));
  }
  const Descriptor& set(cudnnBackendAttributeName_t name, std::span<const std::int64_t> values) const {
    return set_all(name, CUDNN_TYPE_INT64, std::ssize(values), values.data());
  }
  const Descriptor& set(cudnnBackendAttributeName_t name, std::span<const Descriptor> parts) const;
  const Descriptor& set(cudnnBackendAttributeName_t name, const Descriptor& part) const {
    return set(name, {&part, 1});
  }
  const Descriptor& set_all(cudnnBackendAttributeName_t name, cudnnBackendAttributeType_t type, std::int64_t count,
                            const void* values) const;

  const Descriptor& finalize() const;
  /// False if cuDNN does not support what it describes.
  bool try_finalize() const;

  /// Reads up to so many values.
  template <class T>
  std::vector<T> values(cudnnBackendAttributeName_t name, cudnnBackendAttributeType_t type, std::int64_t most) const {
    std::vector<T> found(most);
    found.resize(read(name, type, most, found.data()));
    return found;
  }

  /// Reads up to so many descriptors of a type.
  std::vector<Descriptor> parts(cudnnBackendAttributeName_t name, cudnnBackendDescriptorType_t type,
                                std::int64_t most) const;

 private:
  struct State {
    explicit State(std::shared_ptr<const Cudnn> library) : cudnn(std::move(library)) {}
    ~State();
    State(const State&) = delete;
    State& operator=(const State&) = delete;

    std::shared_ptr<const Cudnn> cudnn;
    cudnnBackendDescriptor_t raw = nullptr;
    std::vector<Descriptor> kept;
  };

  std::int64_t read(cudnnBackendAttributeName_t name, cudnnBackendAttributeType_t type, std::int64_t most,
                    void* values) const;

  std::shared_ptr<State> state_;
};

}  // namespace curium::detail::cuda
