#include "boolfit/model/rest.hpp"
#include "boolfit/search/variants.hpp"

namespace boolfit {

std::vector<Misfit> misfits(const Witness& witness, const Dataset& data, int factor) {
  std::vector<Misfit> found;
  for (std::size_t e = 0; e < data.experiments.size(); ++e) {
    const Experiment& experiment = data.experiments[e];
    const auto resting = resting_measurements(experiment, factor);
    for (std::size_t t = 0; t < experiment.points.size(); ++t) {
      for (std::size_t i = 0; i < experiment.points[t].measurements.size(); ++i) {
        const Measurement m = experiment.points[t].measurements[i];
        if (experiment.clamp(m.node)) continue;
        const Reading reading(m.value, factor);
        const bool missed = witness.trace[e][t][m.node] != reading.value;
        Weight payment = missed ? reading.payment : 0;
        if (!missed && resting[t][i] && !witness.endings.empty()) {
          const Ending& ending = witness.endings[e];
          if (ending.open[m.node])
            payment = open_payment(reading.payment, factor);
          else if (ending.state[m.node] != reading.value)
            payment = reading.payment;
        }
        if (payment) found.push_back({{e, t, m, false, missed, !missed}, payment});
      }
    }
  }
  return found;
}

}  // namespace boolfit
