#include "search/objective.hpp"

#include <algorithm>

namespace boolfit::search {

void Objective::add(Solver& solver, Lit lit, Weight payment) { add_charge(solver, {lit, payment, payment}); }

void Objective::add(Solver& solver, const std::vector<std::pair<Lit, Weight>>& payments) {
  std::vector<Weight> sums(solver.literal_count());
  for (const auto& [lit, payment] : payments) sums[code(lit)] += payment;
  sums[code(Lit::no)] = sums[code(Lit::yes)];
  for (const auto& [lit, payment] : payments) {
    const Weight own = std::exchange(sums[code(lit)], 0), other = std::exchange(sums[code(~lit)], 0);
    constant_ += std::min(own, other);
    bound_ += std::min(own, other);
    if (own != other) add(solver, with_value(lit, own > other), std::abs(own - other));
  }
}

void Objective::add_charge(Solver& solver, Charge charge) {
  position_.emplace(charge.lit, static_cast<std::uint32_t>(charges_.size()));
  charges_.push_back(charge);
  enforce(solver, charge);
}

void Objective::enforce(Solver& solver, const Charge& charge) const {
  if (!slack_)
    solver.doubt(charge.lit, costly, threshold_ > 0 && charge.amount >= threshold_);
  else if (charge.amount > *slack_)
    solver.add_clause({~charge.lit});
  else if (charge.amount > 0)
    solver.watch(charge.lit);
}

Weight Objective::value(const Solver& solver) const {
  Weight sum = constant_;
  for (const Charge& charge : charges_) sum += solver.is_true(charge.lit) ? charge.payment : 0;
  return sum;
}

void Objective::begin(Solver& solver) {
  threshold_ = std::numeric_limits<Weight>::max();
  stratified_ = !solver.large();
  widen(solver);
}

void Objective::stratify(Solver& solver) {
  if (std::exchange(stratified_, true)) return;
  for (const Charge& charge : charges_) threshold_ = std::max(threshold_, charge.payment / 6);
  for (const Charge& charge : charges_) enforce(solver, charge);
}

// Dear charges come first, so that cores raise the bound in large steps. That takes a solution for each
// stratum, which a large problem can afford only if its cores are wide.
void Objective::widen(Solver& solver) {
  solver.reset();
  if (count_cores(solver)) return;
  Weight next = 0;
  for (const Charge& charge : charges_)
    if (charge.amount < threshold_ && !solver.never(charge.lit)) next = std::max(next, charge.amount);
  threshold_ = stratified_ ? next / 2 + 1 : 1;
  for (const Charge& charge : charges_) enforce(solver, charge);
}

void Objective::add_core(Solver& solver, const std::vector<Lit>& core) {
  ++solver.counters.cores;
  Weight least = std::numeric_limits<Weight>::max();
  for (const Lit lit : core) least = std::min(least, charge(lit));
  bound_ += least;
  for (const Lit lit : core) {
    Charge& member = charges_[position_[lit]];
    member.amount -= least;
    enforce(solver, member);
    if (member.counter) charge_next(solver, std::exchange(member.counter, 0));
  }
  if (core.size() > 1) cores_.emplace_back(core, least);
}

std::uint32_t Objective::make_counter(Lits inputs) {
  Counter counter;
  counter.inputs = static_cast<std::uint32_t>(inputs.size());
  if (inputs.size() == 1) {
    counter.outputs.push_back(inputs[0]);
  } else {
    counter.left = make_counter(inputs.first(inputs.size() / 2));
    counter.right = make_counter(inputs.subspan(inputs.size() / 2));
  }
  counters_.push_back(std::move(counter));
  return static_cast<std::uint32_t>(counters_.size() - 1);
}

void Objective::extend(Solver& solver, std::uint32_t index, std::size_t outputs) {
  Counter& counter = counters_[index];
  outputs = std::min<std::size_t>(outputs, counter.inputs);
  if (counter.outputs.size() >= outputs) return;
  extend(solver, counter.left, outputs);
  extend(solver, counter.right, outputs);
  const std::vector<Lit>&left = counters_[counter.left].outputs, &right = counters_[counter.right].outputs;
  for (std::size_t total = counter.outputs.size() + 1; total <= outputs; ++total) {
    counter.outputs.push_back(solver.new_literal());
    for (std::size_t i = total - std::min(total, right.size()); i <= std::min(total, left.size()); ++i)
      solver.add_clause(
          {i ? ~left[i - 1] : Lit::no, i < total ? ~right[total - i - 1] : Lit::no, counter.outputs.back()});
  }
}

void Objective::charge_next(Solver& solver, std::uint32_t index) {
  const std::size_t outputs = std::max<std::size_t>(counters_[index].outputs.size(), 1) + 1;
  if (outputs > counters_[index].inputs) return;
  extend(solver, index, outputs);
  add_charge(solver, {counters_[index].outputs.back(), counters_[index].amount, 0, index});
}

bool Objective::count_cores(Solver& solver) {
  for (auto& [core, amount] : cores_) {
    std::sort(core.begin(), core.end());
    const std::uint32_t counter = make_counter(core);
    counters_[counter].amount = amount;
    charge_next(solver, counter);
  }
  const bool any = !cores_.empty();
  cores_.clear();
  return any;
}

void Objective::harden(Solver& solver, Weight most) {
  solver.reset();
  for (const Charge& charge : charges_)
    if (charge.amount > most - bound_) solver.add_clause({~charge.lit});
}

void Objective::cap(Solver& solver, Weight most) {
  solver.reset();
  count_cores(solver);
  const Weight slack = most - bound_;
  if (slack < 0) return solver.add_clause({});
  for (std::size_t i = 0, end = charges_.size(); i < end; ++i) {
    const std::uint32_t counter = std::exchange(charges_[i].counter, 0);
    if (!counter) continue;
    const Weight further = std::min<Weight>(slack / counters_[counter].amount, counters_[counter].inputs);
    for (Weight extra = 0; extra < further; ++extra) charge_next(solver, counter);
  }
  slack_ = slack;
  for (const Charge& charge : charges_) {
    solver.doubt(charge.lit, costly, false);
    enforce(solver, charge);
  }
  if (slack > 0) solver.revisit();
}

void Objective::clear(Solver& solver) {
  solver.reset();
  for (const Charge& charge : charges_) solver.doubt(charge.lit, costly, false);
  const std::vector<Charge> old = std::move(charges_);
  const Weight constant = constant_;
  *this = {};
  constant_ = bound_ = constant;
  for (const Charge& charge : old)
    if (charge.payment && !solver.never(charge.lit)) add(solver, charge.lit, charge.payment);
}

void Objective::notify(Solver& solver, Lit lit) {
  if (slack_.value_or(0) == 0 || !charges(lit)) return;
  std::erase_if(incurred_, [&](Lit other) { return other == lit || !solver.is_true(other); });
  incurred_.push_back(lit);
  Weight sum = 0;
  for (const Lit other : incurred_) sum += charge(other);
  if (sum <= *slack_) return;
  std::vector<Lit> clause;
  for (const Lit other : incurred_) {
    if (sum - charge(other) > *slack_ && other != lit)
      sum -= charge(other);
    else
      clause.push_back(~other);
  }
  solver.refute(clause);
}

}  // namespace boolfit::search
