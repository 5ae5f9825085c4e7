#include "search/optimise/objective.hpp"

#include <algorithm>

namespace boolfit::search {

void Objective::add(Solver& solver, Lit lit, Weight payment) { add_soft(solver, {lit, payment, payment}); }

void Objective::add(Solver& solver, const std::vector<std::pair<Lit, Weight>>& payments) {
  if (payments.empty()) return;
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

void Objective::add_soft(Solver& solver, SoftLiteral soft) {
  assert(!is_soft(soft.lit));
  position_.emplace(soft.lit, static_cast<std::uint32_t>(soft_literals_.size()));
  soft_literals_.push_back(soft);
  enforce(solver, soft);
}

void Objective::enforce(Solver& solver, const SoftLiteral& soft) const {
  if (!slack_)
    solver.assume_lazily(~soft.lit, free_of_cost, threshold_ > 0 && soft.weight >= threshold_);
  else if (soft.weight > *slack_)
    solver.add_clause({~soft.lit});
  else if (soft.weight > 0)
    solver.watch(soft.lit);
}

Weight Objective::value(const Solver& solver) const {
  Weight sum = constant_;
  for (const SoftLiteral& soft : soft_literals_) sum += solver.is_true(soft.lit) ? soft.payment : 0;
  return sum;
}

void Objective::begin(Solver& solver) {
  threshold_ = std::numeric_limits<Weight>::max();
  stratified_ = tuning_->stratification && !solver.retracts();
  widen(solver);
}

void Objective::stratify(Solver& solver) {
  if (!tuning_->stratification || std::exchange(stratified_, true)) return;
  for (const SoftLiteral& soft : soft_literals_) threshold_ = std::max(threshold_, soft.payment / 6);
  for (const SoftLiteral& soft : soft_literals_) enforce(solver, soft);
}

// Dear soft literals come first, so that cores raise the bound in large steps. That takes a model for each
// stratum, which a large problem can afford only if its cores are wide.
void Objective::widen(Solver& solver) {
  // The model in hand would do for every stratum above the dearest literal that it pays for.
  Weight paid = 0;
  for (const SoftLiteral& soft : soft_literals_)
    if (soft.weight < threshold_ && solver.is_true(soft.lit)) paid = std::max(paid, soft.weight);
  solver.reset();
  if (add_totalizers(solver)) return;
  Weight next = paid;
  for (const SoftLiteral& soft : soft_literals_)
    if (!paid && soft.weight < threshold_ && !solver.never(soft.lit)) next = std::max(next, soft.weight);
  threshold_ = stratified_ ? next / 2 + 1 : 1;
  for (const SoftLiteral& soft : soft_literals_) enforce(solver, soft);
}

void Objective::add_core(Solver& solver, const std::vector<Lit>& core) {
  assert(!core.empty() && !slack_);
  Weight least = std::numeric_limits<Weight>::max();
  for (const Lit lit : core) least = std::min(least, remaining(lit));
  bound_ += least;
  for (const Lit lit : core) {
    SoftLiteral& member = soft_literals_[position_[lit]];
    member.weight -= least;
    enforce(solver, member);
    if (member.totalizer) add_next_output(solver, std::exchange(member.totalizer, 0));
  }
  if (core.size() > 1) cores_.emplace_back(core, least);
}

std::uint32_t Objective::make_totalizer(Lits inputs) {
  Totalizer totalizer;
  totalizer.inputs = static_cast<std::uint32_t>(inputs.size());
  if (inputs.size() == 1) {
    totalizer.outputs.push_back(inputs[0]);
  } else {
    totalizer.left = make_totalizer(inputs.first(inputs.size() / 2));
    totalizer.right = make_totalizer(inputs.subspan(inputs.size() / 2));
  }
  totalizers_.push_back(std::move(totalizer));
  return static_cast<std::uint32_t>(totalizers_.size() - 1);
}

void Objective::extend(Solver& solver, std::uint32_t index, std::size_t outputs) {
  Totalizer& totalizer = totalizers_[index];
  outputs = std::min<std::size_t>(outputs, totalizer.inputs);
  if (totalizer.outputs.size() >= outputs) return;
  extend(solver, totalizer.left, outputs);
  extend(solver, totalizer.right, outputs);
  const std::vector<Lit>&left = totalizers_[totalizer.left].outputs,
        &right = totalizers_[totalizer.right].outputs;
  for (std::size_t total = totalizer.outputs.size() + 1; total <= outputs; ++total) {
    totalizer.outputs.push_back(solver.new_literal());
    // Made in mid-search, these can miss an implication until the next reset. That only delays a core.
    for (std::size_t i = total - std::min(total, right.size()); i <= std::min(total, left.size()); ++i) {
      const Lit clause[] = {i ? ~left[i - 1] : Lit::no, i < total ? ~right[total - i - 1] : Lit::no,
                            totalizer.outputs.back()};
      solver.add_nogood(clause, 0);
    }
  }
}

void Objective::add_next_output(Solver& solver, std::uint32_t index) {
  const std::size_t outputs = std::max<std::size_t>(totalizers_[index].outputs.size(), 1) + 1;
  if (outputs > totalizers_[index].inputs) return;
  extend(solver, index, outputs);
  add_soft(solver, {totalizers_[index].outputs.back(), totalizers_[index].weight, 0, index});
}

bool Objective::add_totalizers(Solver& solver) {
  for (auto& [core, weight] : cores_) {
    std::sort(core.begin(), core.end());
    const std::uint32_t totalizer = make_totalizer(core);
    totalizers_[totalizer].weight = weight;
    add_next_output(solver, totalizer);
  }
  const bool any = !cores_.empty();
  cores_.clear();
  return any;
}

void Objective::harden(Solver& solver, Weight most) {
  solver.reset();
  if (!tuning_->hardening) return;
  for (const SoftLiteral& soft : soft_literals_)
    if (soft.weight > most - bound_) solver.add_clause({~soft.lit});
}

void Objective::cap(Solver& solver, Weight most) {
  solver.reset();
  add_totalizers(solver);
  const Weight slack = most - bound_;
  if (slack < 0) return solver.add_clause({});
  for (std::size_t i = 0, end = soft_literals_.size(); i < end; ++i) {
    const std::uint32_t totalizer = std::exchange(soft_literals_[i].totalizer, 0);
    if (!totalizer) continue;
    const Weight further =
        std::min<Weight>(slack / totalizers_[totalizer].weight, totalizers_[totalizer].inputs);
    for (Weight extra = 0; extra < further; ++extra) add_next_output(solver, totalizer);
  }
  slack_ = slack;
  for (const SoftLiteral& soft : soft_literals_) {
    solver.assume_lazily(~soft.lit, free_of_cost, false);
    enforce(solver, soft);
  }
  if (slack > 0) solver.revisit();
}

void Objective::clear(Solver& solver) {
  solver.reset();
  for (const SoftLiteral& soft : soft_literals_) solver.assume_lazily(~soft.lit, free_of_cost, false);
  const std::vector<SoftLiteral> old = std::move(soft_literals_);
  const Weight constant = constant_;
  *this = Objective(*tuning_);
  constant_ = bound_ = constant;
  for (const SoftLiteral& soft : old)
    if (soft.payment && !solver.never(soft.lit)) add(solver, soft.lit, soft.payment);
}

void Objective::notify(Solver& solver, Lit lit) {
  const Weight slack = slack_.value_or(0);
  if (slack == 0 || !is_soft(lit)) return;
  std::erase_if(incurred_, [&](Lit other) { return other == lit || !solver.is_true(other); });
  incurred_.push_back(lit);
  Weight sum = 0;
  for (const Lit other : incurred_) sum += remaining(other);
  if (sum <= slack) return;
  std::vector<Lit> clause;
  for (const Lit other : incurred_) {
    if (sum - remaining(other) > slack && other != lit)
      sum -= remaining(other);
    else
      clause.push_back(~other);
  }
  solver.refute(clause);
}

}  // namespace boolfit::search
