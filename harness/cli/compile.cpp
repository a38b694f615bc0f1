#include "harness/cli/compile.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/files.hpp"
#include "harness/cli/lanes.hpp"
#include "harness/cli/process.hpp"
#include "harness/cli/progress.hpp"
#include "harness/cli/source_file.hpp"
#include "reports/wording.hpp"

namespace kstudy {
namespace {

namespace fs = std::filesystem;
using Words = std::vector<std::string>;

// A file with its objects: one, or one for each combination if it mentions a macro of --tune.
struct Unit {
  SourceFile source;
  bool tuned = false;
  std::vector<Object> objects{};

  const Object& object(std::size_t combination) const { return objects[tuned ? combination : 0]; }
};

struct Link {
  std::string name;  // the worker names a library by its stem, so that is the source's name
  Words objects;
  Macros macros;
};

std::vector<Unit> units_of(const CompileOptions& options, const std::vector<TunedMacro>& tune,
                           const Backend& backend) {
  std::vector<Unit> units;
  for (const std::string& file : options.with) {
    const SourceFile source(file, options, backend);
    const auto is_same = [&](const Unit& unit) { return unit.source.path() == source.path(); };
    if (std::ranges::none_of(units, is_same)) units.push_back({source});
  }
  for (const TunedMacro& macro : tune) {
    bool used = false;
    for (Unit& unit : units) {
      if (!unit.source.is_host_only() && unit.source.mentions(macro.name)) used = unit.tuned = true;
    }
    if (!used)
      throw UserError(fmt::format("--tune {0}: no variant of --with mentions {0}", macro.name));
  }
  return units;
}

void compile_all(std::vector<Unit>& units, const std::vector<Macros>& combinations,
                 const BuildCache& cache, std::size_t lanes) {
  std::vector<std::pair<Unit*, std::size_t>> steps;
  for (Unit& unit : units) {
    unit.objects.resize(unit.tuned ? combinations.size() : 1);
    for (std::size_t i = 0; i < unit.objects.size(); ++i) steps.emplace_back(&unit, i);
  }
  try {
    Progress progress(steps.size());
    run_lanes(steps.size(), lanes, [&](std::size_t, const NextItem& next) {
      while (const std::optional<std::size_t> step = next()) {
        const auto [unit, i] = steps[*step];
        progress.start_step("compiling " + printable(unit->source.path().filename().string()));
        unit->objects[i] = unit->source.compile(cache, unit->tuned ? combinations[i] : Macros{});
      }
    });
  } catch (const CompileError& error) {
    fmt::print(stderr, "{}", error.messages);
    throw UserError(error.summary);
  }
  for (const Unit& unit : units) {
    const auto warned =
        std::ranges::find_if(unit.objects, [](const Object& o) { return !o.messages.empty(); });
    if (warned != unit.objects.end()) fmt::print(stderr, "{}", warned->messages);
  }
}

// `built` has the combinations that nothing ruled out.
std::vector<Link> links_of(const std::vector<Unit>& units, const std::vector<Macros>& combinations,
                           const std::vector<std::size_t>& built) {
  const auto is_plain = [&](const Unit& unit) { return !unit.object(built.front()).registers; };
  const bool plain_is_tuned =
      std::ranges::any_of(units, [&](const Unit& unit) { return unit.tuned && is_plain(unit); });
  std::vector<Link> links;
  for (const Unit& unit : units) {
    if (is_plain(unit)) continue;
    const bool tuned = unit.tuned || (plain_is_tuned && !unit.source.is_host_only());
    for (const std::size_t i : std::span(built).first(tuned ? built.size() : 1)) {
      Link& link = links.emplace_back(Link{unit.source.path().filename().string() + ".so",
                                           {unit.object(i).path},
                                           tuned ? combinations[i] : Macros{}});
      for (const Unit& other : units) {
        if (is_plain(other)) link.objects.push_back(other.object(i).path);
      }
    }
  }
  if (links.empty()) {
    throw UserError(units.front().source.path().filename().string() +
                    " has no KSTUDY_VARIANT or KSTUDY_STUDY");
  }
  return links;
}

// A library exports nothing, so that its names meet neither the worker's nor another library's.
// What it lacks, the GPU's runtime included, it finds in the worker.
fs::path link_library(const Link& link, const BuildCache& cache) {
  Words command{host_toolchain().compile.front(), "-shared"};
  command.insert(command.end(), link.objects.begin(), link.objects.end());
  return cache.get(joined(command, "\n"), link.name, [&](const fs::path& product) {
    const fs::path script = product.parent_path() / "exports";
    write_atomically(script, "{ local: *; };\n");
    command.insert(command.end(),
                   {"-Xlinker", "--version-script=" + script.string(), "-o", product});
    if (Process(command).wait() != 0)
      throw UserError(fs::path(link.name).stem().string() + " does not link");
    return Words{};
  });
}

}  // namespace

Compiled compile_user_files(const CompileOptions& options, const std::vector<TunedMacro>& tune,
                            const Backend& backend, std::size_t lanes) {
  std::vector<Unit> units = units_of(options, tune, backend);
  if (units.empty()) return {};
  const std::vector<Macros> combinations = combinations_of(tune);
  const BuildCache cache;
  compile_all(units, combinations, cache, lanes);

  Compiled compiled;
  std::vector<std::size_t> built;
  for (std::size_t i = 0; i < combinations.size(); ++i) {
    const auto refused = std::ranges::find_if(
        units, [&](const Unit& unit) { return !unit.object(i).ruled_out.empty(); });
    if (refused == units.end()) {
      built.push_back(i);
    } else {
      compiled.ruled_out.push_back({combinations[i], refused->object(i).ruled_out});
    }
  }
  if (built.empty()) {
    throw UserError("every combination of --tune is ruled out: " +
                    compiled.ruled_out.front().reason);
  }

  const std::vector<Link> links = links_of(units, combinations, built);
  compiled.libraries.resize(links.size());
  run_lanes(links.size(), lanes, [&](std::size_t, const NextItem& next) {
    while (const std::optional<std::size_t> i = next()) {
      compiled.libraries[*i] = {link_library(links[*i], cache), links[*i].macros};
    }
  });
  return compiled;
}

Words worker_command(const Backend& backend, const std::vector<Library>& libraries) {
  Words command{worker_program(backend.name), "--serve"};
  for (const Library& library : libraries) {
    std::string lines = library.path;
    for (const auto& [name, value] : library.macros) lines += fmt::format("\n{}={}", name, value);
    command.insert(command.end(), {"--load", lines});
  }
  return command;
}

}  // namespace kstudy
