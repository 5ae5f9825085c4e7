#include "boolfit/workflow/control.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <boost/algorithm/string/join.hpp>
#include <ranges>

#include "boolfit/analysis/simulation.hpp"
#include "boolfit/io/model.hpp"
#include "boolfit/io/table.hpp"
#include "boolfit/report/report.hpp"
#include "io/names.hpp"
#include "io/text.hpp"
#include "workflow/json.hpp"
#include "workflow/options.hpp"
#include "workflow/outputs.hpp"
#include "workflow/study.hpp"

namespace boolfit::workflow {
namespace {

/// From `erk=0`, or for both values from `erk`.
std::vector<Literal> named_values(const std::string& text, const Pkn& pkn) {
  const std::size_t equals = text.rfind('=');
  const std::string_view value = equals == text.npos ? "" : trim(std::string_view(text).substr(equals + 1));
  if (is_one_of(value, {"0", "1", "off", "on"}) && !pkn.find(text))
    return {{named_nodes(pkn, {text.substr(0, equals)}).front(), is_one_of(value, {"1", "on"})}};
  if (equals != text.npos && !pkn.find(text))
    throw OptionError(fmt::format("expected NODE=0 or NODE=1, not {}", quote(text)));
  const Node node = named_nodes(pkn, {text}).front();
  return {{node, false}, {node, true}};
}

ControlQuestion read_question(const ControlRequest& request, const Problem& problem,
                              const Experiment& condition) {
  const Pkn& pkn = problem.pkn;
  ControlQuestion question{{}, named_nodes(pkn, request.keep), condition.clamps, {}, request.max_size};
  for (const std::string& text : request.goal) {
    const std::vector<Literal> values = named_values(text, pkn);
    if (values.size() > 1)
      throw OptionError(fmt::format("--goal takes NODE=0 or NODE=1, not {}", quote(text)));
    question.goal.push_back(values.front());
  }
  sort_unique(question.goal);
  State named(pkn.size());
  for (const Node node : question.kept) named.set(node);
  for (const Literal literal : question.goal)
    if (named.test_set(literal.node))
      throw OptionError(fmt::format("--goal and --keep ask two things of {}", quote(pkn.name(literal.node))));

  for (const std::string& text : request.candidates)
    question.candidates.append_range(named_values(text, pkn));
  for (const Node node : problem.data.stimuli) named.set(node);
  for (Node node = 0; node < pkn.size() && request.candidates.empty(); ++node)
    if (!named[node] && !condition.clamp(node))
      question.candidates.insert(question.candidates.end(), {{node, false}, {node, true}});
  return question;
}

/// An unmeasured node without a function has whatever value a fit happened to give it.
void check_known(const ControlResult& result) {
  const Problem& problem = result.inputs.problem;
  State known(problem.pkn.size());
  for (const TargetTerm& term : result.networks.terms()) known.set(term.target);
  for (const Node node : problem.data.readouts) known.set(node);
  for (const Node node : problem.data.stimuli) known.set(node);
  std::vector<Node> asked = result.question.kept;
  for (const Literal literal : result.question.goal) asked.push_back(literal.node);
  for (const Node node : asked)
    if (!known[node])
      throw InputError(
          fmt::format("{} is not measured and has no function, so the networks say nothing of it",
                      quote(problem.pkn.name(node))));
}

FitOptions load_control(const ControlRequest& request, ControlResult& result, const Job& job) {
  if (request.networks) return load_study(request, result, job).options;
  if (request.problem.data || !request.problem.pkn)
    throw OptionError("give PKN, DATA and NETWORKS, or a model alone");
  StudyRequest alone = request;
  // A pipe cannot be read twice.
  alone.networks.file = alone.problem.pkn = *request.problem.pkn.read();
  if (!model_format(*alone.problem.pkn.read()))
    throw InputError(
        fmt::format("{} is not a model; give DATA and NETWORKS too", request.problem.pkn.name()));
  return load_study(alone, result, job).options;
}

/// Without data, the stimuli are the nodes that have no function in any network.
std::vector<Node> inputs_of(const Family& networks) {
  State inputs = ~State(networks.node_count());
  for (const TargetTerm& term : networks.terms()) inputs.reset(term.target);
  std::vector<Node> nodes;
  for (Node node = 0; node < inputs.size(); ++node)
    if (inputs[node]) nodes.push_back(node);
  return nodes;
}

/// As `simulate` does it, with no data to say where cells rest.
Ensemble run_to_rest(const ControlRequest& request, ControlResult& result, const Job& job) {
  if (result.networks.empty()) throw InputError("the networks file lists no network");
  Random random(request.seed);
  Ensemble ensemble;
  ensemble.rows =
      random.choose(request.sample ? request.sample : result.networks.size(), result.networks.size());
  ensemble.networks = result.networks.select(ensemble.rows);
  const Pkn& pkn = result.inputs.problem.pkn;
  std::size_t restless = 0;
  for (std::size_t row = 0; row < ensemble.networks.size(); ++row) {
    job.throw_if_stopping();
    const Network network = ensemble.networks.network(row);
    const State& start = ensemble.starts.emplace_back(resting_state(network, {}, State(pkn.size()), random));
    restless += std::ranges::any_of(std::views::iota(Node{0}, pkn.size()),
                                    [&](Node node) { return network.next(node, start) != start[node]; });
  }
  result.claims = {"With no data, cells start where an untreated run from all nodes off has led."};
  if (restless)
    result.claims.emplace_back("That run does not come to rest, so another --seed may start elsewhere.");
  if (ensemble.rows.size() < result.networks.size())
    result.claims.push_back(fmt::format("Only a random sample of {} is used; --sample 0 uses all.",
                                        counted(ensemble.rows.size(), "network")));
  return ensemble;
}

std::vector<std::string> held_at(bool value, const ControlSet& set, const Pkn& pkn) {
  std::vector<std::string> names;
  for (const Literal literal : set.interventions)
    if (literal.value == value) names.push_back(pkn.name(literal.node));
  return names;
}

Json values_json(const std::vector<Literal>& literals, const Pkn& pkn) {
  Json object = Json::object();
  for (const auto [node, value] : literals) object[pkn.name(node)] = int{value};
  return object;
}

double share_of(const ControlSet& set, const ControlResult& result) {
  return static_cast<double>(set.networks) / static_cast<double>(result.used);
}

std::string in_words(const ControlSet& set, const Pkn& pkn) {
  std::vector<std::string> parts;
  for (const bool value : {false, true})
    if (const auto names = held_at(value, set, pkn); !names.empty())
      parts.push_back((value ? "activate " : "inhibit ") + boost::join(names, " and "));
  return parts.empty() ? "nothing: the goal holds without intervention" : boost::join(parts, ", ");
}

std::string goal_in_words(const ControlResult& result) {
  const Pkn& pkn = result.inputs.problem.pkn;
  std::vector<std::string> parts;
  for (const auto [node, value] : result.question.goal)
    parts.push_back(pkn.name(node) + (value ? " on" : " off"));
  std::string text =
      fmt::format("{} for good, {}", boost::join(parts, " and "),
                  result.condition == "untreated" ? "in untreated cells" : "under " + result.condition);
  if (!result.question.kept.empty())
    text += ", with no change in " + listing(names_of(result.question.kept, pkn));
  return text;
}

void write_sets(OutputFile& file, const ControlResult& result) {
  const Pkn& pkn = result.inputs.problem.pkn;
  file.write("inhibit,activate,size,share,networks,undecided\n");
  for (const ControlSet& set : result.controls.sets)
    file.write(fmt::format("{},{},{},{:.6g},{},{}\n", csv_cell(boost::join(held_at(false, set, pkn), " ")),
                           csv_cell(boost::join(held_at(true, set, pkn), " ")), set.interventions.size(),
                           share_of(set, result), set.networks, set.undecided));
  file.commit();
}

/// The surest sets, and then the surest of each smaller size, which may be worth their risk.
std::vector<const ControlSet*> worth_showing(const std::vector<ControlSet>& sets) {
  constexpr std::size_t most = 20, most_smaller = 5;
  std::vector<const ControlSet*> shown;
  std::vector<std::size_t> by_size(max_control_size + 1);
  for (const ControlSet& set : sets) {
    const std::size_t size = set.interventions.size();
    if (++by_size[size] <= (size < sets.front().interventions.size() ? most_smaller : 0) ||
        shown.size() < most)
      shown.push_back(&set);
  }
  return shown;
}

}  // namespace

ControlResult control(const ControlRequest& request, const Monitor& monitor) {
  if (request.goal.empty()) throw OptionError("name a --goal, such as erk=0");
  check_range("--max-size", request.max_size, 0, max_control_size);
  check_range("--sample", request.sample, 0);
  Job job(monitor, request.limits.time_limit);
  ControlResult result;
  const FitOptions options = load_control(request, result, job);
  Problem& problem = result.inputs.problem;
  const bool has_data = !problem.data.experiments.empty();
  if (!has_data) problem.data.stimuli = inputs_of(result.networks);
  const Experiment condition = Treatments(problem.pkn, problem.data.stimuli, problem.data.inhibitors,
                                          result.inputs.reading.unapplied_stimuli == UnappliedStimuli::off)
                                   .parse(request.condition);
  result.condition = condition.name;
  result.question = read_question(request, problem, condition);
  check_known(result);
  Outputs outputs(result.inputs.paths());
  OutputFile* table = outputs.open(request.output_path);
  job.start(result.inputs.summary);

  PlanRequest plan;
  plan.sample = request.sample;
  const Ensemble ensemble =
      has_data ? draw_ensemble(plan, result, options, job) : run_to_rest(request, result, job);
  result.used = ensemble.networks.size();
  result.controls = find_controls(ensemble.networks, ensemble.starts, result.question, options,
                                  [&](std::size_t size, std::size_t done, std::size_t total) {
                                    job.report({.phase = fmt::format("trying sets of {}", size),
                                                .done = static_cast<double>(done),
                                                .total = total});
                                  });
  if (table) write_sets(*table, result);
  result.seconds = job.seconds();
  return result;
}

std::string summary(const ControlResult& result) {
  const Pkn& pkn = result.inputs.problem.pkn;
  const auto& [sets, tried, undecided] = result.controls;
  const ControlQuestion& question = result.question;
  std::string text = study_summary(result);
  text += "\nGoal: " + goal_in_words(result) + ".\n";
  if (sets.empty()) {
    text += fmt::format(
        "No set of up to {} is proved to reach it. A larger --max-size or other --candidates may.\n",
        counted(question.max_size, "intervention"));
  } else {
    text += fmt::format("Found {} of up to {}", counted(sets.size(), "minimal set"),
                        counted(question.max_size, "intervention"));
    if (result.used > 1)
      text += fmt::format("; proved to work in all {} networks: {}", result.used,
                          std::ranges::count(sets, result.used, &ControlSet::networks));
    text += ".\n\n  works in  what to do\n";
    const auto shown = worth_showing(sets);
    for (const ControlSet* set : shown)
      text += fmt::format("  {:>8}  {}\n", percent(share_of(*set, result)), in_words(*set, pkn));
    if (shown.size() < sets.size())
      text += fmt::format("  and {} more, which -o FILE lists\n", sets.size() - shown.size());
  }
  if (undecided)
    text += fmt::format(
        "\nOf the {} tried, {} could not be decided in every network, and count as failing there. So other "
        "sets, or "
        "parts of these, may work too.\n",
        counted(tried, "set"), undecided);
  return text;
}

std::string json(const ControlResult& result) {
  const Pkn& pkn = result.inputs.problem.pkn;
  auto sets = Json::array();
  for (const ControlSet& set : result.controls.sets)
    sets.push_back({{"interventions", values_json(set.interventions, pkn)},
                    {"text", in_words(set, pkn)},
                    {"size", set.interventions.size()},
                    {"share", share_of(set, result)},
                    {"networks", set.networks},
                    {"undecided", set.undecided}});
  Json json = json_header("boolfit-controls", result.inputs.digests);
  json.update({{"networks", result.networks.size()},
               {"used", result.used},
               {"claims", result.claims},
               {"goal", values_json(result.question.goal, pkn)},
               {"text", goal_in_words(result)},
               {"condition", result.condition},
               {"keep", names_of(result.question.kept, pkn)},
               {"max_size", result.question.max_size},
               {"tried", result.controls.tried},
               {"undecided", result.controls.undecided},
               {"complete", result.controls.undecided == 0},
               {"sets", std::move(sets)}});
  return json_text(json) + '\n';
}

}  // namespace boolfit::workflow
