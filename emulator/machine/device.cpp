#include "emulator/machine/device.hpp"

#include <fmt/core.h>

#include <cstring>

#include "emulator/machine/scheduler.hpp"
#include "emulator/machine/survey.hpp"

namespace kstudy::emulator {
namespace {

Region region_for(const Variable& variable) {
  static constexpr std::array spaces{Space::symbol, Space::constant, Space::managed,
                                     Space::read_only};
  return {.bytes = variable.bytes,
          .space = spaces[static_cast<int>(variable.kind)],
          .name = variable.name};
}

Watched watch(Region& region) { return {&region.shadow, region.bytes, &region.name}; }

Work count_transfer(Tally& tally, const Transfer& transfer) {
  const auto on_device = [](const Transfer::Side& side) {
    return side.region != nullptr && side.region->space != Space::pinned;
  };
  const std::uint64_t bytes = transfer.width * transfer.height;
  if (transfer.fill) return tally.count_fill(bytes);
  const Engine engine = !on_device(transfer.to)    ? Engine::download
                        : on_device(transfer.from) ? Engine::compute
                                                   : Engine::upload;
  const bool has_gaps = std::max(transfer.to.pitch, transfer.from.pitch) > transfer.width;
  return tally.count_copy(engine, bytes, has_gaps ? transfer.height : 1);
}

// Undefined bytes stay so in their new place.
void copy_undefined(Origins& origins, const Actor& copier, Region& to, std::size_t to_offset,
                    const Region& from, std::size_t from_offset, std::size_t bytes) {
  if (!from.definedness.first_undefined(from_offset, bytes)) {
    return to.definedness.define(to_offset, bytes);
  }
  if (!to.definedness.is_tracked()) to.definedness.track(to.bytes, true);
  std::memmove(to.definedness.defined_bits() + to_offset,
               from.definedness.defined_bits() + from_offset, bytes);
  OriginId unwritten = never_written;
  for (std::size_t i = 0; i < bytes; ++i) {
    if (to.definedness.defined_bits()[to_offset + i] == 0xff) continue;
    const OriginId origin = from.definedness.origin(from_offset + i);
    if (origin == never_written && unwritten == never_written) {
      unwritten = origins.make(FindingKind::uninitialized_read, copier, 0, [&] {
        return fmt::format("copies {}, which nothing has written",
                           describe_range(from, from.begin + from_offset + i, 1));
      });
    }
    to.definedness.set_origin(to_offset + i, 1, origin == never_written ? unwritten : origin);
  }
}

}  // namespace

LoadedModule& Device::load(Module code, const std::function<void*(const Variable&)>& host_storage) {
  LoadedModule& module = modules_.emplace_back(LoadedModule{std::move(code)});
  for (const Variable& variable : module.code.variables) {
    Region region = region_for(variable);
    if (variable.kind == Variable::Kind::managed) {
      region.begin = reinterpret_cast<std::uintptr_t>(host_storage(variable));
    }
    module.variables.push_back(region.begin != 0 ? &memory.adopt(std::move(region))
                                                 : &memory.allocate(std::move(region)));
  }
  reset_variables(module);
  return module;
}

void Device::reset_variables(LoadedModule& module) {
  for (std::size_t i = 0; i < module.variables.size(); ++i) {
    const Variable& variable = module.code.variables[i];
    auto* data = reinterpret_cast<char*>(module.variables[i]->begin);
    std::memset(data, 0, variable.bytes);
    variable.contents.copy(data, variable.contents.size());
    for (const Variable::Pointer& pointer : variable.pointers) {
      const std::uint64_t address = address_of(pointer.value, module);
      std::memcpy(data + pointer.offset, &address, sizeof address);
    }
    module.variables[i]->definedness = {};
  }
}

bool Device::launch(const Call& call, const Launch& launch) {
  Operation& operation = streams.begin_operation(call.stream, call.what, call.place);
  operation.places = &launch.kernel->places;
  operation.grid = launch.grid;
  operation.block = launch.block;
  findings.launcher = call.place;
  origins.begin_operation();

  Grid grid(*this, launch, operation, host_places_);
  if (tally) {
    const unsigned fit =
        std::max(limits.blocks_that_fit(grid.block_threads, grid.shared_bytes), 1U);
    grid.tally = &tally->begin_kernel(
        *launch.kernel,
        {grid.blocks, grid.block_threads, limits.wave_size, fit, Limits::modelled_compute_units});
  }
  bool completed = true;
  try {
    run_grid(grid);
    run_survey(grid);
  } catch (const Abandoned&) {
    completed = false;
  }
  end_operation(tally ? tally->end_kernel() : Work{});
  return completed;
}

void Device::transfer(const Call& call, const Transfer& transfer) {
  streams.begin_operation(call.stream, call.what, call.place);
  origins.begin_operation();
  Races races(streams, findings, host_places_, limits.wave_size);
  const Actor copier{call.place, call.what};
  Region* to = transfer.to.region;
  Region* from = transfer.fill ? nullptr : transfer.from.region;
  const std::size_t bytes = transfer.width;
  constexpr std::size_t largest_sampled_copy = std::size_t{1} << 22;
  const bool skipped = sampling && bytes * transfer.height > largest_sampled_copy;
  if (skipped) sampling->has_gaps = true;
  for (std::size_t row = 0; row < transfer.height && !skipped; ++row) {
    const std::uintptr_t target = transfer.to.address + row * transfer.to.pitch;
    const std::uintptr_t source = transfer.from.address + row * transfer.from.pitch;
    if (from != nullptr) races.check(watch(*from), source - from->begin, bytes, Use::read, 0);
    if (from != nullptr) from->definedness.has_unread_store = false;
    if (to != nullptr) races.check(watch(*to), target - to->begin, bytes, Use::write, 0);

    if (from != nullptr && to != nullptr && to->space != Space::pinned && !has_gaps()) {
      copy_undefined(origins, copier, *to, target - to->begin, *from, source - from->begin, bytes);
    } else {
      if (from != nullptr) report_undefined(copier, *from, source - from->begin, bytes);
      if (to != nullptr) to->definedness.define(target - to->begin, bytes);
    }
    if (transfer.fill) {
      std::memset(reinterpret_cast<void*>(target), *transfer.fill, bytes);
    } else {
      std::memmove(reinterpret_cast<void*>(target), reinterpret_cast<void*>(source), bytes);
    }
  }
  end_operation(tally ? count_transfer(*tally, transfer) : Work{});
}

void Device::free_in_stream(const Call& call, Region& region) {
  streams.begin_operation(call.stream, call.what, call.place);
  Races(streams, findings, host_places_, limits.wave_size)
      .check(watch(region), 0, region.bytes, Use::write, 0);
  end_operation({});
  memory.free(region);
}

void Device::host_access(Region& region, std::uintptr_t address, std::size_t bytes, Use use,
                         const Place* place) {
  const std::size_t offset = address - region.begin;
  Races(streams, findings, host_places_, limits.wave_size)
      .check(watch(region), offset, bytes, use, host_places_.number_of(place));
  if (use != Use::read) return region.definedness.define(offset, bytes);
  report_undefined({place}, region, offset, bytes);
}

void Device::check_result(Region& region) {
  if (const auto first = region.definedness.first_undefined(0, region.bytes);
      first && !has_gaps()) {
    origins.report_result(findings, region.definedness.origin(*first),
                          [&] { return describe_range(region, region.begin + *first, 1); });
  }
  region.definedness = {};
}

void Device::forget() {
  for (auto& [begin, region] : memory.regions()) region.shadow = {};
  streams.forget();
  findings = {};
}

void Device::report_undefined(const Actor& receiver, Region& region, std::size_t offset,
                              std::size_t bytes) {
  if (has_gaps()) return;
  const std::optional<std::size_t> first = region.definedness.first_undefined(offset, bytes);
  if (!first) return;
  const auto where = [&] { return describe_range(region, region.begin + *first, 1); };
  if (const OriginId origin = region.definedness.origin(*first)) {
    return origins.report_result(findings, origin, [&] {
      return fmt::format("the host when {} reads {}", name_of(receiver), where());
    });
  }
  findings.report(FindingKind::uninitialized_read, {receiver}, [&] {
    return fmt::format("{} gives the host {}, which nothing has written", name_of(receiver),
                       where());
  });
}

void Device::end_operation(const Work& work) {
  const double ready = streams.active_clock().modelled_time;
  streams.end_operation(tally ? tally->engines.finish_time(work, ready) : ready);
  findings.end_operation();
}

}  // namespace kstudy::emulator
