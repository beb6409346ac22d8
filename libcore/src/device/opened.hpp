#pragma once

#include <memory>
#include <string_view>

#include "device/caller.hpp"
#include "device/probe.hpp"
#include "support/lazy.hpp"

namespace curium::detail {

/// The library in `slot`. The first call opens it, which a profile lists under `name`.
template <class Library, class Open, class... Arguments>
Library& opened(std::unique_ptr<Library>& slot, std::string_view name, Open open, const Arguments&... arguments) {
  return made_once(slot, [&] {
    before_blocking();
    const HostProbe probe(HostProbe::Kind::Load, name);
    return open(arguments...);
  });
}

}  // namespace curium::detail
