#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "boolfit/analysis/conditions.hpp"
#include "boolfit/analysis/simulation.hpp"
#include "boolfit/io/model.hpp"
#include "boolfit/io/pkn.hpp"
#include "boolfit/model/error.hpp"
#include "io/text.hpp"
#include "terminal.hpp"
#include "workflow/outputs.hpp"

namespace boolfit::cli {
namespace {

class Simulate : public Command {
 public:
  void declare(Parser& parser) override {
    parser
        .add(
            "MODEL", model_path_,
            "A model (.bnet, SBML-qual, JSON, SIF with AND gates); a PKN with --networks or --random-network")
        .required();
    parser.add("OUTPUT,-o,--output", output_path_, "The MIDAS file to write; - is the standard output");
    const Option networks =
        parser.add("--networks", networks_path_, "Take the network from this networks file");
    parser.add("--row", row_, "Its row there, counting from 0").needs(networks);
    parser.flag("--random-network", draw_network_, "Draw an admissible network from the PKN")
        .excludes(networks);
    parser.add("--save-network", saved_path_, "Also write the network, as a networks CSV or a model file");

    const Option like = parser.add("--like", like_path_,
                                   "Take treatments, readouts, conditions and times from this MIDAS file");
    parser.add("--stimuli", stimuli_, "The stimuli (default: the nodes without regulators)").excludes(like);
    parser.add("--inhibitors", inhibitors_, "The nodes that have inhibitors").excludes(like);
    parser.add("--readouts", readouts_, "The nodes to measure (default: all but the stimuli)");
    const Option given =
        parser.add("--conditions", conditions_,
                   "Such as none,egf,egf+raf1i (default: each stimulus, alone and with each inhibitor)");
    parser.add("--random-conditions", drawn_conditions_, "Draw this many different conditions")
        .range(1, max_conditions)
        .excludes(given);
    parser.add("--times", times_, "When to measure, besides time 0 (default: 1 to 10)");
    parser.add("--start", start_, "The state at time 0: at rest without treatment, all off, or random")
        .choices({"rest", "off", "random"});
    parser.add("--on", on_, "Nodes that are on at time 0 in any case");
    parser
        .add("--unapplied-stimuli", unapplied_,
             "Whether an unapplied stimulus with regulators is free or off")
        .choices({"free", "off"});

    parser.add("--method", method_, "Boolean updates of one, all or any nodes a step, or logic-based ODEs")
        .choices({"asynchronous", "synchronous", "general", "ode"});
    parser.add("--rate", options_.rate, "Updates of each node per unit of time; for ODEs, 1 / time constant")
        .range(1e-9, 1e6);
    parser.add("--hill-n", hill_.n, "The ODEs' Hill exponent").range(1, 50);
    parser.add("--hill-k", hill_.k, "The ODEs' level of half effect").range(0.01, 1);
    parser.add("--noise", options_.noise.deviation, "Standard deviation of added Gaussian noise").range(0, 1);
    parser.add("--blur", options_.noise.blur, "Move each value towards 0.5, by at most this").range(0, 0.49);
    parser.add("--flips", options_.noise.flips, "Share of values turned into their opposite").range(0, 1);
    parser.add("--missing", options_.noise.missing, "Share of values left out").range(0, 1);
    parser.add("--seed", seed_, "The same seed gives the same file");
  }

  ExitStatus run() override {
    workflow::Outputs outputs({model_path_, networks_path_, like_path_});
    OutputFile* output = outputs.open(output_path_.empty() ? "-" : output_path_);
    OutputFile* saved = outputs.open(saved_path_);

    Model model = load_model();
    const Pkn& pkn = model.pkn;
    const Dataset base = load_setup(model);
    const Treatments treatments(pkn, base.stimuli, base.inhibitors, unapplied_ == "off");
    // Separate streams: with one seed, other conditions meet the same network in the same starting state.
    Random random(seed_), network_random(random.bits()), start_random(random.bits());
    if (draw_network_) model.network = random_network(pkn, base.stimuli, base.readouts, network_random);
    const State start = starting_state(model, treatments, start_random);

    if (method_ == "ode") options_.ode = hill_;
    if (method_ == "general") options_.semantics = Semantics::general;
    if (method_ == "synchronous") options_.semantics = Semantics::synchronous;
    Dataset plan = treatments.dataset(experiments(base, treatments, random), base.readouts);
    const Dataset data = simulate(model.network, start, std::move(plan), options_, random);

    if (saved) save(*saved, model);
    workflow::finish(*output, midas_text(data, pkn));
    for (const std::string& note : notes_) fmt::print(stderr, "{}\n", note);
    if (!output->is_stream())
      Terminal().print(fmt::format("Wrote {}: {} in {}, from a network of size {}\n", output_path_,
                                   counted(data.readouts.size(), "readout"),
                                   counted(data.experiments.size(), "experiment"), model.network.size()));
    return success;
  }

 private:
  Model load_model() {
    const Source source = read_source(model_path_);
    if (!draw_network_ && networks_path_.empty()) return read_model(source, notes_);
    Model model{read_pkn(source, {}, notes_), {}};
    if (draw_network_) return model;
    const Family family =
        read_networks(read_source(networks_path_, max_networks_bytes), model.pkn, {row_, 1});
    if (family.empty()) throw InputError(fmt::format("{} has no row {}", networks_path_, row_));
    model.network = family.network(0);
    return model;
  }

  /// The treatments and readouts, and with `--like` the experiments.
  Dataset load_setup(const Model& model) {
    const Pkn& pkn = model.pkn;
    Dataset setup{named_nodes(pkn, stimuli_), named_nodes(pkn, inhibitors_), {}, {}};
    if (!like_path_.empty()) {
      MidasOptions options;
      options.clamp_unapplied_stimuli = unapplied_ == "off";
      setup = read_midas(read_source(like_path_), pkn, options, notes_);
    } else if (stimuli_.empty()) {
      // A model's constants have no regulators either, but they do have functions.
      for (Node node = 0; node < pkn.size(); ++node)
        if (pkn.regulators(node).empty() && (draw_network_ || model.network.functions[node].empty()))
          setup.stimuli.push_back(node);
    }
    if (!readouts_.empty()) setup.readouts = named_nodes(pkn, readouts_);
    if (!setup.readouts.empty()) return setup;
    for (Node node = 0; node < pkn.size(); ++node)
      if (!std::binary_search(setup.stimuli.begin(), setup.stimuli.end(), node))
        setup.readouts.push_back(node);
    if (setup.readouts.empty()) throw InputError("every node is a stimulus; name some --readouts");
    return setup;
  }

  std::vector<Experiment> experiments(const Dataset& base, const Treatments& treatments,
                                      Random& random) const {
    std::vector<Experiment> list = treatments.draw(drawn_conditions_.value_or(0), random);
    for (const std::string& text : conditions_) list.push_back(treatments.parse(text));
    if (list.empty()) list = base.experiments.empty() ? treatments.unmeasured({1, 1}) : base.experiments;
    std::vector<double> times = schedule(times_, base);
    if (!times_.empty() && times.front() > 0) times.insert(times.begin(), 0);
    for (Experiment& experiment : list) {
      if (!experiment.points.empty() && times_.empty()) continue;
      experiment.points.clear();
      for (const double time : times) experiment.points.push_back({time, {}});
    }
    return list;
  }

  State starting_state(const Model& model, const Treatments& treatments, Random& random) const {
    State state(model.pkn.size());
    if (start_ == "rest") state = resting_state(model.network, treatments.condition({}), state, random);
    if (start_ == "random")
      for (Node node = 0; node < state.size(); ++node) state[node] = random.chance(0.5);
    for (const Node node : named_nodes(model.pkn, on_)) state.set(node);
    return state;
  }

  static void save(OutputFile& file, const Model& model) {
    if (const auto format = model_format(file.path())) {
      file.write(model_text(*format, model.network, model.pkn));
    } else {
      Family family(model.pkn.size());
      family.add(model.network);
      write_networks(file, family.canonical(model.pkn), model.pkn);
    }
    file.commit();
  }

  std::string model_path_, output_path_ = "-", networks_path_, saved_path_, like_path_;
  std::string start_ = "rest", method_ = "asynchronous", unapplied_ = "free";
  std::vector<std::string> stimuli_, inhibitors_, readouts_, conditions_, on_;
  std::vector<double> times_;
  std::optional<std::uint64_t> drawn_conditions_;
  std::uint64_t row_ = 0, seed_ = 0;
  bool draw_network_ = false;
  Hill hill_;
  SimulationOptions options_;
  Notes notes_;
};

const bool simulate_registered = register_command<Simulate>(
    "simulate", "Make perturbation time series from a model",
    "boolfit simulate model.bnet data.csv --inhibitors mek --method ode --noise 0.05");

}  // namespace
}  // namespace boolfit::cli
