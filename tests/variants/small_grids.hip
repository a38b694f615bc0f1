// Built-in variants on grids of at most two blocks a side. Their loops turn again only past 65,535
// blocks, which is too many to emulate; this way they do so on a small case.
#include <kstudy/reduction.hpp>
#include <kstudy/transpose.hpp>

namespace kstudy {
inline unsigned two_blocks(std::size_t blocks) { return capped_grid(blocks, 2); }
}  // namespace kstudy

#define capped_grid two_blocks
#pragma push_macro("KSTUDY_VARIANT")
#undef KSTUDY_VARIANT
#define KSTUDY_VARIANT(...)

// clang-format off
namespace transpose_naive {
#include "../../variants/transpose/naive.hip"
}
namespace transpose_static_shared {
#include "../../variants/transpose/static_shared.hip"
}
namespace transpose_dynamic_shared {
#include "../../variants/transpose/dynamic_shared.hip"
}
namespace transpose_shuffle {
#include "../../variants/transpose/shuffle.hip"
}
namespace transpose_shuffle_2d {
#include "../../variants/transpose/shuffle_2d.hip"
}
namespace transpose_unroll {
#include "../../variants/transpose/unroll.hip"
}
namespace transpose_inline_asm {
#include "../../variants/transpose/inline_asm.hip"
}
namespace reduction_naive {
#include "../../variants/reduction/naive.hip"
}
namespace reduction_static_shared {
#include "../../variants/reduction/static_shared.hip"
}
namespace reduction_dynamic_shared {
#include "../../variants/reduction/dynamic_shared.hip"
}
namespace reduction_shuffle {
#include "../../variants/reduction/shuffle.hip"
}
namespace reduction_shuffle_2d {
#include "../../variants/reduction/shuffle_2d.hip"
}
namespace reduction_unroll {
#include "../../variants/reduction/unroll.hip"
}
namespace reduction_inline_asm {
#include "../../variants/reduction/inline_asm.hip"
}
// clang-format on

#pragma pop_macro("KSTUDY_VARIANT")

#define SMALL_GRID(name)                                                               \
  static void name(const kstudy::Transpose<float>& p, kstudy::Gpu& gpu) {              \
    transpose_##name::launch(p, gpu);                                                  \
  }                                                                                    \
  static void name(const kstudy::Reduction<float, kstudy::Sum>& p, kstudy::Gpu& gpu) { \
    reduction_##name::launch(p, gpu);                                                  \
  }                                                                                    \
  KSTUDY_VARIANT(transpose, small_##name, name, "On a small grid");                    \
  KSTUDY_VARIANT(reduction, small_##name, name, "On a small grid")

SMALL_GRID(naive);
SMALL_GRID(static_shared);
SMALL_GRID(dynamic_shared);
SMALL_GRID(shuffle);
SMALL_GRID(shuffle_2d);
SMALL_GRID(unroll);
SMALL_GRID(inline_asm);
