#include "reconstruct/kernels.hpp"

#include "parallel/simd.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "reconstruct/kernels.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "parallel/floats-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace boolfit::reconstruct::HWY_NAMESPACE {

using namespace parallel::HWY_NAMESPACE;
static_assert(lanes % width == 0);

// Several sums at once, since each addition waits for the one before it.
HWY_INLINE float inner_product(const float* a, const float* b, std::size_t size) {
  Pack first = hn::Zero(floats), second = first, third = first, fourth = first;
  std::size_t i = 0;
  for (; i + 4 * width <= size; i += 4 * width) {
    first = hn::MulAdd(load(a + i), load(b + i), first);
    second = hn::MulAdd(load(a + i + width), load(b + i + width), second);
    third = hn::MulAdd(load(a + i + 2 * width), load(b + i + 2 * width), third);
    fourth = hn::MulAdd(load(a + i + 3 * width), load(b + i + 3 * width), fourth);
  }
  for (; i < size; i += width) first = hn::MulAdd(load(a + i), load(b + i), first);
  return total(first + second + (third + fourth));
}

float dot(const float* a, const float* b, std::size_t size) { return inner_product(a, b, size); }

float multiply(float* product, const float* column, const float* factor, bool complement, std::size_t size) {
  const Pack offset = hn::Set(floats, complement ? 1 : 0), slope = hn::Set(floats, complement ? -1 : 1);
  for (std::size_t i = 0; i < size; i += width)
    hn::StoreU(load(column + i) * hn::MulAdd(slope, load(factor + i), offset), floats, product + i);
  return inner_product(product, product, size);
}

float orthogonalise(float* column, const float* rows, std::size_t count, std::size_t stride,
                    std::size_t size) {
  for (const float* row = rows; row != rows + count * stride; row += stride) {
    const Pack part = hn::Set(floats, inner_product(column, row, size));
    for (std::size_t i = 0; i < size; i += width)
      hn::StoreU(hn::NegMulAdd(part, load(row + i), load(column + i)), floats, column + i);
  }
  return inner_product(column, column, size);
}

template <std::size_t column_count>
HWY_INLINE void project_columns(float* products, const float* columns, const float* rows, std::size_t count,
                                std::size_t stride, std::size_t size) {
  for (std::size_t row = 0; row < count; row += row_batch, rows += row_batch * stride) {
    Pack sums[row_batch * column_count];
#pragma GCC unroll 8
    for (Pack& sum : sums) sum = all(0);
    for (std::size_t i = 0; i < size; i += width) {
#pragma GCC unroll 8
      for (std::size_t k = 0; k < row_batch * column_count; ++k)
        sums[k] = hn::MulAdd(load(columns + k % column_count * size + i),
                             load(rows + k / column_count * stride + i), sums[k]);
    }
#pragma GCC unroll 8
    for (const Pack& sum : sums) *products++ = total(sum);
  }
}

void project(float* products, const float* column, const float* rows, std::size_t count, std::size_t stride,
             std::size_t size) {
  project_columns<1>(products, column, rows, count, stride, size);
}

void project_two(float* products, const float* columns, const float* rows, std::size_t count,
                 std::size_t stride, std::size_t size) {
  project_columns<2>(products, columns, rows, count, stride, size);
}

}  // namespace boolfit::reconstruct::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace boolfit::reconstruct {

float dot(const float* a, const float* b, std::size_t size) { return BOOLFIT_WIDEST(dot)(a, b, size); }

float multiply(float* product, const float* column, const float* factor, bool complement, std::size_t size) {
  return BOOLFIT_WIDEST(multiply)(product, column, factor, complement, size);
}

float orthogonalise(float* column, const float* rows, std::size_t count, std::size_t stride,
                    std::size_t size) {
  return BOOLFIT_WIDEST(orthogonalise)(column, rows, count, stride, size);
}

void project(float* products, const float* column, const float* rows, std::size_t count, std::size_t stride,
             std::size_t size) {
  BOOLFIT_WIDEST(project)(products, column, rows, count, stride, size);
}

void project_two(float* products, const float* columns, const float* rows, std::size_t count,
                 std::size_t stride, std::size_t size) {
  BOOLFIT_WIDEST(project_two)(products, columns, rows, count, stride, size);
}

}  // namespace boolfit::reconstruct
#endif
