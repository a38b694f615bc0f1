#include "harness/worker/limits.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include "base/user_error.hpp"
#include "harness/check/workspace.hpp"

namespace kstudy {
namespace {

struct Need {
  double host = 0;
  double device = 0;
};

Need memory_needed(const Study& study, const Job& job, bool on_gpu) {
  const bool all_on_host = !on_gpu || job.problem.memory == "pinned";
  const std::vector<Operand> operands = study.operands(job.problem);
  Need need;
  for (const Operand& operand : operands) {
    const double bytes = static_cast<double>(element_count(operand.shape)) *
                         static_cast<double>(dtype_named(operand.dtype).size);
    // The host keeps each input, and for the output a reference and a download.
    if (operand.access != Access::output) need.host += job.from_file ? 2 * bytes : bytes;
    if (operand.access != Access::input) need.host += study.from_files ? 3 * bytes : 2 * bytes;
    (all_on_host || operand.placement != Placement::device ? need.host : need.device) +=
        operand.access == Access::in_place ? 2 * bytes : bytes;
  }
  if (job.timed)
    (all_on_host ? need.host : need.device) += static_cast<double>(bytes_moved(operands));
  return need;
}

}  // namespace

void require_room(const Study& study, const Job& job, const DeviceInfo& device, bool on_gpu,
                  const RunOptions& options) {
  const std::string name =
      fmt::format("{} {} {}", study.name, shape_text(job.problem.shape), job.problem.dtype);
  Need need = memory_needed(study, job, on_gpu);
  if (job.timed && options.cache == "cold") need.device += static_cast<double>(device.flush_bytes);
  const double host_bytes =
      static_cast<double>(sysconf(_SC_PHYS_PAGES)) * static_cast<double>(sysconf(_SC_PAGESIZE));
  const auto lack = [&](double needed, double present, const char* where) {
    return fmt::format("needs {:.1f} GiB of {} memory, and there are {:.1f}", needed * 0x1p-30,
                       where, present * 0x1p-30);
  };

  const std::uint64_t elements = element_count(job.problem.shape);
  constexpr double address_space = 0x1p42;
  if (job.sampled && !job.from_file && !job.saved && need.host < address_space) return;
  if (job.sampled) {
    throw UserError(fmt::format(
        "{} is too large to emulate: it has {} elements, the limit is {} and --max-elements "
        "raises it{}",
        name, elements, options.max_elements,
        need.host > host_bytes ? "; it also " + lack(need.host, host_bytes, "host") : ""));
  }
  const auto device_bytes = static_cast<double>(device.free_bytes);
  if (on_gpu && need.device > device_bytes) {
    throw UserError(name + " is too large: it " + lack(need.device, device_bytes, "device"));
  }
  if (need.host > host_bytes) {
    throw UserError(name + " is too large: it " + lack(need.host, host_bytes, "host"));
  }
}

}  // namespace kstudy
