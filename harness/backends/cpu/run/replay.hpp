// Finds which lanes of a wave a GPU would run together. Lanes run one at a time here, each leaving
// a trail. The replay steps through the trails in lockstep, always taking the lanes that are
// furthest behind: deepest call first, then lowest address. In unoptimised code, that brings lanes
// together again where their branch or loop ends.
#pragma once

#include "harness/backends/cpu/run/block.hpp"

namespace kstudy::emulator {

// Trails are empty whenever a whole wave waits for its block, so most waves can use the same
// memory, which stays in the cache.
void borrow_trails(Wave& wave);
void return_trails(Wave& wave);

// Replays until some lanes reach the end of their trails, and returns those.
Lanes replay(Wave& wave);

}  // namespace kstudy::emulator
