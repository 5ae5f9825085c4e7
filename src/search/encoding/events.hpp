#pragma once

#include "search/encoding/encoder.hpp"

namespace boolfit::search {

/// Exact dynamics inside the search: a step's changes as events in a partial order.
///
/// An event is one node's n-th change in a step. It happens in one phase of each regulator that it needs:
/// after one of the regulator's events and no later than the next. The events are a real path exactly if this
/// order has no cycle, except among events that may be simultaneous. Events are made on demand, so a node's
/// depth is limited at first; a goal beyond it is lazily assumed false, and stays unexplained if it is true
/// all the same.
class EventEncoder : public Encoder {
 public:
  explicit EventEncoder(Encoding& encoding);

  struct Event {
    Literal gives;
    std::uint32_t step, number;  ///< The first change has number 1.
    Lit happens;
    bool too_deep;
    std::uint32_t next = 0, last_arc = 0, first_view = 0;
    std::uint64_t visit = 0;  ///< For the search for cycles.
  };
  /// If `when` is true, event `from` comes before `to`, or at the same time unless `strict`.
  struct Arc {
    std::uint32_t from, to;
    Lit when;
    bool strict;
    std::uint32_t previous;  ///< The arc that left `from` before this one was made.
  };

  /// Lets the search explain the event.
  void deepen(std::uint32_t event);

  /// The node's first change in the step, to that value.
  Lit change(Literal literal, std::uint32_t step);
  /// Index 0 of each stands for none.
  const Event& event(std::uint32_t index) const { return events_[index]; }
  const Arc& arc(std::uint32_t index) const { return arcs_[index]; }

  Lit sees(Moment moment, Node target, Literal regulator);
  /// Returns false for a goal that is too deep.
  bool unfold(Lit goal);
  void notify(Lit lit);

 private:
  std::uint32_t add_event(Literal gives, std::uint32_t step, std::uint32_t number);
  std::uint32_t first_event(Literal gives, std::uint32_t step);
  std::uint32_t next_event(std::uint32_t event);
  void add_arc(std::uint32_t from, std::uint32_t to, Lit when, bool strict);
  Lit phase_after(std::uint32_t event, std::uint32_t observer);
  void require_phase_end(Lit goal, std::uint32_t ending, std::uint32_t observer);
  void unfold_event(Lit goal, std::uint32_t index);
  void refute_cycle(std::uint32_t arc);

  std::vector<Event> events_;
  std::vector<Arc> arcs_;
  std::vector<Lit> views_;  // By event, then by regulator and value.
  std::uint64_t visits_ = 0;
};

}  // namespace boolfit::search
