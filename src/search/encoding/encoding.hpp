#pragma once

#include "search/counters.hpp"
#include "search/encoding/departures.hpp"
#include "search/encoding/events.hpp"
#include "search/encoding/functions.hpp"
#include "search/encoding/path_checker.hpp"
#include "search/encoding/rest.hpp"
#include "search/encoding/steady_states.hpp"
#include "search/encoding/traces.hpp"
#include "search/encoding/turns.hpp"

namespace boolfit::search {

/// A solver whose models are admissible networks, each with a trace that it follows. A copy is independent.
class Encoding {
  LargeVector<Meaning> meanings_;  // By variable. It comes first, since the encoders make variables.

 public:
  explicit Encoding(const Instance& given);
  Encoding(const Encoding& other);
  Encoding& operator=(const Encoding&) = delete;

  Lit new_literal(Meaning meaning = {});
  Lit new_goal(Meaning meaning);
  /// A goal that needs an edge in use and something further. It is tried first while the edge is used.
  Lit through_edge(Lit edge, Lit further, Meaning meaning = {});
  Meaning meaning(Lit lit) const {
    return variable(lit) < meanings_.size() ? meanings_[variable(lit)] : Meaning();
  }
  void set_detail(Lit lit, std::uint32_t b) { meanings_[variable(lit)].b = b; }

  /// The literal that says that a regulator has, or can have, a value at a moment.
  Lit sees(Moment moment, Node target, Literal regulator);
  /// The goal that lets a node take a value during a step.
  Lit change(Literal literal, std::uint32_t step) {
    return instance.has_events() ? events.change(literal, step) : traces.yields(literal, step);
  }

  /// The solver's calls to its theory, passed on to the encoder that owns the literal.
  bool unfold(Lit goal);
  void notify(Lit lit, const SizeLiteralSink& add_size_literal);

  const Instance& instance;
  Solver solver;
  Counters counters;  ///< All but the solver's own.

  FunctionEncoder functions;
  SteadyStateEncoder steady_states;
  TraceEncoder traces;
  TurnEncoder turns;
  EventEncoder events;
  RestEncoder rest;
  DepartureEncoder departures;
  PathChecker paths;

  LargeVector<std::uint32_t> marks;  ///< By literal, all 0: room for scenario_of() to work in.
};

/// Of the model in hand.
Scenario scenario_of(Encoding& encoding);

Encoder::Encoder(Encoding& encoding)
    : encoding_(&encoding),
      solver_(&encoding.solver),
      instance_(encoding.instance),
      space_(instance_.space),
      timeline_(instance_.timeline) {}

void Encoder::belong_to(Encoding& encoding) {
  encoding_ = &encoding;
  solver_ = &encoding.solver;
}

FunctionEncoder& Encoder::functions() const { return encoding_->functions; }
TraceEncoder& Encoder::traces() const { return encoding_->traces; }
EventEncoder& Encoder::events() const { return encoding_->events; }
RestEncoder& Encoder::rest() const { return encoding_->rest; }

}  // namespace boolfit::search
