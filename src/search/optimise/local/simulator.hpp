#pragma once

#include <boost/container/static_vector.hpp>

#include "search/optimise/local/schedule.hpp"

namespace boolfit::search {

/// Local search does without functions of more terms.
using Terms = boost::container::static_vector<Mask, 10>;

/// Runs one network in all experiments side by side, and keeps its score up to date as it is edited. The runs
/// are asynchronous paths, so the score is close to an upper bound on the network's own.
///
/// Only *live* nodes are run and pay for their size: the readouts, and the regulators of live nodes. The
/// others keep their functions for when they are needed again.
class Simulator {
 public:
  Simulator(const Instance& instance, const Schedule& schedule);

  Weight score() const { return weight_ + size_ * price_; }
  Weight committed_score() const { return saved_weight_ + saved_size_ * price_; }
  /// Words computed so far: a repeatable stand-in for time.
  std::uint64_t work() const { return work_; }
  const Terms& function(Node node) const { return nodes_[node].function; }
  Mask support(Node node) const { return nodes_[node].support; }
  bool starts_on(Node node) const { return values(node)[0] & 1; }
  bool live(Node node) const { return nodes_[node].users > 0; }
  bool regulates(Node node) const { return nodes_[node].users > (instance_.space.readout[node] ? 1U : 0U); }
  Weight payment(Node node) const { return nodes_[node].payment; }
  /// The experiments of one word in which the node pays at a time point.
  Lanes contradicted(Node node, std::size_t point, std::size_t word) const;

  /// Edits count from the next update(), and last once commit() has been called.
  void set_function(Node node, const Terms& terms);
  void flip_start(Node node, std::optional<std::size_t> experiment);
  /// Says whether the node may rise and fall in one experiment's steps that lead to these points.
  void set_plan(Node node, std::size_t experiment, std::size_t first, std::size_t last, bool rise, bool fall);
  /// Goes back to the usual plan, in one experiment or in all.
  void reset_plan(Node node, std::optional<std::size_t> experiment = {});
  /// Brings the score up to date. Gives up, and returns false, once it is unlikely to end at `most` or below.
  bool update(Weight most);
  void commit();
  void undo();

  /// Starts afresh from this network. Nodes start as in `start`, unless that is empty.
  void load(std::span<const NodeTerm> terms, const State& start = {});
  /// Has the loaded network's nodes change when they do in this settled witness, as far as the sweeps allow.
  void follow(const Witness& witness);
  /// Updates the nodes in an order that suits the present network, unless that makes it worse, and drops
  /// unobservable loops.
  void reorder();
  /// Makes each series that pays more than `least` count once more. That leads out of a local optimum which
  /// ignores a rare response.
  void emphasise(Weight least);
  void drop_emphasis();
  /// Whether the untreated network has come to rest.
  bool rests() const { return weight_ < restless; }

  std::vector<NodeTerm> network() const;
  /// Its endings are yet to be settled.
  Witness witness() const;

 private:
  static constexpr Weight restless = Weight{1} << 44;
  /// After its values, a node's row says where it is open in the outcome, in so many further sweeps.
  static constexpr std::size_t opening_sweeps = 3;

  struct NodeState {
    Terms function;
    Mask support = 0;         // The regulators in use.
    std::uint32_t users = 0;  // Live edges that leave it, and one more for a readout.
    Weight payment = 0;
  };
  struct Target {
    Node node;
    Mask edges;
  };
  struct SavedPlan {
    Node node;
    Schedule::Plan plan;
  };

  Lanes* values(Node node) { return &values_[node * row_]; }
  const Lanes* values(Node node) const { return &values_[node * row_]; }
  void choose_order();
  void run_all();
  void weigh_all();
  void start_at_rest();
  void save(Node node);
  void save_plan(Node node);
  void mark(Node node);
  void use(Node node, Mask regulators, int change);
  void evaluate_function(Node node);
  bool run(Node node);
  bool open_up(Node node);
  Weight weigh(Node node) const;
  std::pair<Lanes, Lanes> unsettled(Node node, std::size_t word) const;

  // simulator_witness.cpp
  void follow(std::span<const Update> updates, State state, std::size_t experiment, std::size_t first,
              std::size_t last);
  void append_updates(std::vector<Update>& updates, State& state, std::size_t experiment, std::size_t from,
                      std::size_t to) const;

  const Instance& instance_;
  const Schedule& schedule_;
  std::size_t row_;
  std::vector<std::vector<Target>> targets_;
  std::vector<Node> order_;
  std::vector<std::uint32_t> rank_;
  std::vector<NodeState> nodes_;
  std::vector<Schedule::Plan> plans_;
  std::vector<Lanes> values_, images_, product_;
  std::vector<std::int32_t> emphasis_;  // By node and experiment.
  Weight price_, weight_ = 0, size_ = 0;
  std::uint64_t work_ = 0;

  std::vector<std::uint64_t> stale_;  // By rank, a bit for each node that is to be run again.
  std::size_t stale_count_ = 0;
  std::vector<std::pair<Node, Mask>> pending_;

  // What undo() restores.
  std::vector<char> is_saved_;
  std::vector<std::pair<Node, NodeState>> saved_;
  std::vector<Lanes> saved_values_;
  std::vector<SavedPlan> saved_plans_;
  std::size_t saved_plan_count_ = 0;
  Weight saved_weight_ = 0, saved_size_ = 0;
};

}  // namespace boolfit::search
