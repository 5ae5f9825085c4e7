#pragma once

#include "boolfit/analysis/simulation.hpp"
#include "boolfit/io/model.hpp"
#include "boolfit/workflow/inputs.hpp"

namespace boolfit::workflow {

/// The state at time 0: where a long untreated run ends, all nodes off, or a random one.
enum class StartingState { rest, off, random };
enum class SimulationMethod { asynchronous, synchronous, general, ode };

struct SimulateRequest {
  Input model;                 ///< A model, or a PKN with `networks` or `random_network`.
  std::optional<Model> value;  ///< In place of that file.
  Input networks;
  std::uint64_t row = 0;
  bool random_network = false;

  Input like;  ///< Data whose treatments, readouts, conditions and times are taken.
  std::vector<std::string> stimuli, inhibitors, readouts, conditions;
  std::optional<std::uint64_t> random_conditions;
  std::vector<double> times;
  StartingState start = StartingState::rest;
  std::vector<std::string> on;  ///< Nodes that start on in any case.
  UnappliedStimuli unapplied_stimuli = UnappliedStimuli::free;

  SimulationMethod method = SimulationMethod::asynchronous;
  double rate = 1;
  Hill hill;
  Noise noise;
  std::uint64_t seed = 0;

  std::string output_path, network_path;  ///< For the data as MIDAS, and for the network; written if named.
};

struct SimulateResult {
  Model model;
  Dataset data;
  Notes notes;  ///< On what was read.
};

/// Makes time series from a network. Throws Cancelled if it is stopped.
SimulateResult simulate(const SimulateRequest& request, const Monitor& monitor = {});

/// Part of a sentence: `6 readouts in 4 experiments, from a network of size 9`.
std::string summary(const SimulateResult& result);

}  // namespace boolfit::workflow
