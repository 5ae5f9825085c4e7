#include <malloc.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cstdlib>

#include "command.hpp"

namespace {

// Page faults are a fifth of a small problem's time. So the heap starts wide, on huge pages, and keeps what
// is freed. Only the pages in use take memory.
void widen_heap() {
  constexpr int width = 256 << 20, own_mapping = 8 << 20;
  mallopt(M_TOP_PAD, width);
  mallopt(M_MMAP_THRESHOLD, own_mapping);
  mallopt(M_TRIM_THRESHOLD, 2 * width);
  char* const start = static_cast<char*>(sbrk(0));
  void* volatile const block = std::malloc(own_mapping / 2);
  std::free(block);
  madvise(start, static_cast<char*>(sbrk(0)) - start, MADV_HUGEPAGE);
  mallopt(M_TOP_PAD, own_mapping);
}

}  // namespace

// NOLINTNEXTLINE(bugprone-exception-escape): only a failure to print the message could escape.
int main(int argc, char** argv) {
  widen_heap();
  return boolfit::cli::run_command(argc, argv);
}
