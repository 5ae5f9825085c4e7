#pragma once

namespace boolfit {

/// Loads a module of src/io/modules, which stays loaded. Throws if it is not installed.
void* module_symbol(const char* module, const char* symbol);

template <class Function>
Function* module_function(const char* module, const char* symbol) {
  return reinterpret_cast<Function*>(module_symbol(module, symbol));
}

}  // namespace boolfit
