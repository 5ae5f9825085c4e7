// The workflows as a host program uses them: values in memory, callbacks, and several threads.

#include <catch2/catch.hpp>
#include <csignal>
#include <future>

#include "boolfit/io/memory_files.hpp"
#include "boolfit/workflow/design.hpp"
#include "boolfit/workflow/identify.hpp"
#include "boolfit/workflow/merge.hpp"
#include "boolfit/workflow/predict.hpp"
#include "boolfit/workflow/report.hpp"
#include "boolfit/workflow/validate.hpp"

namespace boolfit::workflow {
namespace {

using Catch::Contains;

constexpr Node egf = 0, tnf = 1, erk = 2;

/// ERK rises under both ligands, and stays off under none. Either ligand alone would explain that.
Problem two_ligands() {
  Problem problem;
  for (const char* name : {"egf", "tnf", "erk"}) problem.pkn.add_node(name);
  for (const Node ligand : {egf, tnf}) problem.pkn.add_edge({ligand, true}, erk);
  problem.data = {{egf, tnf},
                  {},
                  {erk},
                  {{"untreated", {}, {{0, {{erk, 0}}}, {10, {{erk, 0}}}}},
                   {"egf + tnf", {{egf, true}, {tnf, true}}, {{0, {{erk, 0}}}, {10, {{erk, 1}}}}}}};
  return problem;
}

template <class Request>
Request in_memory() {
  Request request;
  request.problem.value = two_ligands();
  return request;
}

template <class Request>
Request after(const IdentifyResult& identified) {
  auto request = in_memory<Request>();
  request.networks = identified.list();
  return request;
}

IdentifyRequest example(const std::string& name) {
  IdentifyRequest request;
  request.problem.pkn = BOOLFIT_SOURCE_DIR "/datasets/" + name + "/pkn.sif";
  request.problem.data = BOOLFIT_SOURCE_DIR "/datasets/" + name + "/data.csv";
  return request;
}

TEST_CASE("Files in memory stand for paths, on their own thread and while they live") {
  IdentifyRequest request;
  request.problem.pkn = "<pkn>";
  request.problem.data = "<data>";
  request.networks_path = "<networks>";
  MemoryFiles::Contents files{
      {"<pkn>", "egf 1 erk\n"}, {"<data>", "TR:egf,DA:ALL,DV:erk\n0,0,0\n1,10,1\n"}, {"<networks>", ""}};
  {
    const MemoryFiles memory(files);
    identify(request);
    CHECK(files["<networks>"] == "erk<-egf,size\n1,1\n");
    auto elsewhere = std::async(std::launch::async, [&] { return identify(request); });
    CHECK_THROWS_WITH(elsewhere.get(), Contains("cannot read <pkn>"));
  }
  CHECK_THROWS_WITH(identify(request), Contains("cannot read <pkn>"));
}

TEST_CASE("a study runs from values in memory, with no file") {
  const IdentifyResult identified = identify(in_memory<IdentifyRequest>());
  CHECK(identified.inputs.reading.rest == Rest::both);
  CHECK(identified.found.complete);
  CHECK(identified.found.networks.size() == 2);
  CHECK(identified.resting_state == State(3));

  CHECK(validate(after<ValidateRequest>(identified)).true_positives.size() == 2);

  const ReportResult reported = report(after<ReportRequest>(identified));
  CHECK_THAT(reported.report.page, Contains("proved to be the whole family"));
  CHECK(reported.files.empty());

  auto forecast = after<PredictRequest>(identified);
  forecast.plan.conditions = {"egf"};
  const PredictResult predicted = predict(forecast);
  CHECK(predicted.changes[0][0] == Change::some);
  CHECK(predicted.forecast.values[0].back()[0].mean == Approx(0.6).margin(0.3));

  // Either ligand alone rules out one network: by a rise that it cannot make, or by one that does not come.
  const DesignResult designed = design(after<DesignRequest>(identified));
  REQUIRE(!designed.design.set.empty());
  CHECK(designed.design.set[0].left == Approx(0.5));
}

TEST_CASE("a record in memory proves nothing of another problem") {
  auto request = after<ReportRequest>(identify(in_memory<IdentifyRequest>()));
  Problem other = two_ligands();
  other.data.experiments[1].points[1].measurements[0].value = 0.9;
  request.problem.value = other;
  CHECK_THAT(report(request).claims.at(0), Contains("nothing is known to be proved"));
}

TEST_CASE("text in memory is read as a file is") {
  IdentifyRequest request;
  request.problem.pkn = make_source("prior", "a 1 b\n");
  request.problem.data = make_source("series", "TR:a,DA:ALL,DV:b\n1,0,0\n1,5,1\n");
  CHECK_THAT(summary(request, identify(request)), Contains("b = a"));
  request.problem.pkn = make_source("prior", "a 1 b\na maybe b\n");
  CHECK_THROWS_WITH(identify(request), Contains("prior:2"));
}

TEST_CASE("shards in memory merge") {
  MergeRequest merging;
  auto request = in_memory<IdentifyRequest>();
  for (const unsigned index : {1, 0}) {
    request.shard = {index, 2};
    merging.parts.push_back(identify(request).list());
  }
  const MergeResult merged = merge(merging);
  CHECK(merged.complete);
  CHECK(merged.networks.size() == 2);
  merging.parts.pop_back();
  CHECK_THROWS_WITH(merge(merging), Contains("missing: 1"));
}

TEST_CASE("a workflow checks its own request") {
  const auto refused = [](auto spoil, const char* message) {
    auto request = in_memory<IdentifyRequest>();
    spoil(request);
    CHECK_THROWS_WITH(identify(request), Contains(message));
  };
  refused([](auto& request) { request.problem.value.reset(); }, "no prior-knowledge network");
  refused([](auto& request) { request.size_price = -1; }, "--size-price");
  refused([](auto& request) { request.limits.time_limit = NAN; }, "--time-limit");
  refused([](auto& request) { request.sample = request.diverse = 2; }, "excludes");
  refused([](auto& request) { request.shard = {2, 2}; }, "--shard");
  refused([](auto& request) { request.candidates.value = Family(7); }, "not over the nodes");
  const auto spoilt = [&](auto spoil, const char* message) {
    Problem problem = two_ligands();
    spoil(problem.data);
    refused([&](auto& request) { request.problem.value = problem; }, message);
  };
  spoilt([](Dataset& data) { data.readouts = {9}; }, "readouts must name nodes");
  spoilt([](Dataset& data) { data.experiments[0].points[1].time = 0; }, "ascending order");
  spoilt([](Dataset& data) { data.experiments[0].points[1].measurements[0].value = 2; }, "outside [0, 1]");
}

TEST_CASE("a callback stops a workflow") {
  bool under_way = false;
  std::vector<std::string> read;
  Monitor monitor;
  monitor.started = [&](const std::vector<std::string>& lines) { read = lines; };
  monitor.progress = [&](const Progress&) { under_way = true; };
  monitor.cancelled = [&] { return under_way; };

  const IdentifyResult stopped = identify(example("planted"), monitor);
  CHECK(under_way);
  CHECK(read == stopped.inputs.summary);
  CHECK(stopped.stop == Stop::cancelled);
  CHECK_FALSE(stopped.found.complete);

  under_way = false;
  CHECK_THROWS_AS(predict(after<PredictRequest>(identify(in_memory<IdentifyRequest>())), monitor), Cancelled);
}

TEST_CASE("two threads run workflows at once, and one's limit is not the other's") {
  struct sigaction before = {}, now = {};
  sigaction(SIGINT, nullptr, &before);
  const IdentifyRequest whole = example("growth-factor");
  IdentifyRequest hurried = example("planted");
  hurried.limits.time_limit = 1e-9;
  hurried.resting_state = false;
  const IdentifyResult alone = identify(whole);

  auto first = std::async(std::launch::async, [&] { return identify(whole); });
  auto second = std::async(std::launch::async, [&] { return identify(whole); });
  CHECK(identify(hurried).stop == Stop::time_limit);
  for (const IdentifyResult& result : {first.get(), second.get()}) {
    CHECK(result.stop == Stop::none);
    CHECK(result.found.complete);
    CHECK(result.found.score == alone.found.score);
    CHECK(result.found.networks.terms() == alone.found.networks.terms());
  }
  sigaction(SIGINT, nullptr, &now);
  CHECK(now.sa_handler == before.sa_handler);
}

}  // namespace
}  // namespace boolfit::workflow
