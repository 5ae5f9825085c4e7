#include "io/module.hpp"

#include <dlfcn.h>
#include <fmt/core.h>

#include <filesystem>
#include <stdexcept>

namespace boolfit {

void* module_symbol(const char* module, const char* symbol) {
  namespace fs = std::filesystem;
  fs::path file = fmt::format("boolfit_{}.so", module);
  std::error_code ignored;
  const fs::path home = fs::read_symlink("/proc/self/exe", ignored).parent_path();
  // The build tree, then an installed tree wherever it was moved. A bare name is sought on the run path.
  for (const char* folder : {"lib/boolfit", "../lib/boolfit"}) {
    if (home.empty() || !fs::exists(home / folder / file, ignored)) continue;
    file = home / folder / file;
    break;
  }
  void* handle = dlopen(file.c_str(), RTLD_LAZY);
  void* address = handle ? dlsym(handle, symbol) : nullptr;
  if (!address)
    throw std::runtime_error(fmt::format("a part of boolfit is missing; reinstall it ({})", dlerror()));
  return address;
}

}  // namespace boolfit
