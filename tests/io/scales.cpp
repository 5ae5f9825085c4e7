#include <random>

#include "boolfit/model/diagnosis.hpp"
#include "reading.hpp"

namespace boolfit::test {
namespace {

Dataset scaled(const std::string& text, const MidasOptions& options) {
  Notes notes;
  return read_midas(make_source("data.csv", text), pathway(), options, notes);
}

/// One readout's readings, as zeros and ones, over all experiments and times.
std::string readings(const Dataset& data, const char* readout, int factor = 100) {
  std::string text;
  for (const Experiment& experiment : data.experiments)
    for (const TimePoint& point : experiment.points)
      for (const auto& [node, value] : point.measurements)
        if (node == pathway().find(readout)) text += Reading(value, factor).value ? '1' : '0';
  return text;
}

TEST_CASE("A value below a given threshold reads as 0, whatever the rounding") {
  MidasOptions options;
  CHECK(readings(scaled("DA:ALL,DV:erk\n0,0.494\n1,0.496\n", options), "erk") == "01");
  options.factor = GENERATE(2, 10, 100);
  options.threshold = 0.5;
  CHECK(readings(scaled("DA:ALL,DV:erk\n0,0.499\n1,0.5\n", options), "erk", options.factor) == "01");
  options.threshold = 0.9;
  CHECK(readings(scaled("DA:ALL,DV:erk\n0,0.892\n1,0.9\n", options), "erk", options.factor) == "01");
}

TEST_CASE("Log ratios switch a readout only where they are large") {
  const std::string text =
      "DA:ALL,DV:erk,DV:akt,DV:p38,DV:raf\n0,0,0,0,0\n30,0.01,-0.01,-1.8,2\n60,0,0,-0.1,-0.2\n";
  MidasOptions options;
  CHECK_THROWS_WITH(scaled(text, options), Contains("use --normalize log-ratio"));
  options.normalization = Normalization::fold;
  CHECK_THROWS_WITH(scaled(text, options), Contains("use --normalize log-ratio"));
  options.normalization = Normalization::log_ratio;
  const Dataset data = scaled(text, options);
  CHECK(readings(data, "erk") == "000");
  CHECK(readings(data, "akt") == "000");
  CHECK(readings(data, "p38") == "101");
  CHECK(readings(data, "raf") == "010");
}

TEST_CASE("The advice on values outside the unit interval suits them") {
  CHECK_THROWS_WITH(scaled("DA:ALL,DV:erk\n0,100\n1,900\n", {}), Contains("use --normalize fold"));
  CHECK_THROWS_WITH(scaled("DA:ALL,DV:erk\n0,10.1\n1,12.5\n", {}), Contains("; use --normalize range"));
  std::string slip = "DA:ALL,DV:erk\n0,9.2\n";
  for (int time = 1; time < 60; ++time) slip += fmt::format("{},0.9\n", time);
  CHECK_THROWS_WITH(scaled(slip, {}), Contains(":2: DV:erk is 9.2") && Contains("correct this one"));
}

TEST_CASE("Stretching a range finds small responses, and leaves noise flat") {
  const auto [conditions, times] = GENERATE(table<int, int>({{4, 6}, {8, 3}, {8, 10}, {16, 2}}));
  std::mt19937 random(1);
  // Box and Muller's, since the standard library's normal draws differ between systems.
  const auto noise = [&] {
    const auto uniform = [&] { return (static_cast<double>(random()) + 1) / 4294967296.0; };
    const double radius = std::sqrt(-2 * std::log(uniform()));
    return 0.01 * radius * std::cos(6.283185307179586 * uniform());
  };
  constexpr int trials = 100;
  int found = 0, flat = 0, clipped_flat = 0, named = 0, falsely_named = 0;
  for (int trial = 0; trial < trials; ++trial) {
    std::string text = "TR:egf,TR:tnf,TR:egfi,TR:tnfi,DA:ALL,DV:erk,DV:akt,DV:p38,DV:raf\n", truth;
    for (int c = 0; c < conditions; ++c) {
      for (int time = 0; time < times; ++time) {
        const bool on = time > 0 && c % 2;
        truth += on ? '1' : '0';
        text += fmt::format("{},{},{},{},{}", c & 1, c >> 1 & 1, c >> 2 & 1, c >> 3 & 1, time);
        for (const double level : {on ? 0.3 : 0.1, 0.2, 0.8, 0.0})
          text += fmt::format(",{}", std::max(0.0, level + noise()));
        text += '\n';
      }
    }
    const auto unseen = diagnose({pathway(), scaled(text, {}), {}}, true, 100).unseen_responses;
    for (const UnseenResponse& response : unseen)
      ++(response.readout == pathway().find("erk") ? named : falsely_named);
    MidasOptions options;
    options.normalization = Normalization::range;
    const Dataset data = scaled(text, options);
    found += readings(data, "erk") == truth;
    flat += readings(data, "akt").find('1') == truth.npos && readings(data, "p38").find('0') == truth.npos;
    clipped_flat += readings(data, "raf").find('1') == truth.npos;
  }
  CAPTURE(conditions, times);
  CHECK(found >= 95);
  CHECK(flat >= 90);
  CHECK(clipped_flat >= 90);
  CHECK(named >= 80);
  CHECK(falsely_named <= 5);
}

TEST_CASE("A few values are stretched only if they differ by much") {
  MidasOptions options;
  options.normalization = Normalization::range;
  const Dataset data =
      scaled("DA:ALL,DV:erk,DV:akt,DV:p38\n0,0.1,0.10,500\n1,0.3,0.12,520\n2,0.28,0.09,490\n", options);
  CHECK(readings(data, "erk") == "011");
  CHECK(readings(data, "akt") == "000");
  CHECK(readings(data, "p38") == "000");
}

}  // namespace
}  // namespace boolfit::test
