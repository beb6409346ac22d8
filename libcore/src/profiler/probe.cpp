#include "profiler/probe.hpp"

namespace curium::detail {

// Nothing starts a profile yet.

void PassProbe::begin(int /*device*/, const Work& /*work*/) {}
void PassProbe::End::operator()(State* /*state*/) const noexcept {}

void HostProbe::begin(Kind /*kind*/, std::string_view /*name*/) {}
void HostProbe::End::operator()(State* /*state*/) const noexcept {}

}  // namespace curium::detail
