#include "search/encoding/payments.hpp"

#include "boolfit/model/rest.hpp"

namespace boolfit::search {

// A plateau's measurements share their outcome, so its two literals pay for all of them. A trace that misses
// one pays what the outcome has not.
std::vector<std::pair<Lit, Weight>> encode_payments(Encoding& encoding) {
  const Timeline& timeline = encoding.instance.timeline;
  Solver& solver = encoding.solver;
  std::vector<std::pair<Lit, Weight>> payments;
  for (const auto& [reads, point, payment, plateau] : timeline.observations) {
    if (payment == 0) continue;
    const Lit matched = encoding.traces.state(reads, point);
    if (!plateau) {
      solver.insist_on(matched);
      payments.emplace_back(~matched, payment);
      continue;
    }
    const Lit fixed = encoding.rest.at_least(timeline.plateaus[*plateau], Fate::stays),
              present = encoding.rest.at_least(timeline.plateaus[*plateau], Fate::wavers);
    for (const Lit lit : {fixed, present, matched}) solver.insist_on(lit);
    const Weight wavering = open_payment(payment, encoding.instance.options.factor);
    payments.emplace_back(~fixed, wavering);
    payments.emplace_back(~present, payment - wavering);
    solver.add_clause({matched, ~fixed, payments.emplace_back(encoding.new_literal(), payment).first});
    if (fixed != present)
      solver.add_clause({matched, fixed, ~present,
                         payments.emplace_back(encoding.new_literal(), payment - wavering).first});
  }
  return payments;
}

}  // namespace boolfit::search
