#include "boolfit/io/memory_files.hpp"

#include <utility>

namespace boolfit {
namespace {

thread_local MemoryFiles::Contents* files_in_memory = nullptr;

}  // namespace

MemoryFiles::MemoryFiles(Contents& files) : outer_(std::exchange(files_in_memory, &files)) {}

MemoryFiles::~MemoryFiles() { files_in_memory = outer_; }

std::string* MemoryFiles::find(const std::string& path) {
  if (!files_in_memory) return nullptr;
  const auto found = files_in_memory->find(path);
  return found == files_in_memory->end() ? nullptr : &found->second;
}

}  // namespace boolfit
