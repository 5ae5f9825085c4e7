// From a solution to its scenario: follows the proofs of the measurements, then orders the moves that they
// need.

#include <algorithm>

#include "search/encoding/encoding.hpp"

namespace boolfit::search {
namespace {

class Tracer : Encoder {
 public:
  explicit Tracer(Encoding& encoding) : Encoder(encoding), marks_(encoding.marks) {
    marks_.resize(solver_->literal_count());
  }
  Tracer(const Tracer&) = delete;
  Tracer& operator=(const Tracer&) = delete;
  ~Tracer() {
    for (const Lit lit : marked_) marks_[code(lit)] = 0;
  }

  void trace(Scenario& scenario) {
    for (const Lit anchor : traces().anchors()) need(anchor);

    for (const Timeline::Observation& seen : timeline_.observations)
      if (const Lit lit = traces().state(seen.reads, seen.point); solver_->is_true(lit)) need(lit);
    for (const Timeline::Plateau& plateau : timeline_.plateaus)
      need(rest().at_least(plateau, rest().fate(plateau)));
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
      if (encoding_->meaning(lit).kind != Kind::choice || !positive(lit)) continue;
      const FunctionEncoder::Choice& choice = functions().choices()[encoding_->meaning(lit).a];
      if (choice.is_term()) scenario.terms.push_back({choice.node, choice.literals});
    }
    put_in_order();
    scenario.moves = instance_.has_events() ? std::move(ordered_) : openings_and_returns(scenario.starts);
    if (ends_at_rest(timeline_.rest)) add_outcomes(scenario);
  }

 private:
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
    const auto [kind, subject, when] = encoding_->meaning(lit);
    const bool is_move = (kind == Kind::yields || kind == Kind::event) && positive(lit);
    const bool fresh = !marks_[code(lit)];
    if (fresh) {
      marked_.push_back(lit);
      marks_[code(lit)] = static_cast<std::uint32_t>(vertices_.size());
    }
    if (is_move && owner != Lit::no) order_.emplace_back(lit, owner);
    if (is_move && fresh) {
      vertices_.push_back({kind == Kind::yields ? Scenario::Move{when, unpack_literal(subject)}
                                                : Scenario::Move{events().event(subject).step,
                                                                 events().event(subject).gives}});
      pending_.push_back({lit, lit});
    } else if (kind == Kind::precedes) {
      order_.emplace_back(owner, events().event(events().arc(when).to).happens);
    } else if (kind == Kind::outcome || kind == Kind::gives) {
      if (fresh) pending_.push_back({lit, Lit::no});
    } else if (!is_move && kind != Kind::choice && (fresh || kind != Kind::value)) {
      pending_.push_back({lit, kind == Kind::value ? Lit::no : owner});
    }
  }

  void explain(const Visit& visit) {
    const auto [kind, subject, when] = encoding_->meaning(visit.goal);
    if (kind == Kind::value || kind == Kind::holds) {
      const Literal literal =
          kind == Kind::value ? Literal{subject, positive(visit.goal)} : unpack_literal(subject);
      if (kind == Kind::value && timeline_.points[when].first) return;
      const std::uint32_t step = kind == Kind::value ? when - 1 : when;
      if (const Lit at_start = traces().state(literal, step); solver_->is_true(at_start))
        return need(at_start);
      need(encoding_->change(literal, step), visit.owner);
      if (kind == Kind::holds)
        undoings_.emplace_back(traces().state(!literal, step + 1), encoding_->change(!literal, step));
      return;
    }
    if (kind == Kind::outcome) {
      const bool fixed = !positive(visit.goal);
      const Literal literal = fixed ? !unpack_literal(subject) : unpack_literal(subject);
      if (const Lit stays = rest().stays(literal, when); !fixed && solver_->is_true(stays))
        return need(stays);
      outcome_goals_.push_back(visit.goal);
      if (solver_->is_true(functions().has_function(literal.node))) need(rest().gives(literal, when, fixed));
    }
    if (kind == Kind::event && positive(visit.goal)) {
      const EventEncoder::Event& event = events().event(subject);
      undoings_.emplace_back(traces().state(!event.gives, event.step + 1),
                             events().event(event.next).happens);
    }
    supports_.clear();
    solver_->supports(visit.goal, marks_, supports_);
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
          std::uint64_t{vertices_[v].move.step} << 32 | space_.rank[vertices_[v].move.gives.node], v);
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
    std::vector<Scenario::Move> moves;
    moves.reserve(ordered_.size());
    State state, opened(space_.size());
    auto next = ordered_.begin();
    for (std::uint32_t step = 0; step < timeline_.points.size(); ++step) {
      if (timeline_.points[step].first) state = starts[timeline_.points[step].experiment];
      if (timeline_.points[step].last) continue;
      const std::size_t first = moves.size();
      const auto make = [&](Literal gives) {
        moves.push_back({step, gives});
        state[gives.node] = gives.value;
        opened.flip(gives.node);
      };
      for (const Node node : instance_.problem.constraints.control_nodes)
        if (traces().switches(node, step)) make({node, !state[node]});
      for (; next != ordered_.end() && next->step == step; ++next)
        if (!opened[next->gives.node] && state[next->gives.node] != next->gives.value) make(next->gives);
      for (std::size_t i = first, end = moves.size(); i < end; ++i) {
        const Literal back = !moves[i].gives;
        if (traces().known_state(back.node, step + 1) == back.value && needed(traces().state(back, step + 1)))
          make(back);
        else
          opened.reset(back.node);
      }
    }
    return moves;
  }

  // A value that stays need not be there yet at the last point. It is then taken in the order of the proofs.
  void add_outcomes(Scenario& scenario) {
    std::ranges::sort(outcome_goals_, {}, [&](Lit goal) { return solver_->proof_position(goal); });
    scenario.outcomes.resize(scenario.starts.size());
    for (const Lit goal : outcome_goals_) {
      const auto [kind, subject, when] = encoding_->meaning(goal);
      Scenario::Outcome& outcome = scenario.outcomes[timeline_.points[when].experiment];
      if (positive(goal))
        outcome.lasting.push_back(unpack_literal(subject));
      else
        outcome.staying.push_back(!unpack_literal(subject));
    }
    const std::vector<Scenario::Move> moves = std::exchange(scenario.moves, {});
    auto next = moves.begin();
    for (const auto& [first, last] : timeline_.spans) {
      State state = scenario.starts[timeline_.points[first].experiment];
      for (; next != moves.end() && next->step < last; ++next) {
        state[next->gives.node] = next->gives.value;
        scenario.moves.push_back(*next);
      }
      for (const Literal literal : scenario.outcomes[timeline_.points[first].experiment].staying)
        if (state[literal.node] != literal.value) scenario.moves.push_back({last - 1, literal});
    }
  }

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

}  // namespace

Scenario scenario_of(Encoding& encoding) {
  const Timeline& timeline = encoding.instance.timeline;
  Scenario result;
  result.starts = encoding.traces.first_states();
  if (starts_at_rest(timeline.rest)) result.rest = encoding.traces.shared_start();
  for (const Timeline::Plateau& plateau : timeline.plateaus)
    result.fates.push_back(encoding.rest.fate(plateau));
  if (encoding.instance.semantics == Semantics::synchronous)
    result.moves = encoding.paths.synchronous_moves();
  else
    Tracer(encoding).trace(result);
  return result;
}

}  // namespace boolfit::search
