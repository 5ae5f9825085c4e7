// The rules and the price that the data choose.

#include "boolfit/model/rest.hpp"
#include "cases.hpp"

namespace boolfit::brute {
namespace {

// A stimulus, then a chain whose last node is measured, untreated and treated, at times 0, 1, 2, ...
Problem chain(Node length, const std::vector<double>& untreated, const std::vector<double>& treated) {
  Problem problem;
  for (Node node = 0; node <= length; ++node) problem.pkn.add_node("n" + std::to_string(node));
  for (Node node = 0; node < length; ++node) problem.pkn.add_edge({node, true}, node + 1);
  problem.data.stimuli = {0};
  problem.data.readouts = {length};
  for (const bool applied : {false, true}) {
    Experiment& experiment = problem.data.experiments.emplace_back(Experiment{"", {{0, applied}}, {}});
    for (const double value : applied ? treated : untreated)
      experiment.points.push_back({static_cast<double>(experiment.points.size()), {{length, value}}});
  }
  problem.constraints.rest = choose_rest(problem).rest;
  return problem;
}

std::size_t size_by_default(const Problem& problem) {
  IdentifyOptions options;
  options.size_price = default_size_price(problem, options.factor);
  return boolfit::identify(problem, options).networks.network_size(0);
}

}  // namespace

TEST_CASE("clean data keep a long unmeasured chain", "[defaults]") {
  CHECK(size_by_default(chain(30, {0.05, 0.05}, {0.05, 0.95})) == 30);
  CHECK(size_by_default(chain(30, {0, 0, 0}, {0, 0, 1})) == 30);
  CHECK(size_by_default(chain(30, {0.1, 0.1, 0.1, 0.1, 0.1, 0.1}, {0.1, 0.3, 0.5, 0.65, 0.8, 0.95})) == 30);
}

TEST_CASE("noisy data buy no edges for a value that strays past the threshold", "[defaults]") {
  const Problem problem = chain(2, {0.2, 0.4, 0.1, 0.35, 0.15, 0.3}, {0.3, 0.1, 0.45, 0.2, 0.4, 0.58});
  CHECK(default_size_price(problem, 100) > 10);
  CHECK(size_by_default(problem) == 0);
}

TEST_CASE("the start rule is dropped only where the data deny it", "[defaults]") {
  CHECK(chain(1, {0.1, 0.1, 0.1}, {0.1, 0.9, 0.9}).constraints.rest == Rest::both);
  CHECK(chain(1, {0.45, 0.55, 0.45}, {0.55, 0.9, 0.9}).constraints.rest == Rest::both);
  CHECK(chain(1, {0.1, 0.1, 0.1}, {0.9, 0.9, 0.9}).constraints.rest == Rest::end);
  CHECK(chain(1, {0.1, 0.9, 0.9}, {0.1, 0.9, 0.9}).constraints.rest == Rest::end);
  CHECK(chain(1, {0.1, 0.58, 0.3, 0.45, 0.45, 0.45, 0.45, 0.45}, {0.1, 0.9}).constraints.rest == Rest::end);
  CHECK(chain(1, {0.1, 0.9, 0.1, 0.9}, {0.1, 0.9, 0.9, 0.9}).constraints.rest == Rest::end);
}

}  // namespace boolfit::brute
