#pragma once

#include <span>

#include "boolfit/model/problem.hpp"

/// Boolean networks as differential equations: each node's level moves towards its function's value.
namespace boolfit::kinetics {

/// Conditions run side by side, in blocks of this many lanes.
inline constexpr std::size_t block = 8;

constexpr std::size_t whole_blocks(std::size_t count) { return (count + block - 1) / block * block; }

/// A literal's effect at level x is p / (p + half (1 - p)), or 1 less that if it is negated. With p = x^n it
/// is a Hill function that is scaled to reach 1.
struct Factor {
  Literal literal;
  float half = 0.5;
  bool ends_term = false;
  float strength = 1;  ///< Of the term that it ends.
};

/// dx/dt = rate (basal + (1 - basal) f - x). A term is the product of its factors, and f is the chance that
/// at least one term fires. A node without factors keeps its level.
struct Law {
  std::vector<Factor> factors;
  float rate = 1, basal = 0;
  /// p = x (slack + (1 - slack) x)^3 goes from x^4 to x at the cost of a few multiplications. If there is an
  /// `exponent`, p is that power of x instead.
  float slack = 0, exponent = 0;
  bool exclusive = false;  ///< No two terms fire together, so their chances add up.
  float seed = 0;          ///< Where the search for the resting level starts, if there is feedback.

  float power(float level) const;
};

/// The weights of a step: a level moves by these shares of its distance from f before it and from f after it.
struct Pace {
  float before = 0, after = 0;
};

/// Conditions and the steps in which they are run.
struct Protocol {
  /// Stimuli rest at 0. `steps` are durations.
  Protocol(Node nodes, std::span<const Experiment> conditions, const std::vector<Node>& stimuli,
           std::vector<float> durations);

  std::size_t lanes;
  std::vector<float> steps;
  std::vector<bool> stimulus;
  /// By node and lane. `free` is 0 under a clamp, and otherwise 1. A negative `start` is the resting level.
  std::vector<float> free, start;
};

/// An exponential integrator of second order. It takes each node through the whole run at once, regulators
/// first, and only feedback loops step by step. So after a change of law only what lies downstream is redone.
class Integrator {
 public:
  /// Keeps a reference to `protocol`.
  explicit Integrator(const Protocol& protocol);

  void set(Node node, const Law& law);
  /// Brings the `stale` nodes up to date. They must include all that lies downstream of them.
  void run(const std::vector<bool>& stale);
  void run() { run(std::vector<bool>(laws_.size(), true)); }

  /// By step, from the start, and then by lane.
  const float* course(Node node) const { return &levels_[node * stride_ + block]; }
  float resting_level(Node node) const { return levels_[node * stride_]; }
  /// `nodes`, and all that their levels act on.
  std::vector<bool> downstream(const std::vector<Node>& nodes) const;
  /// The blocks of levels computed so far: a measure of time that repeats exactly.
  std::uint64_t work() const { return work_; }

 private:
  void sort_nodes();
  void start(Node node);
  void run_alone(Node node);
  void run_loop(std::span<const Node> loop);
  float* levels(Node node) { return &levels_[node * stride_]; }

  const Protocol& protocol_;
  std::size_t stride_;
  std::vector<Law> laws_;
  std::vector<Pace> paces_;  ///< By node and step.
  /// By node: a block at rest, and then the course.
  std::vector<float> levels_, goals_;
  /// The strongly connected components, regulators first, and where each ends. Empty when out of date.
  std::vector<Node> order_, ends_;
  std::uint64_t work_ = 0;
};

}  // namespace boolfit::kinetics
