#pragma once

#include <atomic>
#include <span>

#include "boolfit/analysis/random.hpp"
#include "reconstruct/course_forms.hpp"

namespace boolfit::reconstruct {

using FormsBySource = std::vector<std::span<const Form>>;

/// Samples models of one target's courses. A model is a constant and a sum of a few forms, with all
/// coefficients integrated out. Each move refills one place in the model, from all forms at once.
class CourseChain {
 public:
  /// The most sources that are sampled. Others are scored by what they explain alone.
  static constexpr std::size_t max_sources = 64;

  /// The prior `odds` are by source. The target's own forms are those that need no cause.
  CourseChain(const Screen& screen, Node target, const Courses& measured, const FormsBySource& forms,
              const Eigen::ArrayXf& odds);

  /// Starts afresh `starts` times. Gives, by source, the share of models that use it and its mean effect.
  std::pair<Eigen::ArrayXf, Eigen::ArrayXf> run(std::size_t starts, Random& random,
                                                const std::atomic<bool>* cancel) &&;

 private:
  /// A sample that shows the target, with its weight and that of the sample before it in its course.
  struct Row {
    Eigen::Index sample, before;
    float weight, weight_before;
  };

  /// The forms of one source.
  struct Block {
    Node source;
    Eigen::Index first, count;
  };

  void list_rows(const Screen& screen, Node target);
  Eigen::VectorXf whitened(const Eigen::VectorXf& courses) const;
  void take_forms(const std::vector<Node>& sources, const FormsBySource& forms, const Eigen::ArrayXf& odds);
  Eigen::ArrayXf products_with(const float* column) const;
  void weigh_forms(std::span<const Eigen::Index> model);
  void record(std::span<const Eigen::Index> model);

  std::vector<Row> rows_;
  float observations_ = 0;
  Eigen::VectorXf constant_, response_;

  std::vector<Block> blocks_;
  // By form. Columns are whitened, centred and of length 1.
  Eigen::MatrixXf columns_;
  Eigen::ArrayXf log_odds_, inhibition_costs_, correlations_;
  std::vector<Eigen::ArrayXf> overlaps_;   // With all forms; empty until needed.
  Eigen::ArrayXf chances_, coefficients_;  // In the present move.

  Eigen::ArrayXf shares_, effects_;  // By source.
};

}  // namespace boolfit::reconstruct
