#include "boolfit/workflow/simulate.hpp"

#include "terminal.hpp"

namespace boolfit::cli {
namespace {

class SimulateCommand : public Command {
 public:
  void declare(Parser& parser) override {
    parser
        .input(
            "MODEL", request_.model,
            "A model (.bnet, SBML-qual, JSON, SIF with AND gates); a PKN with --networks or --random-network")
        .required();
    parser.add("OUTPUT,-o,--output", request_.output_path,
               "The MIDAS file to write (default: the standard output)");
    parser.input("--networks", request_.networks, "Take the network from this networks file");
    parser.add("--row", request_.row, "Its row there, counting from 0");
    parser.flag("--random-network", request_.random_network, "Draw an admissible network from the PKN");
    parser.add("--save-network", request_.network_path,
               "Also write the network, as a networks CSV or a model file");

    parser.input("--like", request_.like,
                 "Take treatments, readouts, conditions and times from this data file");
    parser.add("--stimuli", request_.stimuli, "The stimuli (default: the nodes without regulators)");
    parser.add("--inhibitors", request_.inhibitors, "The nodes that have inhibitors");
    parser.add("--readouts", request_.readouts, "The nodes to measure (default: all but the stimuli)");
    parser.add("--conditions", request_.conditions,
               "Such as none,egf,egf+raf1i (default: each stimulus, alone and with each inhibitor)");
    parser.add("--random-conditions", request_.random_conditions, "Draw this many different conditions");
    parser.add("--times", request_.times, "When to measure, besides time 0 (default: 1 to 10)");
    parser.choice("--start", request_.start,
                  "The state at time 0: at rest without treatment (default), all off, or random");
    parser.add("--on", request_.on, "Nodes that are on at time 0 in any case");
    parser.choice("--unapplied-stimuli", request_.unapplied_stimuli,
                  "Whether an unapplied stimulus with regulators is free (default) or off");

    parser.choice("--method", request_.method,
                  "Boolean updates of one (default), all or any nodes a step, or logic-based ODEs");
    parser.add("--rate", request_.rate, "Updates of each node per unit of time; for ODEs, 1 / time constant");
    parser.add("--hill-n", request_.hill.n, "The ODEs' Hill exponent, from 1 to 50");
    parser.add("--hill-k", request_.hill.k, "The ODEs' level of half effect, from 0.01 to 1");
    parser.add("--noise", request_.noise.deviation, "Standard deviation of added Gaussian noise");
    parser.add("--blur", request_.noise.blur, "Move each value towards 0.5, by at most this");
    parser.add("--flips", request_.noise.flips, "Share of values turned into their opposite");
    parser.add("--missing", request_.noise.missing, "Share of values left out");
    parser.add("--seed", request_.seed, "The same seed gives the same file");
  }

  ExitStatus run() override {
    std::string& path = request_.output_path;
    if (path.empty()) path = "-";
    terminal_.input_summary = Terminal::InputSummary::noted;
    auto result = simulate(request_, terminal_.monitor({path, request_.network_path}));
    if (!is_standard_output(path)) terminal_.print("Wrote " + path + ": " + summary(result) + '\n');
    Family family(result.model.pkn.size());
    family.add(result.model.network);
    terminal_.hand_over(std::move(family), std::move(result.model.pkn));
    return success;
  }

 private:
  workflow::SimulateRequest request_;
  Terminal terminal_;
};

const bool simulate_registered = register_command<SimulateCommand>(
    "simulate", "Make perturbation time series from a model",
    "boolfit simulate model.bnet data.csv --inhibitors mek --method ode --noise 0.05");

}  // namespace
}  // namespace boolfit::cli
