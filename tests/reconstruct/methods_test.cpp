#include <catch2/catch.hpp>

#include "boolfit/model/error.hpp"
#include "boolfit/reconstruct/averaging.hpp"
#include "boolfit/reconstruct/lasso.hpp"
#include "boolfit/reconstruct/truth.hpp"
#include "reconstruct/samples.hpp"
#include "systems.hpp"

namespace {

using namespace boolfit;
using namespace boolfit::test;

Ranking briefly_averaged(const TimeCourses& data, unsigned threads = 1) {
  return rank_by_averaging(data, {{threads}, 0, 0.015});
}

void check_both_methods(const TimeCourses& data, const EdgeNames& expected) {
  for (Ranking ranking : {briefly_averaged(data), rank_by_lasso(data, {}).ranking}) {
    ranking.resize(expected.size());
    CHECK(selected_edges(ranking) == expected);
  }
}

/// Noise may add one edge.
void check_nearly(const Ranking& ranking, const EdgeNames& expected) {
  const EdgeNames found = selected_edges(ranking);
  CHECK(std::ranges::includes(found, expected));
  CHECK(found.size() <= expected.size() + 1);
}

TEST_CASE("both methods put a cascade's signed edges first") {
  TimeCourses data = cascade(120, 1);
  Series& series = data.series[0];
  SECTION("as it is") {}
  SECTION("in other units") {
    for (double& value : series.values[0]) value = 5000 + value;
    for (double& value : series.values[1]) value *= 1e-9;
  }
  SECTION("with missing values") {
    for (std::size_t i = 0; i < series.times.size(); i += 3) series.values[i % 4][i] = NAN;
  }
  SECTION("with uneven steps") {
    for (std::size_t i = series.times.size() - 2; i > 5; i -= 5) {
      series.times.erase(series.times.begin() + i);
      for (auto& values : series.values) values.erase(values.begin() + i);
    }
  }
  check_both_methods(data, {"a+b", "b-c"});
}

TEST_CASE("averaging finds both sides of an AND gate") {
  const TimeCourses data = run_system(4, 150, 0.1, 3, [](std::size_t i, int, const std::vector<double>& x) {
    const auto on = [](double level) { return std::pow(level / 0.5, 4) / (1 + std::pow(level / 0.5, 4)); };
    return i == 2 ? 0.3 * x[2] + 2 * on(x[0]) * (1 - on(x[1])) : 0.1 + 0.8 * x[i];
  });
  Ranking ranking = briefly_averaged(data);
  ranking.resize(2);
  CHECK(selected_edges(ranking) == EdgeNames{"a+c", "b-c"});
}

TEST_CASE("averaging does not depend on the number of threads") {
  const TimeCourses data = cascade(30, 2);
  CHECK(std::ranges::equal(briefly_averaged(data, 1), briefly_averaged(data, 2), {}, &RankedEdge::score,
                           &RankedEdge::score));
}

TEST_CASE("segments find couplings that switch") {
  // At time 150, a turns from activating b to inhibiting it, and d takes over c from b.
  const TimeCourses data =
      run_system(4, 300, 1, GENERATE(1, 2, 3), [](std::size_t i, int step, const std::vector<double>& x) {
        const bool late = step >= 150;
        return 0.3 * x[i] + (i == 1 ? (late ? -0.7 : 0.7) * x[0] : i == 2 ? 0.7 * x[late ? 3 : 1] : 0);
      });
  LassoOptions options;
  const EdgeNames whole = selected_edges(rank_by_lasso(data, options).ranking);
  CHECK(whole.count("a+b") + whole.count("a-b") == 0);
  SECTION("equal ones") { options.segments = 2; }
  SECTION("cut at a time") { options.cuts = {150}; }
  const LassoResult result = rank_by_lasso(data, options);
  check_nearly(result.segments.at(0), {"a+b", "b+c"});
  check_nearly(result.segments.at(1), {"a-b", "d+c"});
  CHECK(selected_edges(result.ranking).size() == 3);
}

TEST_CASE("cancelled averaging keeps the scores that it has") {
  const auto stopped_at = [](double share) {
    std::atomic<bool> cancel = false;
    return rank_by_averaging(cascade(200, 4),
                             {{1, [&](double done) { cancel = done >= share; }, &cancel}, 0, 0.015});
  };
  check_nearly(stopped_at(0.5), {"a+b", "b-c"});
  CHECK_THROWS_AS(stopped_at(0.01), Cancelled);
}

TEST_CASE("reweighting removes weak edges, and given lambdas count orders") {
  LassoOptions options;
  options.orders = {1, 2, 3};
  options.lambdas = Lambdas{0.7, 0};
  options.reweightings = 0;
  const TimeCourses data = cascade(200, 4);
  CHECK(selected_edges(rank_by_lasso(data, options).ranking).size() > 3);
  options.reweightings = 12;
  const Ranking ranking = rank_by_lasso(data, options).ranking;
  check_nearly(ranking, {"a+b", "b-c"});
  for (const RankedEdge& edge : ranking) CHECK(3 * edge.score == Approx(std::round(3 * edge.score)));
}

TEST_CASE("the lasso takes logarithms where the noise is multiplicative") {
  TimeCourses data = cascade(150, 5);
  CHECK_FALSE(rank_by_lasso(data, {}).logarithmic);
  for (auto& values : data.series[0].values)
    for (double& value : values) value = std::exp(value / 2);
  CHECK(rank_by_lasso(data, {}).logarithmic);
}

TEST_CASE("gaps are bridged in time, and an inhibited variable shows nothing") {
  const TimeCourses data{
      {{"a"}, {"b"}},
      {{{0, 1, 4, 5, 6}, {{NAN, 2, NAN, 10, 4}, {1, 2, 3, 4, 5}}, {}}, {{0, 1}, {{7, 7}, {8, 9}}, {1}}}};
  const reconstruct::Samples samples(data);
  CHECK(samples.values[0] == std::vector<double>{2, 2, 8, 10, 4, 7, 7});
  CHECK(samples.values[1] == std::vector<double>{1, 2, 3, 4, 5, 1, 1});
  std::string shown;
  for (const std::size_t variable : {0, 1})
    for (const auto& step : samples.steps) shown += samples.shows(variable, step) ? '1' : '0';
  CHECK(shown == "0001111110");
  CHECK(samples.steps[1].length == 3);
}

TEST_CASE("a truth is reduced to paths through hidden states") {
  const TimeCourses data = cascade(10, 1);
  Notes notes;
  const Source source =
      GENERATE(make_source("truth.tsv", "source\ttarget\na\th1\nh1\th2\nh2\th1\nh2\tB\nB\tc\nh2\ta\n"),
               make_source("truth.sif", "a 1 h1\nh1 -1 h2\nh2 1 h1 b a\nb 1 c\n"));
  const Truth truth = read_truth(source, data, notes);
  for (Node from = 0; from < 4; ++from)
    for (Node to = 0; to < 4; ++to)
      CHECK(truth.pairs[from][to] == (from == to                 ? Truth::unscored
                                      : to == from + 1 && to < 3 ? Truth::present
                                                                 : Truth::absent));
}

TEST_CASE("accuracy counts ties by halves, and only the listed pairs") {
  Notes notes;
  const Truth truth = read_truth(make_source("t", "a,b,1\nb,c,1\nc,a,0\nb,a,0\n"), cascade(10, 1), notes);
  const Accuracy accuracy =
      measure_accuracy({{3, 0, 1}, {0, 1, 0.9F}, {2, 0, 0.5}, {1, 2, 0.5}, {1, 0, 0.1F}}, truth);
  CHECK(accuracy.auroc == Approx(3.5 / 4));
  CHECK(accuracy.average_precision == Approx((1 + 2.0 / 3) / 2));
}

}  // namespace
