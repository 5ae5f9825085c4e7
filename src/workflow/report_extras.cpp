// Reads the results of other commands that a report shows.

#include <fmt/core.h>

#include <algorithm>

#include "io/names.hpp"
#include "workflow/json.hpp"
#include "workflow/page.hpp"

namespace boolfit::workflow {
namespace {

Json parse_result(const Source& source, const char* kind, const char* key, const Inputs& inputs) {
  Json json;
  try {
    json = Json::parse(source.text);
  } catch (const Json::exception& error) {
    refuse_json(source.name, kind, error);
  }
  const Field top(json, source.name);
  if (!top.has(key)) source.fail(0, fmt::format("not {}", kind));
  if (!top.has("inputs")) return json;
  for (const InputDigest& theirs : read_digests(top)) {
    const auto ours = std::ranges::find(inputs.digests, theirs.role, &InputDigest::role);
    if (theirs.role != "record" && ours != inputs.digests.end() && ours->sha256 != theirs.sha256)
      source.fail(0, fmt::format("it was not made from {}; make it again", ours->path));
  }
  return json;
}

}  // namespace

ReportedAssessment read_assessment(const Input& file, Inputs& inputs) {
  const auto source = inputs.read("assessment", file);
  const Json json = parse_result(*source, "the output of `assess --json`", "p_value", inputs);
  const Field top(json, source->name), validation = top["cross_validation"];
  ReportedAssessment assessment;
  assessment.p_value = top["p_value"].as<std::optional<double>>();
  if (!validation.json().is_null()) {
    assessment.forecast = validation["forecast"].as<std::optional<double>>();
    assessment.baseline = validation["baseline"].as<std::optional<double>>();
  }
  NameIndex names(inputs.problem.pkn, *source);
  for (const Field& edge : top["edges"].elements()) {
    const Literal regulator{names.require(edge["source"].as<std::string>(), 0),
                            edge["sign"].as<double>() > 0};
    assessment.support[{names.require(edge["target"].as<std::string>(), 0), regulator}] =
        edge["support"].as<double>();
  }
  return assessment;
}

ReportedControls read_controls(const Input& file, Inputs& inputs) {
  const auto source = inputs.read("controls", file);
  const Json json = parse_result(*source, "the output of `control --json`", "sets", inputs);
  const Field top(json, source->name);
  ReportedControls controls{top["text"].as<std::string>(), {}, top["complete"].as<bool>()};
  for (const Field& set : top["sets"].elements())
    controls.sets.emplace_back(set["text"].as<std::string>(), set["share"].as<double>());
  return controls;
}

}  // namespace boolfit::workflow
