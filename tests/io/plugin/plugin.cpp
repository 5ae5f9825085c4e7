// The library inside a program that knows nothing of it. This needs the modules for SBML and for threads.
#include <boolfit/workflow/reconstruct.hpp>
#include <boolfit/workflow/simulate.hpp>

extern "C" int ranked_pairs(const char* model) {
  boolfit::workflow::SimulateRequest simulation;
  simulation.model = model;
  simulation.noise.deviation = 0.1;
  simulation.output_path = "simulated.csv";
  boolfit::workflow::simulate(simulation);

  boolfit::workflow::ReconstructRequest request;
  request.series.emplace_back("simulated.csv");
  request.effort = 0.01;
  request.threads = 2;
  return static_cast<int>(boolfit::workflow::reconstruct(request).ranking.size());
}
