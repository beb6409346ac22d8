#include "backend/cuda/runtime/cuda_graph.hpp"

#include <algorithm>
#include <optional>
#include <unordered_map>

#include "device/kernel_choice.hpp"
#include "device/probe.hpp"

namespace curium::detail::cuda {

namespace {

class CudaGraph final : public Graph, public Capture {
 public:
  explicit CudaGraph(const GraphParts& parts) : parts_(parts), last_stream_(parts.stream->shared_from_this()) {}

  /// The driver lets a launch finish, but the workspaces must wait for it too.
  ~CudaGraph() override {
    try {
      for (const Branch& branch : branches_) {
        branch.stream->wait_event(*last_stream_->record_event(BackendStream::Timing::Off));
        if (branch.workspace != nullptr) parts_.pool.deallocate(branch.workspace, last_stream_->handle());
      }
    } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): after a fork, a fault or exit, they are gone
    }
  }
  CudaGraph(const CudaGraph&) = delete;
  CudaGraph& operator=(const CudaGraph&) = delete;

  /// `kernels` has one for each node, which is empty for a library's call.
  void capture(const GraphWork& work, std::span<const std::optional<Launcher::Compiled>> kernels) {
    const HostProbe probe(HostProbe::Kind::Load, "graph");
    make_branches(work.nodes, kernels);
    CUstream origin = branches_.front().stream->handle();
    check(driver().cuStreamBeginCapture(origin, CU_STREAM_CAPTURE_MODE_RELAXED), "capture a graph");
    parts_.context.capture = this;
    std::exception_ptr failure;
    try {
      parts_.context.use(origin);
      work.prologue();
      issue(work.nodes, kernels);
      parts_.context.use(origin);
      work.epilogue();
    } catch (...) {
      failure = std::current_exception();
    }
    parts_.context.capture = nullptr;
    parts_.context.use(last_stream_->handle());

    CUgraph captured = nullptr;
    const CUresult result = driver().cuStreamEndCapture(origin, &captured);
    const Owned<CUgraph, &Driver::cuGraphDestroy> graph(captured);
    if (failure) std::rethrow_exception(failure);
    check(result, "capture a graph");
    CUgraphExec executable = nullptr;
    check(driver().cuGraphInstantiateWithFlags(&executable, captured, 0), "instantiate a graph");
    executable_.reset(executable);
  }

  void launch() override {
    if (last_stream_.get() != parts_.stream) last_stream_ = parts_.stream->shared_from_this();
    check(parts_.context.bind().cuGraphLaunch(executable_.get(), last_stream_->handle()), "launch a graph");
  }

  void keep(std::shared_ptr<const void> part) override { kept_.push_back(std::move(part)); }

  bool follows_only_its_branch() const override { return !has_waits_; }

  /// An allocation on a stream that is being captured would become a node.
  std::byte* branch_workspace(std::int64_t bytes) override {
    if (branch_->workspace != nullptr) return branch_->workspace;
    const StreamInUse allocating(parts_.context, *last_stream_);
    return branch_->workspace = parts_.pool.allocate(bytes);
  }

 private:
  struct Branch {
    std::shared_ptr<CudaStream> stream;
    std::byte* workspace = nullptr;
  };

  /// Other threads' work on the legacy default stream must not meet a capture, so these streams are apart from that.
  void make_branches(std::span<const GraphNode> nodes, std::span<const std::optional<Launcher::Compiled>> kernels) {
    for (int branch = std::ranges::max(nodes, {}, &GraphNode::branch).branch; branch >= 0; --branch)
      branches_.push_back({std::make_shared<CudaStream>(parts_.context, parts_.pool, CU_STREAM_NON_BLOCKING)});
    std::vector<bool> reduces(branches_.size());
    for (std::size_t index = 0; index < nodes.size(); ++index) {
      const std::optional<Launcher::Compiled>& compiled = kernels[index];
      if (compiled && compiled->needs_workspace()) reduces[nodes[index].branch] = true;
    }
    for (std::size_t branch = 0; branch < branches_.size(); ++branch) {
      if (!reduces[branch]) continue;
      CudaStream& stream = *branches_[branch].stream;
      const StreamInUse allocating(parts_.context, stream);
      stream.workspace();
      last_stream_->wait_event(*stream.record_event(BackendStream::Timing::Off));
    }
  }

  void issue(std::span<const GraphNode> nodes, std::span<const std::optional<Launcher::Compiled>> kernels) {
    const auto end_of = [](const Branch& branch) { return branch.stream->record_event(BackendStream::Timing::Off); };
    std::unordered_map<int, std::shared_ptr<const BackendEvent>> ends;
    for (const GraphNode& node : nodes) {
      for (const int earlier : node.waits) ends[earlier] = nullptr;
    }
    for (const Branch& branch : std::span(branches_).subspan(1)) branch.stream->wait_event(*end_of(branches_.front()));

    for (int index = 0; index < std::ssize(nodes); ++index) {
      const GraphNode& node = nodes[index];
      branch_ = &branches_[node.branch];
      has_waits_ = !node.waits.empty();
      parts_.context.use(branch_->stream->handle());
      for (const int earlier : node.waits) branch_->stream->wait_event(*ends.at(earlier));
      if (const std::optional<Launcher::Compiled>& compiled = kernels[index]) {
        parts_.launcher.launch(*compiled, *branch_->stream);
      } else {
        node.call();
      }
      if (ends.contains(index)) ends[index] = end_of(*branch_);
    }
    for (const Branch& branch : std::span(branches_).subspan(1)) branches_.front().stream->wait_event(*end_of(branch));
  }

  /// Makes a stream the context's for its lifetime.
  class StreamInUse {
   public:
    StreamInUse(Context& context, const CudaStream& stream) : context_(context), outer_(context.stream()) {
      context.use(stream.handle());
    }
    ~StreamInUse() { context_.use(outer_); }
    StreamInUse(const StreamInUse&) = delete;
    StreamInUse& operator=(const StreamInUse&) = delete;

   private:
    Context& context_;
    CUstream outer_;
  };

  GraphParts parts_;
  std::shared_ptr<CudaStream> last_stream_;
  std::vector<Branch> branches_;
  Branch* branch_ = nullptr;
  bool has_waits_ = false;  ///< the node that is being captured follows another branch
  std::vector<std::shared_ptr<const void>> kept_;
  Owned<CUgraphExec, &Driver::cuGraphExecDestroy> executable_;
};

}  // namespace

std::unique_ptr<Graph> capture_graph(const GraphParts& parts, const GraphWork& work) {
  if (kernel_choice() == KernelChoice::Generic) return nullptr;
  const std::vector<GraphNode>& nodes = work.nodes;
  // All the compiles start before any is waited for. No kernel can be loaded during a capture.
  std::vector<std::optional<Launcher::Compiled>> kernels(nodes.size());
  for (std::size_t index = 0; index < nodes.size(); ++index) {
    if (!nodes[index].kernels.empty()) kernels[index] = parts.launcher.compile(nodes[index].kernels);
  }
  for (const std::optional<Launcher::Compiled>& compiled : kernels) {
    if (compiled) parts.modules.await(compiled->key);
  }
  parts.modules.load_finished();

  auto graph = std::make_unique<CudaGraph>(parts);
  graph->capture(work, kernels);
  return graph;
}

}  // namespace curium::detail::cuda
