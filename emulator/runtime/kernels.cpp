// The host calls that launch kernels or ask about them.
#include <fmt/core.h>

#include <cstring>
#include <utility>

#include "emulator/runtime/runtime.hpp"

using namespace kstudy::emulator;

namespace {

template <class... Argument>
Failure refusal(hipError_t code, fmt::format_string<Argument...> format, Argument&&... arguments) {
  return {code, fmt::format(format, std::forward<Argument>(arguments)...), Failure::Kind::launch};
}

bool has_limits_of_nvidia(const Runtime& r) {
  return r.device.limits.wave_size == 32 || r.supervisor->needs_portable_launches();
}

bool has_limits_of_amd(const Runtime& r) {
  return r.device.limits.wave_size == 64 || r.supervisor->needs_portable_launches();
}

Modules::Function& function_of(Runtime& r, const void* handle) {
  if (Modules::Function* function = r.modules.function(handle)) return *function;
  throw Failure{hipErrorInvalidDeviceFunction,
                "got a function that is not a compiled __global__ one"};
}

unsigned most_threads(const Kernel& kernel) {
  return kernel.max_threads != 0 ? std::min(kernel.max_threads, Limits::block_threads)
                                 : Limits::block_threads;
}

unsigned threads_of(const Launch& launch) {
  return launch.block[0] * launch.block[1] * launch.block[2];
}

void check_shape(const Runtime& r, const Launch& launch) {
  constexpr hipError_t code = hipErrorInvalidConfiguration;
  const double threads = 1.0 * launch.block[0] * launch.block[1] * launch.block[2];
  if (threads > Limits::block_threads) {
    throw refusal(code, "a block of {:.0f} threads passes the limit of {}", threads,
                  Limits::block_threads);
  }
  if (threads > most_threads(*launch.kernel)) {
    throw refusal(code,
                  "a block of {:.0f} threads passes the limit of {} in the __launch_bounds__ of {}",
                  threads, launch.kernel->max_threads, launch.kernel->name);
  }
  for (int i = 0; i < 3; ++i) {
    const char axis = "xyz"[i];
    const unsigned grid = launch.grid[i];
    const unsigned block = launch.block[i];
    if (grid == 0 || block == 0) {
      throw refusal(code, "{} {} is 0 and must be at least 1; launch nothing when there is no work",
                    grid == 0 ? "grid" : "block", axis);
    }
    if (has_limits_of_nvidia(r) && grid > Limits::grid_sides[i]) {
      throw refusal(code, "grid {} is {}, past the limit of {}", axis, grid, Limits::grid_sides[i]);
    }
    if (has_limits_of_nvidia(r) && block > Limits::block_sides[i]) {
      throw refusal(code, "block {} is {}, past the limit of {}", axis, block,
                    Limits::block_sides[i]);
    }
    if (has_limits_of_amd(r) && std::uint64_t{grid} * block > UINT32_MAX) {
      throw refusal(code, "grid {0} times block {0} passes AMD's limit of 4294967295 threads",
                    axis);
    }
  }
}

void check_shared_memory(Runtime& r, const Modules::Function& function, std::size_t dynamic) {
  const std::size_t fixed = function.kernel->static_shared_bytes;
  const std::size_t total = std::max(fixed + dynamic, dynamic);
  const auto past = [&](const std::string& limit) {
    return refusal(hipErrorInvalidValue, "{} asks for {}{} dynamic bytes of shared memory, past {}",
                   function.kernel->name, fixed == 0 ? "" : fmt::format("{} static and ", fixed),
                   dynamic, limit);
  };
  if (has_limits_of_nvidia(r) && fixed > Limits::default_shared_bytes) {
    throw past(fmt::format("the limit of {} static bytes", Limits::default_shared_bytes));
  }
  if (total > r.device.limits.shared_bytes()) {
    throw past(fmt::format("the device's limit of {} bytes", r.device.limits.shared_bytes()));
  }
  if (!has_limits_of_nvidia(r) || total <= Limits::default_shared_bytes) return;
  const char* opt_in = r.in_callers_words("hipFuncSetAttribute");
  if (!function.opted_in_shared_bytes) {
    throw past(fmt::format("the limit of {} bytes; opt in to more with {}",
                           Limits::default_shared_bytes, opt_in));
  }
  if (dynamic > *function.opted_in_shared_bytes) {
    throw past(fmt::format("the limit of {} dynamic bytes that {} set",
                           *function.opted_in_shared_bytes, opt_in));
  }
}

void check_residency(const Limits& limits, const Launch& launch) {
  const double blocks = 1.0 * launch.grid[0] * launch.grid[1] * launch.grid[2];
  const unsigned fit =
      limits.units_for_resident_blocks() *
      limits.blocks_that_fit(threads_of(launch),
                             launch.kernel->static_shared_bytes + launch.dynamic_shared_bytes);
  if (blocks <= fit) return;
  throw refusal(hipErrorCooperativeLaunchTooLarge,
                "a cooperative launch has {:.0f} blocks, and {} fit the device at once", blocks,
                fit);
}

// In host code a variable's name gives the address of a copy that the device cannot reach.
void check_arguments(Runtime& r, const Launch& launch) {
  for (std::size_t i = 0; i < launch.kernel->parameters.size(); ++i) {
    std::uintptr_t word = 0;
    if (launch.kernel->parameters[i].bytes != sizeof word) continue;
    std::memcpy(&word, launch.arguments[i], sizeof word);
    const Region* variable = r.modules.variable(word);
    if (variable == nullptr || variable->space == Space::managed) continue;
    const Actor caller{r.call_place()};
    const std::string fault =
        fmt::format("passes a kernel the host's address of {}; use {}", variable->name,
                    r.in_callers_words("hipGetSymbolAddress"));
    r.device.findings.report(kstudy::FindingKind::out_of_bounds, {caller},
                             [&] { return name_of(caller) + " " + fault; });
    throw Failure{hipErrorInvalidValue, fault, Failure::Kind::reported};
  }
}

hipError_t launch(const char* name, const void* handle, const LaunchShape& shape, void** arguments,
                  bool cooperative) {
  return host_call(name, [&](Runtime& r) {
    const Modules::Function& function = function_of(r, handle);
    const Launch launch{function.module->loaded,
                        function.kernel,
                        {shape.grid.x, shape.grid.y, shape.grid.z},
                        {shape.block.x, shape.block.y, shape.block.z},
                        shape.shared_bytes,
                        arguments,
                        cooperative};
    if (!launch.kernel->unsupported.empty()) r.supervisor->refuse(launch.kernel->unsupported);
    if (std::cmp_not_equal(launch.module->code.wave_size, r.device.limits.wave_size)) {
      r.refuse(fmt::format(
          "{} was compiled for {} lanes, and other code for {}; give all the same --wave",
          launch.kernel->name, launch.module->code.wave_size, r.device.limits.wave_size));
    }
    check_shape(r, launch);
    check_shared_memory(r, function, shape.shared_bytes);
    if (cooperative) check_residency(r.device.limits, launch);
    check_arguments(r, launch);
    const Call call{r.stream(shape.stream), "a kernel", r.call_place()};
    if (!r.supervisor->admits(call)) return;
    if (const hipError_t error = r.supervisor->launch(call, launch)) r.kernel_error = error;
  });
}

}  // namespace

hipError_t hipLaunchKernel(const void* kernel, dim3 grid, dim3 block, void** arguments,
                           std::size_t shared_bytes, hipStream_t stream) {
  return launch(__func__, kernel, {grid, block, shared_bytes, stream}, arguments, false);
}

hipError_t cudaLaunchKernel(const void* kernel, dim3 grid, dim3 block, void** arguments,
                            std::size_t shared_bytes, hipStream_t stream) {
  return launch(__func__, kernel, {grid, block, shared_bytes, stream}, arguments, false);
}

hipError_t hipLaunchCooperativeKernel(const void* kernel, dim3 grid, dim3 block, void** arguments,
                                      std::size_t shared_bytes, hipStream_t stream) {
  return launch(__func__, kernel, {grid, block, shared_bytes, stream}, arguments, true);
}

hipError_t cudaLaunchKernelExC(const cudaLaunchConfig_t* config, const void* kernel,
                               void** arguments) {
  const bool cooperative = std::any_of(
      config->attrs, config->attrs + config->numAttrs, [](cudaLaunchAttribute attribute) {
        return attribute.id == cudaLaunchAttributeCooperative && attribute.val.cooperative != 0;
      });
  return launch(__func__, kernel,
                {config->gridDim, config->blockDim, config->dynamicSmemBytes, config->stream},
                arguments, cooperative);
}

hipError_t hipFuncGetAttributes(hipFuncAttributes* attributes, const void* handle) {
  return host_call(__func__, [&](Runtime& r) {
    const Modules::Function& function = function_of(r, handle);
    const Kernel& kernel = *function.kernel;
    const int architecture = r.device.limits.wave_size == 32 ? 80 : 90;
    answer(attributes) = {
        .sharedSizeBytes = kernel.static_shared_bytes,
        .localSizeBytes = kernel.local_bytes,
        .maxThreadsPerBlock = static_cast<int>(most_threads(kernel)),
        .numRegs = 32,  // the most that never limits occupancy, which registers do not here
        .ptxVersion = architecture,
        .binaryVersion = architecture,
        .maxDynamicSharedSizeBytes = static_cast<int>(function.opted_in_shared_bytes.value_or(
            Limits::default_shared_bytes - kernel.static_shared_bytes))};
  });
}

hipError_t hipFuncSetAttribute(const void* handle, hipFuncAttribute attribute, int value) {
  return host_call(__func__, [&](Runtime& r) {
    Modules::Function& function = function_of(r, handle);
    if (attribute != hipFuncAttributeMaxDynamicSharedMemorySize || !has_limits_of_nvidia(r)) return;
    if (value < 0 || std::cmp_greater(value, r.device.limits.shared_bytes())) {
      throw Failure{hipErrorInvalidValue,
                    fmt::format("asks for {} bytes of shared memory, past the device's limit of {}",
                                value, r.device.limits.shared_bytes())};
    }
    function.opted_in_shared_bytes = value;
  });
}

hipError_t hipOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks, const void* handle,
                                                        int block_threads,
                                                        std::size_t shared_bytes) {
  return host_call(__func__, [&](Runtime& r) {
    const Kernel& kernel = *function_of(r, handle).kernel;
    if (block_threads < 1) throw Failure{hipErrorInvalidValue, "needs a block size"};
    const unsigned fit =
        r.device.limits.blocks_that_fit(block_threads, kernel.static_shared_bytes + shared_bytes);
    answer(blocks) =
        std::cmp_greater(block_threads, most_threads(kernel)) ? 0 : static_cast<int>(fit);
  });
}
