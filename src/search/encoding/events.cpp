#include <algorithm>

#include "search/encoding/encoding.hpp"

namespace boolfit::search {
namespace {

// Every further event that a node may have makes each refutation dearer.
constexpr std::uint32_t first_depth = 1;

}  // namespace

EventEncoder::EventEncoder(Encoding& encoding) : Encoder(encoding), events_(1), arcs_(1) {}

std::uint32_t EventEncoder::add_event(Literal gives, std::uint32_t step, std::uint32_t number) {
  const auto index = static_cast<std::uint32_t>(events_.size());
  const Lit happens = encoding_->new_goal({Meaning::Kind::event, index});
  events_.push_back({gives, step, number, happens, number > first_depth});
  if (number > first_depth) solver_->assume_lazily(~happens, event_shallow);
  solver_->allow_any_decisions();
  return index;
}

std::uint32_t EventEncoder::first_event(Literal gives, std::uint32_t step) {
  if (traces().cell(gives.node, step).changes[gives.value] == unmade) {
    Lit happens = Lit::no;
    if (const Lit from = traces().state(!gives, step);
        traces().may_take(gives, step) && !solver_->never(from)) {
      happens = events_[add_event(gives, step, 1)].happens;
      solver_->require(happens, {from});
    }
    traces().cell(gives.node, step).changes[gives.value] = happens;
  }
  return encoding_->meaning(traces().cell(gives.node, step).changes[gives.value]).a;
}

std::uint32_t EventEncoder::next_event(std::uint32_t event) {
  if (!events_[event].next) {
    const std::uint32_t next =
        add_event(!events_[event].gives, events_[event].step, events_[event].number + 1);
    events_[event].next = next;
    solver_->require(events_[next].happens, {events_[event].happens});
    add_arc(event, next, events_[next].happens, true);
  }
  return events_[event].next;
}

void EventEncoder::add_arc(std::uint32_t from, std::uint32_t to, Lit when, bool strict) {
  arcs_.push_back({from, to, when, strict, events_[from].last_arc});
  events_[from].last_arc = static_cast<std::uint32_t>(arcs_.size() - 1);
  encoding_->set_detail(when, events_[from].last_arc);
  solver_->watch(when);
}

void EventEncoder::deepen(std::uint32_t event) {
  events_[event].too_deep = false;
  solver_->assume_lazily(~events_[event].happens, event_shallow, false);
  // Only a goal that was left unexplained while it is always true will not be offered again by itself.
  if (solver_->always(events_[event].happens)) solver_->revisit();
}

Lit EventEncoder::change(Literal literal, std::uint32_t step) {
  const std::uint32_t event = first_event(literal, step);
  return event ? events_[event].happens : Lit::no;
}

// The observer comes after the event, at a time when the node has the value that the event gave it.
Lit EventEncoder::phase_after(std::uint32_t event, std::uint32_t observer) {
  if (!event) return Lit::no;
  const Lit goal = encoding_->new_goal({Meaning::Kind::phase});
  add_arc(event, observer, goal, true);
  solver_->require(goal, {events_[event].happens});
  solver_->hint(goal, events_[event].happens);
  return goal;
}

// The phase that `ending` would end lasts until the observer, or a later one gives the same value again.
void EventEncoder::require_phase_end(Lit goal, std::uint32_t ending, std::uint32_t observer) {
  if (!ending) return;
  const Lit in_time = encoding_->new_literal({Meaning::Kind::precedes});
  add_arc(observer, ending, in_time, instance_.semantics == Semantics::asynchronous);
  solver_->entail(in_time, {events_[ending].happens});
  const Lit again = phase_after(next_event(ending), observer);
  solver_->require(goal, {~events_[ending].happens, in_time, again});
}

Lit EventEncoder::sees(Moment moment, Node target, Literal regulator) {
  const Event observer = events_[moment.index];
  if (regulator.node == target) return with_value(Lit::yes, regulator.value != observer.gives.value);
  const Lit at_start = traces().state(regulator, observer.step);
  if (!traces().may_take(regulator, observer.step) && !traces().may_take(!regulator, observer.step))
    return at_start;
  const auto& regulators = space_.regulators[target];
  const auto position =
      std::lower_bound(regulators.begin(), regulators.end(), Literal{regulator.node, false});
  Lit& view = views_[observer.first_view + 2 * (position - regulators.begin()) + regulator.value];
  if (view == unmade) {
    view = encoding_->new_goal({Meaning::Kind::sees, pack(regulator), moment.index});
    solver_->hint(view, at_start);
  }
  return view;
}

void EventEncoder::unfold_event(Lit goal, std::uint32_t index) {
  const Event event = events_[index];
  const Node node = event.gives.node;
  events_[index].first_view = static_cast<std::uint32_t>(views_.size());
  views_.resize(views_.size() + 2 * space_.regulators[node].size(), unmade);
  if (event.number == 1) solver_->entail(goal, {traces().active(event.step)});
  const Lit again = events_[next_event(index)].happens;
  solver_->entail(goal, {traces().state(event.gives, event.step + 1), again});
  if (timeline_.cell(node, event.step).role != Timeline::Role::control)
    functions().require_value(goal, node, {Moment::event, index}, event.gives.value);
}

bool EventEncoder::unfold(Lit goal) {
  const auto [kind, subject, detail] = encoding_->meaning(goal);
  switch (kind) {
    case Meaning::Kind::event:
      if (events_[subject].too_deep) return false;
      unfold_event(goal, subject);
      return true;
    case Meaning::Kind::sees: {
      const Literal wanted = unpack_literal(subject);
      const std::uint32_t step = events_[detail].step;
      const Lit at_start = traces().state(wanted, step);
      solver_->require(goal, {at_start, phase_after(first_event(wanted, step), detail)});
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
      assert(!"not a goal of an event");
      return true;
  }
}

// Looks for a way back from the new arc's end to its start, with a strict arc somewhere on the round.
void EventEncoder::refute_cycle(std::uint32_t first) {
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
      ++encoding_->counters.event_cycles;
      return solver_->refute(clause);
    }
    for (std::uint32_t arc = events_[at].last_arc; arc; arc = arcs_[arc].previous) {
      if (!solver_->is_true(arcs_[arc].when)) continue;
      const bool strict = step.strict || arcs_[arc].strict;
      std::uint64_t& visit = events_[arcs_[arc].to].visit;
      if (visit >= visits_ + strict) continue;
      visit = visits_ + strict;
      steps.push_back({arc, i, strict});
    }
  }
}

void EventEncoder::notify(Lit lit) {
  if (const std::uint32_t arc = encoding_->meaning(lit).b) refute_cycle(arc);
}

}  // namespace boolfit::search
