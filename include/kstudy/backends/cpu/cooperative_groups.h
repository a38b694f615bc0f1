#pragma once

#include <emulator/groups/tiles.h>
