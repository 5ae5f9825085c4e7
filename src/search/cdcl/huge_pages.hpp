#pragma once

#include <sys/mman.h>

#include <cstdint>
#include <memory>
#include <vector>

namespace boolfit::cdcl {

/// Asks for huge pages, without which a large search spends a third of its time translating addresses.
template <class Value>
struct HugePages {
  using value_type = Value;  // NOLINT(readability-identifier-naming): the standard's name.

  HugePages() = default;
  template <class Other>
  explicit HugePages(const HugePages<Other>& /*other*/) {}

  Value* allocate(std::size_t count) {
    constexpr std::size_t huge_page = std::size_t{2} << 20;
    Value* const block = std::allocator<Value>().allocate(count);
    void* first = block;
    std::size_t bytes = count * sizeof(Value);
    if (std::align(huge_page, huge_page, first, bytes)) madvise(first, bytes, MADV_HUGEPAGE);
    return block;
  }
  void deallocate(Value* block, std::size_t count) { std::allocator<Value>().deallocate(block, count); }

  friend bool operator==(HugePages /*a*/, HugePages /*b*/) { return true; }
};

/// A vector that grows with nodes times time points.
template <class Value>
using LargeVector = std::vector<Value, HugePages<Value>>;

}  // namespace boolfit::cdcl
