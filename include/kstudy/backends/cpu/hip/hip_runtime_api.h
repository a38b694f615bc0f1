// The host side of HIP and CUDA, as far as the emulator has it.
#pragma once

#include <emulator/host/calls.h>
#include <emulator/host/cuda_names.h>
#include <emulator/host/out_of_scope.h>
#include <emulator/host/overloads.h>

#define HIP_SYMBOL(...) __VA_ARGS__

#ifdef __HIP__
#define HIP_VERSION_MAJOR 6
#define HIP_VERSION_MINOR 2
#define HIP_VERSION_PATCH 0
#define HIP_VERSION 60200000
#endif
