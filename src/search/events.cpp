#include "search/events.hpp"

#include <algorithm>

namespace boolfit::search {
namespace {

// Every further event that a node may have makes each refutation dearer.
constexpr std::uint32_t first_depth = 1;

}  // namespace

Events::Events(const Setting& setting) : Turns(setting), events_(1), arcs_(1) {}

std::uint32_t Events::add_event(Literal gives, std::uint32_t step, std::uint32_t number) {
  const auto index = static_cast<std::uint32_t>(events_.size());
  const Lit happens = new_goal({Meaning::Kind::event, index});
  events_.push_back({gives, step, number, happens, number > first_depth});
  if (number > first_depth) doubt(happens, too_deep);
  return index;
}

std::uint32_t Events::first_event(Literal gives, std::uint32_t step) {
  if (cell(gives.node, step).changes[gives.value] == unmade) {
    Lit happens = Lit::no;
    if (const Lit from = state(!gives, step); may_take(gives, step) && !never(from)) {
      happens = events_[add_event(gives, step, 1)].happens;
      require(happens, {from});
    }
    cell(gives.node, step).changes[gives.value] = happens;
  }
  return meaning(cell(gives.node, step).changes[gives.value]).a;
}

std::uint32_t Events::next_event(std::uint32_t event) {
  if (!events_[event].next) {
    const std::uint32_t next =
        add_event(!events_[event].gives, events_[event].step, events_[event].number + 1);
    events_[event].next = next;
    require(events_[next].happens, {events_[event].happens});
    add_arc(event, next, events_[next].happens, true);
  }
  return events_[event].next;
}

void Events::add_arc(std::uint32_t from, std::uint32_t to, Lit when, bool strict) {
  arcs_.push_back({from, to, when, strict, events_[from].last_arc});
  events_[from].last_arc = static_cast<std::uint32_t>(arcs_.size() - 1);
  explain(when, events_[from].last_arc);
  watch(when);
}

void Events::deepen(std::uint32_t event) {
  events_[event].too_deep = false;
  doubt(events_[event].happens, too_deep, false);
  // Only a goal that was left unexplained while it is always true will not be offered again by itself.
  if (always(events_[event].happens)) revisit();
}

Lit Events::change(Literal literal, std::uint32_t step) {
  if (!setting_.has_events()) return Traces::change(literal, step);
  const std::uint32_t event = first_event(literal, step);
  return event ? events_[event].happens : Lit::no;
}

// The observer comes after the event, at a time when the node has the value that the event gave it.
Lit Events::phase_after(std::uint32_t event, std::uint32_t observer) {
  if (!event) return Lit::no;
  const Lit goal = new_goal({Meaning::Kind::phase});
  add_arc(event, observer, goal, true);
  require(goal, {events_[event].happens});
  hint(goal, events_[event].happens);
  return goal;
}

// The phase that `ending` would end lasts until the observer, or a later one gives the same value again.
void Events::require_phase_end(Lit goal, std::uint32_t ending, std::uint32_t observer) {
  if (!ending) return;
  const Lit in_time = new_literal({Meaning::Kind::precedes});
  add_arc(observer, ending, in_time, setting_.semantics == Semantics::asynchronous);
  add_clause({~in_time, events_[ending].happens});
  const Lit again = phase_after(next_event(ending), observer);
  require(goal, {~events_[ending].happens, in_time, again});
}

Lit Events::sees(Moment moment, Node target, Literal regulator) {
  if (moment.kind != Moment::event) return Turns::sees(moment, target, regulator);
  const Event observer = events_[moment.index];
  if (regulator.node == target) return with_value(Lit::yes, regulator.value != observer.gives.value);
  const Lit at_start = state(regulator, observer.step);
  if (!may_take(regulator, observer.step) && !may_take(!regulator, observer.step)) return at_start;
  const auto& regulators = space_.regulators[target];
  const auto position =
      std::lower_bound(regulators.begin(), regulators.end(), Literal{regulator.node, false});
  Lit& view = views_[observer.first_view + 2 * (position - regulators.begin()) + regulator.value];
  if (view == unmade) {
    view = new_goal({Meaning::Kind::sees, pack(regulator), moment.index});
    hint(view, at_start);
  }
  return view;
}

void Events::unfold_event(Lit goal, std::uint32_t index) {
  const Event event = events_[index];
  const Node node = event.gives.node;
  events_[index].first_view = static_cast<std::uint32_t>(views_.size());
  views_.resize(views_.size() + 2 * space_.regulators[node].size(), unmade);
  if (event.number == 1) entail(goal, {active(event.step)});
  const Lit again = events_[next_event(index)].happens;
  entail(goal, {state(event.gives, event.step + 1), again});
  if (timeline_.cell(node, event.step).role != Timeline::Role::control)
    require_value(goal, node, {Moment::event, index}, event.gives.value);
}

bool Events::unfold(Lit goal) {
  const auto [kind, subject, detail] = meaning(goal);
  switch (kind) {
    case Meaning::Kind::event:
      if (events_[subject].too_deep) return false;
      unfold_event(goal, subject);
      return true;
    case Meaning::Kind::sees: {
      const Literal wanted = unpack_literal(subject);
      const std::uint32_t step = events_[detail].step;
      const Lit at_start = state(wanted, step);
      require(goal, {at_start, phase_after(first_event(wanted, step), detail)});
      // This event needs the start to be the wanted value, so it is no constraint on the other option.
      require_phase_end(goal, first_event(!wanted, step), detail);
      return true;
    }
    case Meaning::Kind::phase: {
      const Arc arc = arcs_[detail];
      if (events_[arc.from].too_deep) return false;
      require_phase_end(goal, next_event(arc.from), arc.to);
      return true;
    }
    default:
      return Turns::unfold(goal);
  }
}

// Looks for a way back from the new arc's end to its start, with a strict arc somewhere on the round.
void Events::refute_cycle(std::uint32_t first) {
  // An event is visited at most twice: `visit` is odd once it has been reached by way of a strict arc.
  visits_ += 2;
  struct Step {
    std::uint32_t arc, parent;
    bool strict;
  };
  thread_local std::vector<Step> steps;
  steps.assign(1, {first, 0, arcs_[first].strict});
  for (std::uint32_t i = 0; i < steps.size(); ++i) {
    const Step step = steps[i];
    const std::uint32_t at = arcs_[step.arc].to;
    if (at == arcs_[first].from && step.strict) {
      std::vector<Lit> clause{~arcs_[first].when};
      for (std::uint32_t back = i; back != 0; back = steps[back].parent)
        clause.push_back(~arcs_[steps[back].arc].when);
      std::sort(clause.begin(), clause.end());
      clause.erase(std::unique(clause.begin(), clause.end()), clause.end());
      ++counters.cycles;
      return refute(clause);
    }
    for (std::uint32_t arc = events_[at].last_arc; arc; arc = arcs_[arc].previous) {
      if (!is_true(arcs_[arc].when)) continue;
      const bool strict = step.strict || arcs_[arc].strict;
      std::uint32_t& visit = events_[arcs_[arc].to].visit;
      if (visit >= visits_ + strict) continue;
      visit = visits_ + strict;
      steps.push_back({arc, i, strict});
    }
  }
}

void Events::notify(Lit lit) {
  const Meaning what = meaning(lit);
  if (what.kind < Meaning::Kind::event) return Traces::notify(lit);
  if (what.kind != Meaning::Kind::sees && what.b) refute_cycle(what.b);
}

}  // namespace boolfit::search
