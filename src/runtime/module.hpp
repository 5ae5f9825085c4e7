#pragma once

namespace boolfit {

/// Loads a module (see cmake/Linking.cmake), which stays loaded. Throws if it is not installed.
/// A module has its own copy of the C++ runtime, so no exception may pass into it or out of it.
void* module_symbol(const char* module, const char* symbol);

template <class Function>
Function* module_function(const char* module, const char* symbol) {
  return reinterpret_cast<Function*>(module_symbol(module, symbol));
}

}  // namespace boolfit
