#include "boolfit/analysis/random.hpp"

#include <algorithm>
#include <boost/random/normal_distribution.hpp>
#include <boost/random/poisson_distribution.hpp>
#include <numeric>

namespace boolfit {

double Random::normal() { return boost::random::normal_distribution<double>()(engine_); }

std::uint64_t Random::poisson(double mean) {
  return mean > 0 ? boost::random::poisson_distribution<std::int64_t, double>(mean)(engine_) : 0;
}

std::vector<std::size_t> Random::choose(std::size_t count, std::size_t bound) {
  std::vector<std::size_t> chosen(bound);
  std::iota(chosen.begin(), chosen.end(), 0);
  if (count >= bound) return chosen;
  shuffle(chosen);
  chosen.resize(count);
  std::sort(chosen.begin(), chosen.end());
  return chosen;
}

}  // namespace boolfit
