#include "search/encoding/encoding.hpp"

namespace boolfit::search {
namespace {

Solver solver_for(const Instance& instance) {
  const Tuning& tuning = instance.tuning();
  Solver solver({instance.exceeds(tuning.retraction_cells), tuning.retraction_distance,
                 tuning.restart_conflicts, tuning.enumeration_restarts, tuning.longest_backjump,
                 tuning.minimisation_depth, tuning.learnt_clauses, tuning.hard_conflicts,
                 tuning.unfounded_depth, tuning.unfounded_delay, tuning.dormancy_work, tuning.dormancy_delay,
                 instance.options.cancel});
  if (instance.large()) solver.reserve(3 * instance.timeline.cells.size());
  return solver;
}

// The parts of a network and its trace are worth guessing at. The other kinds only explain them.
cdcl::Role role_of(Meaning::Kind kind) {
  using enum Meaning::Kind;
  if (kind == cover || kind == choice) return cdcl::Role::sparse;
  return kind == none || kind == start || kind == value || kind == outcome ? cdcl::Role::primary
                                                                           : cdcl::Role::auxiliary;
}

}  // namespace

Encoding::Encoding(const Instance& given)
    : instance(given),
      solver(solver_for(given)),
      functions(*this),
      steady_states(*this),
      traces(*this),
      turns(*this),
      events(*this),
      rest(*this),
      departures(*this),
      paths(*this) {}

Encoding::Encoding(const Encoding& other)
    : meanings_(other.meanings_),
      instance(other.instance),
      solver(other.solver),
      counters(other.counters),
      functions(other.functions),
      steady_states(other.steady_states),
      traces(other.traces),
      turns(other.turns),
      events(other.events),
      rest(other.rest),
      departures(other.departures),
      paths(other.paths) {
  for (Encoder* const encoder : std::initializer_list<Encoder*>{&functions, &steady_states, &traces, &turns,
                                                                &events, &rest, &departures, &paths})
    encoder->belong_to(*this);
}

Lit Encoding::new_literal(Meaning meaning) {
  const Lit lit = solver.new_literal(role_of(meaning.kind));
  if (meanings_.empty() && instance.large()) meanings_.reserve(3 * instance.timeline.cells.size());
  meanings_.resize(variable(lit));
  meanings_.push_back(meaning);
  return lit;
}

Lit Encoding::new_goal(Meaning meaning) {
  const Lit goal = new_literal(meaning);
  solver.make_goal(goal);
  return goal;
}

Lit Encoding::through_edge(Lit edge, Lit further, Meaning meaning) {
  if (further == Lit::yes) return edge;
  const Lit both = new_literal(meaning);
  solver.require(both, {edge});
  solver.require(both, {further});
  solver.hint(both, edge);
  return both;
}

Lit Encoding::sees(Moment moment, Node target, Literal regulator) {
  switch (moment.kind) {
    case Moment::step:
    case Moment::corner:
      return traces.sees(moment, regulator);
    case Moment::fixpoint:
      return steady_states.sees(moment, regulator);
    case Moment::ever:
      return turns.sees(moment, regulator);
    case Moment::departure:
      return departures.sees(moment, regulator);
    case Moment::event:
      return events.sees(moment, target, regulator);
    default:
      return rest.sees(moment, target, regulator);
  }
}

bool Encoding::unfold(Lit goal) {
  using enum Meaning::Kind;
  switch (meaning(goal).kind) {
    case choice:
    case contains:
    case firing:
    case long_firing:
    case silence:
    case separable:
      functions.unfold(goal);
      break;
    case steady:
      steady_states.unfold(goal);
      break;
    case value:
    case holds:
    case yields:
    case active:
      traces.unfold(goal);
      break;
    case tally:
      turns.unfold(goal);
      break;
    case event:
    case Meaning::Kind::sees:
    case phase:
      return events.unfold(goal);
    case start:
    case outcome:
    case gives:
      rest.unfold(goal);
      break;
    case departure:
      departures.unfold(goal);
      break;
    case none:
    case visit:
    case cause:
    case cover:
    case precedes:
      assert(!"only a goal is unfolded");
  }
  return true;
}

void Encoding::notify(Lit lit, const SizeLiteralSink& add_size_literal) {
  using enum Meaning::Kind;
  const Meaning::Kind kind = meaning(lit).kind;
  if (kind == choice) functions.notify(lit, add_size_literal);
  if (kind == event || kind == phase || kind == precedes) events.notify(lit);
}

}  // namespace boolfit::search
