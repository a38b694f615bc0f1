#include "base/finding.hpp"

namespace kstudy {

std::string_view usual_fix(FindingKind kind) {
  switch (kind) {
    case FindingKind::wrong_result:
      return "Repeat it on the smallest failing shape. Look for swapped sides, an assumed wave "
             "size, or a result that nothing cleared.";
    case FindingKind::unwritten_output:
      return "Round the grid up, and reset any counter that a launch leaves in scratch.";
    case FindingKind::input_modified:
      return "Work in gpu.scratch<T>(count), and leave the input as it is.";
    case FindingKind::out_of_bounds:
      return "Guard loads as well as stores, and give sizes in bytes.";
    case FindingKind::misaligned:
      return "Go element by element up to the first boundary; rows and bases need not be aligned.";
    case FindingKind::race:
      return "Order the two accesses: a barrier in a block, __syncwarp in a wave, an atomic with a "
             "fence on each side between blocks, an event between streams.";
    case FindingKind::uninitialized_read:
      return "Give it a value first; threads past the end should store the identity.";
    case FindingKind::divergent_barrier:
      return "Move the barrier out of the branch, and turn an early return into a guard.";
    case FindingKind::inactive_lane:
      return "Keep the whole wave in the call, with the identity in idle lanes, or name exactly "
             "the lanes that take part in the mask.";
    case FindingKind::launch_error:
      return "Keep every side of the grid above 0 and within the device's limits, and check each "
             "call's status.";
    case FindingKind::nondeterministic:
      return "Add in a fixed order, or pass kstudy::nondeterministic to KSTUDY_VARIANT.";
    case FindingKind::untimed_work:
      return "Fork a non-blocking stream from gpu.stream with an event, and join it with another.";
    case FindingKind::crash:
      return "Read the message; if a GPU gave it, --backend cpu names the line of a bad access.";
    case FindingKind::timeout:
      return "Look for a loop that cannot end or a wait for a thread that cannot run, or raise "
             "--timeout.";
    case FindingKind::index_overflow:
      return "Widen an operand to 64 bits before the arithmetic, as in size_t(row) * cols.";
  }
  return "";
}

}  // namespace kstudy
