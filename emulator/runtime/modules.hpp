// The kernels and variables that host code has registered. A module is parsed at its first use.
#pragma once

#include <deque>
#include <map>
#include <optional>

#include "emulator/code/host_interface.hpp"
#include "emulator/machine/device.hpp"

namespace kstudy::emulator {

class Modules {
 public:
  struct Registered {
    const EmbeddedModule* embedded = nullptr;
    std::map<std::string_view, void*> host_copies{};  // of its variables, by symbol
    LoadedModule* loaded = nullptr;
  };

  struct Function {
    Registered* module = nullptr;
    const char* symbol = nullptr;
    const Kernel* kernel = nullptr;
    std::optional<std::size_t> opted_in_shared_bytes{};
  };

  explicit Modules(Device& device) : device_(device) {}

  // The first module decides the device's wave size.
  Registered& add(const EmbeddedModule& embedded);
  void add_function(Registered& module, const void* handle, const char* symbol);
  void add_variable(Registered& module, void* host_copy, const char* symbol, std::size_t bytes);

  // Null if the handle is no kernel's.
  Function* function(const void* handle);
  // The variable whose host copy holds the address, or null. Only for a managed variable is that
  // copy the variable itself.
  Region* variable(std::uintptr_t address);
  bool may_be_variable(std::uintptr_t address) const {
    return address >= lowest_ && address < highest_;
  }
  bool is_start_of_variable(std::uintptr_t address) const { return host_copies_.contains(address); }

  void reset_variables();

 private:
  struct HostCopy {
    Registered* module;
    const char* symbol;
    std::size_t bytes;
  };

  LoadedModule& load(Registered& module);

  Device& device_;
  std::deque<Registered> modules_;
  std::map<const void*, Function> functions_;
  std::map<std::uintptr_t, HostCopy> host_copies_;
  std::uintptr_t lowest_ = UINTPTR_MAX;
  std::uintptr_t highest_ = 0;
};

}  // namespace kstudy::emulator
