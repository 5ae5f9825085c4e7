#pragma once

#include <boost/align/aligned_allocator.hpp>
#include <cstddef>
#include <vector>

/// The sampler's inner loops. Eigen fixes its vector width when it is compiled; these choose theirs
/// as they run. Every `size` is a multiple of `lanes`.
namespace boolfit::reconstruct {

inline constexpr std::size_t lanes = 8;
/// `project` reads rows in batches of this many.
inline constexpr std::size_t row_batch = 4;

/// No pack of these straddles two cache lines.
using Floats = std::vector<float, boost::alignment::aligned_allocator<float, lanes * sizeof(float)>>;

constexpr std::size_t round_up(std::size_t size, std::size_t unit) { return (size + unit - 1) / unit * unit; }

float dot(const float* a, const float* b, std::size_t size);

/// product = column * (complement ? 1 - factor : factor), which may be in place. Returns its squared length.
float multiply(float* product, const float* column, const float* factor, bool complement, std::size_t size);

/// Takes from `column` its part along each of `count` orthonormal rows in turn. Returns the squared length
/// of the rest.
float orthogonalise(float* column, const float* rows, std::size_t count, std::size_t stride,
                    std::size_t size);

/// The products of `column` with each of `count` rows.
void project(float* products, const float* column, const float* rows, std::size_t count, std::size_t stride,
             std::size_t size);

/// The same for two columns that lie end to end, in little more time. Their products alternate.
void project_two(float* products, const float* columns, const float* rows, std::size_t count,
                 std::size_t stride, std::size_t size);

}  // namespace boolfit::reconstruct
