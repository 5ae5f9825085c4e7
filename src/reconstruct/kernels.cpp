#include "reconstruct/kernels.hpp"

#include <cstdlib>

// The loader chooses among the clones, before the thread sanitizer is ready for that.
#if defined(__x86_64__) && defined(__GLIBC__) && !defined(__clang__) && !defined(__SANITIZE_THREAD__)
#define BOOLFIT_WIDEST_VECTORS __attribute__((target_clones("fma", "default")))
#else
#define BOOLFIT_WIDEST_VECTORS
#endif

namespace boolfit::reconstruct {
namespace {

using Pack [[gnu::vector_size(lanes * sizeof(float)), gnu::aligned(alignof(float)), gnu::may_alias]] = float;

[[gnu::always_inline]] inline const Pack& pack(const float* at) { return *reinterpret_cast<const Pack*>(at); }
[[gnu::always_inline]] inline Pack& pack(float* at) { return *reinterpret_cast<Pack*>(at); }

[[gnu::always_inline]] inline float total(const Pack& v) {
  const auto half = __builtin_shufflevector(v, v, 0, 1, 2, 3) + __builtin_shufflevector(v, v, 4, 5, 6, 7);
  const auto quarter = half + __builtin_shufflevector(half, half, 2, 3, 0, 1);
  return quarter[0] + quarter[1];
}

// Several sums at once, since each addition waits for the one before it.
[[gnu::always_inline]] inline float inner_product(const float* a, const float* b, std::size_t size) {
  Pack sums[4]{};
  std::size_t i = 0;
  for (; i + 4 * lanes <= size; i += 4 * lanes) {
#pragma GCC unroll 4
    for (std::size_t k = 0; k < 4; ++k) sums[k] += pack(a + i + k * lanes) * pack(b + i + k * lanes);
  }
  for (; i < size; i += lanes) sums[0] += pack(a + i) * pack(b + i);
  return total(sums[0] + sums[1] + (sums[2] + sums[3]));
}

}  // namespace

BOOLFIT_WIDEST_VECTORS float dot(const float* a, const float* b, std::size_t size) {
  return inner_product(a, b, size);
}

BOOLFIT_WIDEST_VECTORS float multiply(float* product, const float* column, const float* factor,
                                      bool complement, std::size_t size) {
  const float offset = complement ? 1 : 0, slope = complement ? -1 : 1;
  for (std::size_t i = 0; i < size; i += lanes)
    pack(product + i) = pack(column + i) * (offset + slope * pack(factor + i));
  return inner_product(product, product, size);
}

BOOLFIT_WIDEST_VECTORS float orthogonalise(float* column, const float* rows, std::size_t count,
                                           std::size_t stride, std::size_t size) {
  for (const float* row = rows; row != rows + count * stride; row += stride) {
    const float part = inner_product(column, row, size);
    for (std::size_t i = 0; i < size; i += lanes) pack(column + i) -= part * pack(row + i);
  }
  return inner_product(column, column, size);
}

BOOLFIT_WIDEST_VECTORS void project(float* products, const float* column, const float* rows,
                                    std::size_t count, std::size_t stride, std::size_t size) {
  for (std::size_t first = 0; first < count; first += row_batch, rows += row_batch * stride) {
    Pack sums[row_batch]{};
    for (std::size_t i = 0; i < size; i += lanes) {
#pragma GCC unroll 4
      for (std::size_t k = 0; k < row_batch; ++k) sums[k] += pack(column + i) * pack(rows + k * stride + i);
    }
#pragma GCC unroll 4
    for (std::size_t k = 0; k < row_batch; ++k) products[first + k] = total(sums[k]);
  }
}

}  // namespace boolfit::reconstruct
