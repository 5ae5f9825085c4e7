#include "reconstruct/ridge_fit.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace boolfit::reconstruct {
namespace {

/// A share of a column's squared length that is added to its ridge: less than that is rounding error.
constexpr float rounding_margin = 2e-6F;

}  // namespace

RidgeFit::RidgeFit(std::span<const float> response, double observations, double least_misfit)
    : response_(response),
      observations_(static_cast<float>(observations)),
      least_misfit_(static_cast<float>(least_misfit)),
      stride_(response.size() + round_up(max_columns + 1, lanes)),
      rows_((max_columns + row_batch) * stride_) {}

std::size_t RidgeFit::used_length() const { return response_.size() + round_up(size_ + 1, lanes); }

float* RidgeFit::load(const float* column) {
  float* next = &rows_[size_ * stride_];
  std::fill(std::copy_n(column, response_.size(), next), next + stride_, 0.0F);
  return next;
}

void RidgeFit::append(const float* column, float ridge) {
  float* next = load(column);
  next[response_.size() + size_] = std::sqrt(ridge + rounding_margin * dot(column, column, response_.size()));
  const std::size_t length = used_length();
  const float scale = 1 / std::sqrt(orthogonalise(next, rows_.data(), size_, stride_, length));
  for (std::size_t i = 0; i < length; i += lanes)
    for (std::size_t lane = 0; lane < lanes; ++lane) next[i + lane] *= scale;
  ++size_;
}

void RidgeFit::solve() {
  misfit_ = orthogonalise(load(response_.data()), rows_.data(), size_, stride_, used_length());
}

RidgeFit::Gain RidgeFit::gain(const float* column, float squared_length, float ridge) const {
  std::array<float, max_columns + row_batch> parts;
  project(parts.data(), column, rows_.data(), size_ + 1, stride_, response_.size());
  return gain_from(parts.data(), 1, squared_length, ridge);
}

std::array<RidgeFit::Gain, 2> RidgeFit::gains(const float* columns, std::array<float, 2> squared_lengths,
                                              float ridge) const {
  std::array<float, 2 * (max_columns + row_batch)> parts;
  project_two(parts.data(), columns, rows_.data(), size_ + 1, stride_, response_.size());
  return {gain_from(parts.data(), 2, squared_lengths[0], ridge),
          gain_from(&parts[1], 2, squared_lengths[1], ridge)};
}

RidgeFit::Gain RidgeFit::gain_from(const float* parts, std::size_t spacing, float squared_length,
                                   float ridge) const {
  float known = 0;
  for (std::size_t i = 0; i < size_; ++i) known += parts[i * spacing] * parts[i * spacing];
  const float novel = std::max(squared_length - known, 0.0F) + ridge + rounding_margin * squared_length;
  const float along = parts[size_ * spacing];
  const float left =
      std::max(misfit_ - along * along / novel, least_misfit_) / std::max(misfit_, least_misfit_);
  return {-0.5F * (std::log(novel / ridge) + observations_ * std::log(left)), along / novel};
}

}  // namespace boolfit::reconstruct
