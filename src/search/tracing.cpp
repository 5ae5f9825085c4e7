// From a solution to its scenario: follows the proofs of the measurements, then orders the moves that they
// need.

#include <algorithm>

#include "search/dynamics.hpp"

namespace boolfit::search {

class Dynamics::Tracer {
 public:
  explicit Tracer(Dynamics& owner) : search_(owner), marks_(owner.marks_) {
    marks_.resize(owner.literal_count());
  }
  Tracer(const Tracer&) = delete;
  Tracer& operator=(const Tracer&) = delete;
  ~Tracer() {
    for (const Lit lit : marked_) marks_[code(lit)] = 0;
  }

  void trace(Scenario& scenario) {
    for (const Lit anchor : search_.anchors_) need(anchor);

    for (const Timeline::Observation& seen : search_.timeline_.observations)
      if (const Lit lit = search_.state(seen.reads, seen.point); search_.is_true(lit)) need(lit);
    for (const Timeline::Plateau& plateau : search_.timeline_.plateaus)
      need(search_.at_least(plateau, search_.fate(plateau)));
    while (!pending_.empty()) {
      while (!pending_.empty()) {
        const Visit visit = pending_.back();
        pending_.pop_back();
        explain(visit);
      }
      std::erase_if(undoings_, [&](const auto& undoing) {
        return needed(undoing.first) && (need(undoing.second), true);
      });
    }
    for (const Lit lit : marked_) {
      if (search_.meaning(lit).kind != Kind::choice || !positive(lit)) continue;
      const Choice& choice = search_.choices()[search_.meaning(lit).a];
      if (choice.is_term()) scenario.terms.push_back({choice.node, choice.literals});
    }
    put_in_order();
    scenario.moves =
        search_.setting_.has_events() ? std::move(ordered_) : openings_and_returns(scenario.starts);
    if (ends_at_rest(search_.timeline_.rest)) add_outcomes(scenario);
  }

 private:
  using Kind = Meaning::Kind;
  struct Vertex {
    Scenario::Move move;
    std::uint32_t last_cause = 0, entered = 0;
    bool placed = false;
  };
  // A goal to explain, and the move that it is there for.
  struct Visit {
    Lit goal, owner;
  };

  bool needed(Lit lit) const { return lit == Lit::yes || marks_[code(lit)]; }

  // A move's mark is its vertex.
  void need(Lit lit, Lit owner = Lit::no) {
    const auto [kind, subject, when] = search_.meaning(lit);
    const bool is_move = (kind == Kind::yields || kind == Kind::event) && positive(lit);
    const bool fresh = !marks_[code(lit)];
    if (fresh) {
      marked_.push_back(lit);
      marks_[code(lit)] = static_cast<std::uint32_t>(vertices_.size());
    }
    if (is_move && owner != Lit::no) order_.emplace_back(lit, owner);
    if (is_move && fresh) {
      vertices_.push_back({kind == Kind::yields ? Scenario::Move{when, unpack_literal(subject)}
                                                : Scenario::Move{search_.events_[subject].step,
                                                                 search_.events_[subject].gives}});
      pending_.push_back({lit, lit});
    } else if (kind == Kind::precedes) {
      order_.emplace_back(owner, search_.events_[search_.arcs_[when].to].happens);
    } else if (kind == Kind::outcome || kind == Kind::gives) {
      if (fresh) pending_.push_back({lit, Lit::no});
    } else if (!is_move && kind != Kind::choice && (fresh || kind != Kind::value)) {
      pending_.push_back({lit, kind == Kind::value ? Lit::no : owner});
    }
  }

  void explain(const Visit& visit) {
    const auto [kind, subject, when] = search_.meaning(visit.goal);
    if (kind == Kind::value || kind == Kind::holds) {
      const Literal literal =
          kind == Kind::value ? Literal{subject, positive(visit.goal)} : unpack_literal(subject);
      if (kind == Kind::value && search_.timeline_.points[when].first) return;
      const std::uint32_t step = kind == Kind::value ? when - 1 : when;
      if (const Lit at_start = search_.state(literal, step); search_.is_true(at_start)) return need(at_start);
      need(search_.change(literal, step), visit.owner);
      if (kind == Kind::holds)
        undoings_.emplace_back(search_.state(!literal, step + 1), search_.change(!literal, step));
      return;
    }
    if (kind == Kind::outcome) {
      const bool fixed = !positive(visit.goal);
      const Literal literal = fixed ? !unpack_literal(subject) : unpack_literal(subject);
      if (const Lit stays = search_.stays(literal, when); !fixed && search_.is_true(stays))
        return need(stays);
      outcome_goals_.push_back(visit.goal);
      if (search_.is_true(search_.has_function(literal.node))) need(search_.gives(literal, when, fixed));
    }
    if (kind == Kind::event && positive(visit.goal)) {
      const Event& event = search_.events_[subject];
      undoings_.emplace_back(search_.state(!event.gives, event.step + 1),
                             search_.events_[event.next].happens);
    }
    supports_.clear();
    search_.supports(visit.goal, marks_, supports_);
    for (const Lit support : supports_) need(support, visit.owner);
  }

  // Upstream moves go first where they may, so that each function has the most to work with.
  void put_in_order() {
    causes_.resize(1);
    for (const auto& [earlier, later] : order_) {
      if (!marks_[code(later)]) continue;
      std::uint32_t& last = vertices_[marks_[code(later)]].last_cause;
      causes_.emplace_back(marks_[code(earlier)], last);
      last = static_cast<std::uint32_t>(causes_.size() - 1);
    }
    std::vector<std::pair<std::uint64_t, std::uint32_t>> keyed;
    keyed.reserve(vertices_.size());
    for (std::uint32_t v = 1; v < vertices_.size(); ++v)
      keyed.emplace_back(
          std::uint64_t{vertices_[v].move.step} << 32 | search_.space_.rank[vertices_[v].move.gives.node], v);
    std::sort(keyed.begin(), keyed.end());
    for (const auto& [key, vertex] : keyed)
      if (!vertices_[vertex].entered) place(vertex);
  }

  // Tarjan's components: events that each come no later than the other are simultaneous.
  std::uint32_t place(std::uint32_t vertex) {
    std::uint32_t lowest = vertices_[vertex].entered = ++entries_;
    const std::size_t height = unplaced_.size();
    unplaced_.push_back(vertex);
    for (std::uint32_t link = vertices_[vertex].last_cause; link; link = causes_[link].second) {
      const Vertex& cause = vertices_[causes_[link].first];
      if (!cause.placed)
        lowest = std::min(lowest, cause.entered ? cause.entered : place(causes_[link].first));
    }
    if (lowest < vertices_[vertex].entered) return lowest;
    for (std::size_t i = height; i < unplaced_.size(); ++i) {
      vertices_[unplaced_[i]].placed = true;
      ordered_.push_back(vertices_[unplaced_[i]].move);
      ordered_.back().joins = i > height;
    }
    unplaced_.resize(height);
    return lowest;
  }

  // A proof need not know where a node starts, so some of its moves give values that are there already.
  std::vector<Scenario::Move> openings_and_returns(const std::vector<State>& starts) {
    const Timeline& timeline = search_.timeline_;
    std::vector<Scenario::Move> moves;
    moves.reserve(ordered_.size());
    State state, opened(search_.space_.size());
    auto next = ordered_.begin();
    for (std::uint32_t step = 0; step < timeline.points.size(); ++step) {
      if (timeline.points[step].first) state = starts[timeline.points[step].experiment];
      if (timeline.points[step].last) continue;
      const std::size_t first = moves.size();
      const auto make = [&](Literal gives) {
        moves.push_back({step, gives});
        state[gives.node] = gives.value;
        opened.flip(gives.node);
      };
      for (const Node node : search_.setting_.problem.constraints.control_nodes)
        if (search_.switches(node, step)) make({node, !state[node]});
      for (; next != ordered_.end() && next->step == step; ++next)
        if (!opened[next->gives.node] && state[next->gives.node] != next->gives.value) make(next->gives);
      for (std::size_t i = first, end = moves.size(); i < end; ++i) {
        const Literal back = !moves[i].gives;
        if (search_.known_state(back.node, step + 1) == back.value && needed(search_.state(back, step + 1)))
          make(back);
        else
          opened.reset(back.node);
      }
    }
    return moves;
  }

  // A value that stays need not be there yet at the last point. It is then taken in the order of the proofs.
  void add_outcomes(Scenario& scenario) {
    const Timeline& timeline = search_.timeline_;
    std::ranges::sort(outcome_goals_, {}, [&](Lit goal) { return search_.proof_position(goal); });
    scenario.outcomes.resize(scenario.starts.size());
    for (const Lit goal : outcome_goals_) {
      const auto [kind, subject, when] = search_.meaning(goal);
      Scenario::Outcome& outcome = scenario.outcomes[timeline.points[when].experiment];
      if (positive(goal))
        outcome.lasting.push_back(unpack_literal(subject));
      else
        outcome.staying.push_back(!unpack_literal(subject));
    }
    const std::vector<Scenario::Move> moves = std::exchange(scenario.moves, {});
    auto next = moves.begin();
    for (const auto& [first, last] : timeline.spans) {
      State state = scenario.starts[timeline.points[first].experiment];
      for (; next != moves.end() && next->step < last; ++next) {
        state[next->gives.node] = next->gives.value;
        scenario.moves.push_back(*next);
      }
      for (const Literal literal : scenario.outcomes[timeline.points[first].experiment].staying)
        if (state[literal.node] != literal.value) scenario.moves.push_back({last - 1, literal});
    }
  }

  Dynamics& search_;
  LargeVector<std::uint32_t>& marks_;
  std::vector<Lit> marked_, supports_, outcome_goals_;
  std::vector<Visit> pending_;
  std::vector<std::pair<Lit, Lit>>
      undoings_;  // If the first, a value at a step's end, is needed, so is the second.
  std::vector<std::pair<Lit, Lit>> order_;
  std::vector<Vertex> vertices_{1};
  std::vector<std::pair<std::uint32_t, std::uint32_t>> causes_;  // A vertex, and the link before.
  std::vector<std::uint32_t> unplaced_;
  std::uint32_t entries_ = 0;
  std::vector<Scenario::Move> ordered_;
};

std::vector<State> Dynamics::starts() const {
  std::vector<State> states;
  for (std::uint32_t point = 0; point < timeline_.points.size(); ++point) {
    if (!timeline_.points[point].first) continue;
    State& start = states.emplace_back(space_.size());
    for (Node node = 0; node < space_.size(); ++node)
      if (known_state(node, point) == true) start.set(node);
  }
  return states;
}

Scenario Dynamics::scenario() {
  Scenario result;
  result.starts = starts();
  if (starts_at_rest(timeline_.rest))
    for (const Lit start : starts_) result.rest.push_back(start != unmade && is_true(start));
  for (const Timeline::Plateau& plateau : timeline_.plateaus) result.fates.push_back(fate(plateau));
  if (setting_.semantics == Semantics::synchronous)
    result.moves = synchronous_moves();
  else
    Tracer(*this).trace(result);
  return result;
}

}  // namespace boolfit::search
