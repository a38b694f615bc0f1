#include "emulator/runtime/modules.hpp"

#include <algorithm>

#include "emulator/runtime/runtime.hpp"

namespace kstudy::emulator {

Modules::Registered& Modules::add(const EmbeddedModule& embedded) {
  if (modules_.empty()) device_.limits.wave_size = embedded.wave_size;
  return modules_.emplace_back(Registered{&embedded});
}

void Modules::add_function(Registered& module, const void* handle, const char* symbol) {
  functions_[handle] = {&module, symbol};
}

void Modules::add_variable(Registered& module, void* host_copy, const char* symbol,
                           std::size_t bytes) {
  const std::uintptr_t address = address_of(host_copy);
  module.host_copies[symbol] = host_copy;
  host_copies_[address] = {&module, symbol, bytes};
  lowest_ = std::min(lowest_, address);
  highest_ = std::max(highest_, address + bytes);
}

LoadedModule& Modules::load(Registered& module) {
  if (module.loaded == nullptr) {
    module.loaded = &device_.load(
        parse_module({module.embedded->bytes, module.embedded->size}),
        [&](const Variable& variable) { return module.host_copies[variable.symbol]; });
  }
  return *module.loaded;
}

Modules::Function* Modules::function(const void* handle) {
  const auto found = functions_.find(handle);
  if (found == functions_.end()) return nullptr;
  Function& function = found->second;
  if (function.kernel == nullptr) {
    const std::vector<Kernel>& kernels = load(*function.module).code.kernels;
    const auto kernel = std::ranges::find(kernels, function.symbol, &Kernel::symbol);
    if (kernel == kernels.end()) return nullptr;
    function.kernel = &*kernel;
  }
  return &function;
}

Region* Modules::variable(std::uintptr_t address) {
  if (!may_be_variable(address)) return nullptr;
  const auto& [begin, copy] = *std::prev(host_copies_.upper_bound(address));
  if (address - begin >= copy.bytes) return nullptr;
  const LoadedModule& module = load(*copy.module);
  const auto variable = std::ranges::find(module.code.variables, copy.symbol, &Variable::symbol);
  if (variable == module.code.variables.end()) return nullptr;
  return module.variables[variable - module.code.variables.begin()];
}

void Modules::reset_variables() {
  for (const Registered& module : modules_) {
    if (module.loaded != nullptr) device_.reset_variables(*module.loaded);
  }
}

}  // namespace kstudy::emulator
