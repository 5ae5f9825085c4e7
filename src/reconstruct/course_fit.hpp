#pragma once

#include <span>

#include "reconstruct/course_forms.hpp"

namespace boolfit::reconstruct {

/// A Bayesian regression of one target's courses on a constant and a few forms, with all coefficients
/// integrated out. It tells what each further form would be worth.
class CourseFit {
 public:
  /// What a model gains from one more influence.
  struct Gain {
    int best_form;       ///< Forms are numbered through all influences in turn.
    float log_evidence;  ///< Of the model with that form, against the constant alone.
    float log_weight;    ///< What the prior of that form, and the influence's other forms, add to this.
    float coefficient;
  };

  CourseFit(const Screen& screen, Node target, const Courses& measured,
            std::span<const Influence* const> influences, std::size_t pace);

  /// Adds to the forms of `model` each influence from `first` on, as many as `gains` holds.
  void weigh(std::span<const int> model, std::size_t first, std::span<Gain> gains);

 private:
  /// A sample that shows the target, with its weight and that of the sample before it in its course.
  struct Row {
    Eigen::Index sample, before;
    float weight, weight_before;
  };

  void list_rows(const Screen& screen, Node target);
  Eigen::VectorXf whitened(const Eigen::VectorXf& courses) const;
  Eigen::ArrayXf products_with(const float* column) const;
  const Eigen::ArrayXf& overlaps(int form);

  std::vector<Row> rows_;
  float observations_ = 0;
  Eigen::VectorXf constant_;
  std::vector<int> firsts_{0};  // By influence, and then the number of forms.

  // By form. Columns are whitened, centred and of length 1.
  Eigen::MatrixXf columns_;
  Eigen::ArrayXf inhibition_costs_, correlations_;
  std::vector<Eigen::ArrayXf> overlaps_;  // With all forms; empty until needed.
};

}  // namespace boolfit::reconstruct
