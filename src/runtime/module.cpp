#include "runtime/module.hpp"

#include <dlfcn.h>
#include <fmt/core.h>
#include <link.h>

#include <filesystem>
#include <stdexcept>

namespace boolfit {
namespace {

namespace fs = std::filesystem;

/// The folder of the file that holds this code: a shared library in another program, or else the program
/// itself.
fs::path own_folder() {
  Dl_info symbol;
  link_map* holder = nullptr;
  dladdr1(reinterpret_cast<void*>(&own_folder), &symbol, reinterpret_cast<void**>(&holder), RTLD_DL_LINKMAP);
  std::error_code ignored;
  return fs::canonical(holder && *holder->l_name ? holder->l_name : "/proc/self/exe", ignored).parent_path();
}

}  // namespace

void* module_symbol(const char* module, const char* symbol) {
  fs::path file = fmt::format("boolfit_{}.so", module);
  std::error_code ignored;
  const fs::path home = own_folder();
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
