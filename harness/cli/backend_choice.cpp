#include "harness/cli/backend_choice.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "harness/cli/worker_link.hpp"

namespace kstudy {
namespace {

bool finds_a_device(const Backend& backend) {
  try {
    WorkerLink({worker_program(backend.name), "--serve"}).ask<Done>(WantDevice{});
    return true;
  } catch (const UserError&) {
    return false;
  }
}

}  // namespace

Backend choose_backend(const std::string& name) {
  const std::vector<Backend> backends = built_backends();
  // The last one is taken unasked: if it has no device either, it says so itself.
  if (name == "auto") return *std::find_if(backends.begin(), backends.end() - 1, finds_a_device);

  const auto found = std::ranges::find(backends, name, &Backend::name);
  if (found != backends.end()) return *found;
  const char* device = name == "amd"      ? "no AMD device can be used: "
                       : name == "nvidia" ? "no NVIDIA device can be used: "
                                          : "";
  throw UserError(fmt::format(
      "{0}this build has no {1} back end; add it with 'meson configure build -D{1}=enabled'",
      device, name));
}

}  // namespace kstudy
