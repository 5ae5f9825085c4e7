#include <catch2/catch.hpp>

#include "boolfit/model/error.hpp"
#include "boolfit/reconstruct/averaging.hpp"
#include "reconstruct/contrasts.hpp"
#include "reconstruct/course_models.hpp"
#include "reconstruct/edge_scores.hpp"
#include "reconstruct/prior_odds.hpp"
#include "reconstruct/smoothing.hpp"
#include "systems.hpp"

namespace {

using namespace boolfit;
using namespace boolfit::test;

/// The input a drives b, which drives c and d; e shows only noise. Every other series has b inhibited, which
/// leaves its reading as it is.
TimeCourses small_screen(double noise) {
  std::mt19937 engine(1);
  std::normal_distribution<double> normal(0, noise);
  TimeCourses data{{{"a", true}, {"b"}, {"c"}, {"d"}, {"e"}}, {}};
  for (int condition = 0; condition < 8; ++condition) {
    const double dose = (condition >> 1) / 3.0, activity = condition % 2 ? 0 : dose;
    Series& series = data.series.emplace_back(Series{{0, 2, 5, 10, 20, 40}, {5, std::vector<double>()}, {}});
    if (condition % 2) series.inhibited = {1};
    for (const double time : series.times) {
      const auto rise = [&](double lag) { return -std::expm1(-time / lag); };
      const double after_b = (10 * rise(10) - 3 * rise(3)) / 7;
      const std::array levels{dose * rise(3), activity * after_b, 1 - activity * after_b, 0.0};
      series.values[0].push_back(dose);
      for (std::size_t i = 0; i < levels.size(); ++i)
        series.values[i + 1].push_back(1 + levels[i] + normal(engine));
    }
  }
  return data;
}

TEST_CASE("a screen is treated and short") {
  TimeCourses data = small_screen(0.1);
  CHECK(is_screen(data));
  SECTION("not with unknown perturbations") { data.perturbed_steps = 2; }
  SECTION("not without treatments") {
    data.variables[0].is_input = false;
    for (Series& series : data.series) series.inhibited.clear();
  }
  SECTION("not at many different times") {
    for (double stretch = 1; Series& series : data.series)
      for (double& time : series.times) time *= stretch += 0.01;
  }
  CHECK_FALSE(is_screen(data));
}

TEST_CASE("smoothing lessens noise, and knows a variable that has nothing else") {
  const reconstruct::Screen noisy(small_screen(0.1)), clean(small_screen(1e-9));
  const reconstruct::Smoother smoother(noisy);
  const auto smoothed = smoother(noisy.values[2]);
  CHECK((smoothed.signal * noisy.values[2].maxCoeff() - clean.values[2]).norm() <
        0.9 * (noisy.values[2] - clean.values[2]).norm());
  CHECK(smoothed.signal_share > 0.8);
  CHECK(smoother(noisy.values[4]).signal_share < 0.1);
}

TEST_CASE("what moves under an inhibitor lies downstream of its target") {
  TimeCourses data = small_screen(0.05);
  data.series[2].values[2][3] = NAN;
  const auto scores = reconstruct::average_course_models(data, {{1}, 0, 0.02});
  CHECK(scores.shares(0, 1) > 0.5);
  CHECK(scores.shares(1, 2) > 0.5);
  CHECK(scores.effects(1, 2) > 0);
  CHECK(scores.effects(1, 3) < 0);
  CHECK(scores.shares.row(4).maxCoeff() < 0.05);
  CHECK(scores.shares.col(4).maxCoeff() < 0.05);
}

TEST_CASE("conditions that differ in one drug show what lies downstream of it") {
  const reconstruct::Screen screen(small_screen(0.05));
  const reconstruct::Smoother smoother(screen);
  std::vector<reconstruct::Smoothed> smoothed{{screen.values[0], screen.values[0]}};
  for (std::size_t variable = 1; variable < 5; ++variable)
    smoothed.push_back(smoother(screen.values[variable]));
  const Eigen::ArrayXXf log_odds = reconstruct::contrast_log_odds(screen, smoothed);
  CHECK(log_odds(1, 2) > log_odds(1, 4) + 0.3F);
  CHECK(log_odds(2, 1) < 0);
  CHECK(log_odds(2, 4) < log_odds(2, 3) - 0.3F);
}

TEST_CASE("the models of courses that are left out hold little of the posterior") {
  const reconstruct::Screen screen(small_screen(0.2));
  const reconstruct::Smoother smoother(screen);
  std::vector<reconstruct::Influence> influences;
  for (const Node source : {1, 3, 4})
    influences.append_range(reconstruct::influences_of(source, screen, smoother(screen.values[source])));
  std::vector<const reconstruct::Influence*> offered;
  offered.reserve(influences.size());
  for (const auto& influence : influences) offered.push_back(&influence);
  reconstruct::CourseFit fit(screen, 2, screen.values[2], offered, reconstruct::middle_pace);
  const Eigen::ArrayXf odds = Eigen::ArrayXf::Constant(std::ssize(offered), 0.1F);
  const Eigen::ArrayXf all = reconstruct::sum_course_models(fit, odds, 100).shares;
  CHECK(all[0] > 3 * all[3]);
  CHECK((reconstruct::sum_course_models(fit, odds, 4).shares - all).abs().maxCoeff() < 0.05F);
}

TEST_CASE("the seed changes no score in a noisy screen") {
  const TimeCourses data = small_screen(0.8);
  CHECK(std::ranges::equal(rank_by_averaging(data, {{1}, 0, 0.01}), rank_by_averaging(data, {{1}, 1, 0.01}),
                           {}, &RankedEdge::score, &RankedEdge::score));
}

TEST_CASE("the order of the variables changes no score") {
  const TimeCourses data = GENERATE(small_screen(0.25), cascade(20, 1));
  TimeCourses turned = data;
  std::ranges::reverse(turned.variables);
  const std::size_t last = data.variables.size() - 1;
  for (Series& series : turned.series) {
    std::ranges::reverse(series.values);
    for (std::size_t& variable : series.inhibited) variable = last - variable;
  }
  const auto is_mirrored = [&](const RankedEdge& a, const RankedEdge& b) {
    return a.source == last - b.source && a.target == last - b.target && a.score == b.score;
  };
  CHECK(std::ranges::equal(rank_by_averaging(data, {{1}, 0, 0.01}), rank_by_averaging(turned, {{2}, 0, 0.01}),
                           is_mirrored));
}

TEST_CASE("a prior is trusted as far as it agrees with what was found") {
  constexpr int count = 12;
  const auto ring = [](int step) {
    EdgePrior prior{std::vector(count, std::vector<float>(count))};
    for (int node = 0; node < count; ++node) prior.weights[node][(node + step) % count] = 1;
    return prior;
  };
  Eigen::ArrayXXf found = Eigen::ArrayXXf::Constant(count, count, 0.02F);
  for (int node = 0; node < count; ++node) found(node, (node + 1) % count) = 0.9F;
  EdgePrior good = ring(1);
  good.weights[0][5] = NAN;
  const reconstruct::PriorOdds trusted(good, found, 1);
  CHECK(trusted(0, 1) > 20 * trusted(0, 2));
  CHECK(trusted(0, 5) == 1);
  const EdgePrior wrong = ring(4);
  CHECK(reconstruct::PriorOdds(wrong, found, 1)(0, 4) == 1);
  CHECK_THROWS_AS(rank_by_averaging(cascade(20, 1), {{1}, 0, 0.01, good}), InputError);
}

TEST_CASE("a prior's weights are shares of the greatest, and fade along hidden states") {
  Notes notes;
  const auto weights = [&](const char* name, const char* text) {
    return read_prior(make_source(name, text), {}, cascade(10, 1), notes).weights;
  };
  const auto table = weights("p.csv", "from,to,confidence\na,b,800\nb,h,-400\nh,c,800\na,b,200\n");
  CHECK(table[0][1] == 1);
  CHECK(table[1][2] == 0.25);
  CHECK(table[0][2] == 0);
  CHECK(std::isnan(table[0][3]));
  const auto sif = weights("p.sif", "a 1 b\nb -1 h\nh 1 c\nd\n");
  CHECK(sif[1][2] == 0.5);
  CHECK(sif[0][3] == 0);
  CHECK_THROWS_WITH(weights("p.sif", "x 1 y\n"),
                    Catch::Contains("no edge of this prior links two variables"));
}

}  // namespace
