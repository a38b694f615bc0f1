#pragma once

#include <kstudy/backends/vector_operators.h>
