#include "boolfit/workflow/simulate.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "boolfit/analysis/conditions.hpp"
#include "io/text.hpp"
#include "workflow/options.hpp"
#include "workflow/outputs.hpp"

namespace boolfit::workflow {
namespace {

void check_simulation(const SimulateRequest& request) {
  if (!request.model && !request.value) throw OptionError("no model is given");
  check_exclusive("a model in memory", request.value.has_value(), "a model file", bool(request.model));
  check_exclusive("--random-network", request.random_network, "--networks", bool(request.networks));
  check_exclusive("--stimuli", !request.stimuli.empty(), "--like", bool(request.like));
  check_exclusive("--inhibitors", !request.inhibitors.empty(), "--like", bool(request.like));
  check_exclusive("--random-conditions", request.random_conditions.has_value(), "--conditions",
                  !request.conditions.empty());
  if (request.row && !request.networks) throw OptionError("--row requires --networks");
  check_range("--random-conditions", request.random_conditions, 1, max_conditions);
  check_range("--rate", request.rate, 1e-9, 1e6);
  check_range("--hill-n", request.hill.n, 1, 50);
  check_range("--hill-k", request.hill.k, 0.01, 1);
  check_range("--noise", request.noise.deviation, 0, 1);
  check_range("--blur", request.noise.blur, 0, 0.49);
  check_range("--flips", request.noise.flips, 0, 1);
  check_range("--missing", request.noise.missing, 0, 1);
}

void check_model(const Model& model) {
  const auto is_foreign = [&](const Term& term) {
    return term.empty() ||
           std::ranges::any_of(term, [&](Literal literal) { return literal.node >= model.pkn.size(); });
  };
  const auto& functions = model.network.functions;
  if (functions.size() != model.pkn.size() || std::ranges::any_of(functions, [&](const Function& function) {
        return std::ranges::any_of(function, is_foreign);
      }))
    throw InputError("the model's network is not over the nodes of its PKN");
}

Model load_model(const SimulateRequest& request, Notes& notes) {
  if (!request.random_network && !request.networks) {
    if (!request.value) return read_model(*request.model.read(), notes);
    check_model(*request.value);
    return *request.value;
  }
  Model model{request.value ? request.value->pkn : read_pkn(*request.model.read(), {}, notes), {}};
  if (request.random_network) return model;
  const Family family =
      read_networks(*request.networks.read(max_networks_bytes), model.pkn, {request.row, 1});
  if (family.empty()) throw InputError(fmt::format("{} has no row {}", request.networks.name(), request.row));
  model.network = family.network(0);
  return model;
}

/// The treatments and readouts, and with `like` the experiments.
Dataset load_setup(const SimulateRequest& request, const Model& model, Notes& notes) {
  const Pkn& pkn = model.pkn;
  Dataset setup{named_nodes(pkn, request.stimuli), named_nodes(pkn, request.inhibitors), {}, {}};
  if (request.like) {
    MidasOptions options;
    // Only the design is taken, so the values may have any scale.
    options.normalization = Normalization::raw;
    options.clamp_unapplied_stimuli = request.unapplied_stimuli == UnappliedStimuli::off;
    setup = read_midas(*request.like.read(), pkn, options, notes);
  } else if (request.stimuli.empty()) {
    // A model's constants have no regulators either, but they do have functions.
    for (Node node = 0; node < pkn.size(); ++node)
      if (pkn.regulators(node).empty() && (request.random_network || model.network.functions[node].empty()))
        setup.stimuli.push_back(node);
  }
  if (!request.readouts.empty()) setup.readouts = named_nodes(pkn, request.readouts);
  if (!setup.readouts.empty()) return setup;
  for (Node node = 0; node < pkn.size(); ++node)
    if (!std::ranges::binary_search(setup.stimuli, node)) setup.readouts.push_back(node);
  if (setup.readouts.empty()) throw InputError("every node is a stimulus; name some --readouts");
  return setup;
}

std::vector<Experiment> planned_experiments(const SimulateRequest& request, const Dataset& setup,
                                            const Treatments& treatments, Random& random) {
  std::vector<Experiment> list = treatments.draw(request.random_conditions.value_or(0), random);
  for (const std::string& text : request.conditions) list.push_back(treatments.parse(text));
  if (list.empty()) list = setup.experiments.empty() ? treatments.unmeasured({1, 1}) : setup.experiments;
  std::vector<double> times = schedule(request.times, setup);
  if (!request.times.empty() && times.front() > 0) times.insert(times.begin(), 0);
  for (Experiment& experiment : list) {
    if (!experiment.points.empty() && request.times.empty()) continue;
    experiment.points.clear();
    for (const double time : times) experiment.points.push_back({time, {}});
  }
  return list;
}

State starting_state(const SimulateRequest& request, const Model& model, const Treatments& treatments,
                     Random& random) {
  State state(model.pkn.size());
  if (request.start == StartingState::rest)
    state = resting_state(model.network, treatments.condition({}), state, random);
  if (request.start == StartingState::random)
    for (Node node = 0; node < state.size(); ++node) state[node] = random.chance(0.5);
  for (const Node node : named_nodes(model.pkn, request.on)) state.set(node);
  return state;
}

SimulationOptions simulation_options(const SimulateRequest& request, Job& job) {
  SimulationOptions options;
  if (request.method == SimulationMethod::ode) options.ode = request.hill;
  if (request.method == SimulationMethod::general) options.semantics = Semantics::general;
  if (request.method == SimulationMethod::synchronous) options.semantics = Semantics::synchronous;
  options.rate = request.rate;
  options.noise = request.noise;
  options.before_experiment = [&job](std::size_t done, std::size_t total) {
    job.report({.phase = "Simulating", .done = static_cast<double>(done), .total = total});
    job.throw_if_stopping();
  };
  return options;
}

void write_network(OutputFile& file, const Model& model) {
  if (const auto format = model_format(file.path()))
    return file.write(model_text(*format, model.network, model.pkn));
  Family family(model.pkn.size());
  family.add(model.network);
  write_networks(file, family.canonical(model.pkn), model.pkn);
}

}  // namespace

SimulateResult simulate(const SimulateRequest& request, const Monitor& monitor) {
  check_simulation(request);
  Job job(monitor, 0);
  Outputs outputs({request.model.name(), request.networks.name(), request.like.name()});
  OutputFile* const data_file = outputs.open(request.output_path);
  OutputFile* const network_file = outputs.open(request.network_path);

  SimulateResult result;
  Model& model = result.model = load_model(request, result.notes);
  const Dataset setup = load_setup(request, model, result.notes);
  job.start(result.notes);
  const Treatments treatments(model.pkn, setup.stimuli, setup.inhibitors,
                              request.unapplied_stimuli == UnappliedStimuli::off);
  // Separate streams: with one seed, other conditions meet the same network in the same starting state.
  Random random(request.seed), network_random(random.bits()), start_random(random.bits());
  if (request.random_network)
    model.network = random_network(model.pkn, setup.stimuli, setup.readouts, network_random);
  const State start = starting_state(request, model, treatments, start_random);
  Dataset plan = treatments.dataset(planned_experiments(request, setup, treatments, random), setup.readouts);
  result.data =
      boolfit::simulate(model.network, start, std::move(plan), simulation_options(request, job), random);
  job.throw_if_stopping();

  if (network_file) write_network(*network_file, model);
  if (data_file) data_file->write(midas_text(result.data, model.pkn));
  commit_together({network_file, data_file});
  return result;
}

std::string summary(const SimulateResult& result) {
  return fmt::format("{} in {}, from a network of size {}", counted(result.data.readouts.size(), "readout"),
                     counted(result.data.experiments.size(), "experiment"), result.model.network.size());
}

}  // namespace boolfit::workflow
