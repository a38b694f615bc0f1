// The host side of HIP and CUDA, as far as the emulator has it.
#pragma once

#include <emulator/host/calls.h>
#include <emulator/host/cuda_names.h>
#include <emulator/host/out_of_scope.h>
#include <emulator/host/overloads.h>

#define HIP_SYMBOL(...) __VA_ARGS__
