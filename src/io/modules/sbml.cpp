#include "io/modules/sbml.hpp"

#include <sbml/SBMLDocument.h>
#include <sbml/SBMLReader.h>
#include <sbml/SBMLWriter.h>
#include <sbml/math/ASTNode.h>
#include <sbml/packages/qual/common/QualExtensionTypes.h>

#include <map>
#include <memory>
#include <set>

LIBSBML_CPP_NAMESPACE_USE

namespace {

using boolfit::SbmlFault;
using boolfit::SbmlSpecies;
using boolfit::SbmlTransition;

constexpr std::size_t max_rule_bytes = 16 << 20;

[[noreturn]] void refuse(const SBase& where, const std::string& message) {
  throw SbmlFault{where.getLine(), message};
}

void refuse_errors(const SBMLDocument& document, bool only_unreadable) {
  for (unsigned i = 0; i < document.getNumErrors(); ++i) {
    const SBMLError& error = *document.getError(i);
    const bool unreadable = error.isFatal() || error.isXML() || error.getErrorId() == InvalidMathElement ||
                            error.getErrorId() == DisallowedMathMLSymbol || error.getErrorId() == BadMathML;
    if ((error.isError() || error.isFatal()) && (unreadable || !only_unreadable))
      throw SbmlFault{error.getLine(), "invalid SBML: " + error.getShortMessage()};
  }
}

/// What a species' being on stands for.
struct SpeciesLevels {
  std::size_t number = 0;
  int on = 1;         ///< Higher for an input that is held at a higher level.
  bool open = false;  ///< An input that states no greatest level.
};
using Levels = std::map<std::string, SpeciesLevels>;

constexpr const char* booleanize = "; convert the model to a Boolean one first";

/// Turns the MathML of one transition into .bnet's syntax.
class MathReader {
 public:
  MathReader(const Transition& transition, const Levels& species)
      : transition_(transition), species_(species) {}

  std::string condition(const ASTNode* node) const {
    if (!node) refuse(transition_, "a function term has no condition");
    const unsigned count = node->getNumChildren();
    switch (node->getType()) {
      case AST_CONSTANT_TRUE:
        return "1";
      case AST_CONSTANT_FALSE:
        return "0";
      case AST_LOGICAL_NOT:
        return "!" + condition(node->getChild(0));
      case AST_LOGICAL_AND:
      case AST_LOGICAL_OR: {
        const bool all = node->getType() == AST_LOGICAL_AND;
        std::string text = all ? "(1" : "(0";
        for (unsigned i = 0; i < count; ++i)
          text.append(all ? "&" : "|").append(condition(node->getChild(i)));
        return text + ")";
      }
      case AST_LOGICAL_IMPLIES:
        return "(!" + condition(node->getChild(0)) + "|" + condition(node->getChild(1)) + ")";
      case AST_LOGICAL_XOR: {
        std::string text = "0";
        for (unsigned i = 0; i < count; ++i) text = exclusive_or(text, condition(node->getChild(i)));
        return text;
      }
      default:
        if (node->isRelational() && count == 2) return comparison(*node);
        refuse(transition_,
               "only and, or, xor, not, implies and comparisons of levels are supported in a function term");
    }
  }

 private:
  /// A species, or else a number.
  struct Level {
    std::string id;
    double number = 0;
  };

  std::string exclusive_or(const std::string& a, const std::string& b) const {
    if (a.size() + b.size() > max_rule_bytes)
      refuse(transition_, "this function is too large; split it with a helper species");
    return "(" + a + "&!" + b + "|!" + a + "&" + b + ")";
  }

  Level level(const ASTNode& node) const {
    if (node.isNumber()) return {"", node.getValue()};
    const std::string name = node.getType() == AST_NAME && node.getName() ? node.getName() : "";
    if (species_.contains(name)) return {name};
    // An input's id stands for its threshold.
    if (const Input* input = transition_.getInput(name); input && input->isSetThresholdLevel())
      return {"", static_cast<double>(input->getThresholdLevel())};
    refuse(transition_,
           "a comparison must be of species, numbers or inputs with a threshold, not '" + name + "'");
  }

  static bool holds(ASTNodeType_t relation, double a, double b) {
    if (a == b)
      return relation == AST_RELATIONAL_EQ || relation == AST_RELATIONAL_LEQ ||
             relation == AST_RELATIONAL_GEQ;
    if (a < b)
      return relation == AST_RELATIONAL_NEQ || relation == AST_RELATIONAL_LEQ ||
             relation == AST_RELATIONAL_LT;
    return relation == AST_RELATIONAL_NEQ || relation == AST_RELATIONAL_GEQ || relation == AST_RELATIONAL_GT;
  }

  std::string comparison(const ASTNode& node) const {
    const auto cases = [&](const Level& side, const Level& other) -> std::map<double, std::string> {
      if (side.id.empty()) return {{side.number, "1"}};
      const SpeciesLevels& levels = species_.at(side.id);
      if (levels.open && other.number > 1)
        refuse(transition_, "'" + side.id + "' has more than two levels" + booleanize);
      return {{0, "!" + side.id}, {levels.on, side.id}};
    };
    const Level left = level(*node.getChild(0)), right = level(*node.getChild(1));
    std::string text = "(0";
    for (const auto& [a, when_a] : cases(left, right))
      for (const auto& [b, when_b] : cases(right, left))
        if (holds(node.getType(), a, b)) text.append("|").append(when_a).append("&").append(when_b);
    return text + ")";
  }

  const Transition& transition_;
  const Levels& species_;
};

/// Empty for a transition that lists inputs and no function.
std::string rule_of(const Transition& transition, const Levels& species) {
  const DefaultTerm* fallback = transition.getDefaultTerm();
  if (!fallback && !transition.getNumFunctionTerms()) {
    if (transition.getNumInputs())
      refuse(transition,
             "a transition has inputs but no function; give it function terms, or use a SIF file as the PKN");
    return "";
  }
  const auto is_on = [&](int level) {
    if (level != 0 && level != 1)
      refuse(transition, std::string("a result level is neither 0 nor 1") + booleanize);
    return level == 1;
  };
  const bool on_by_default = fallback && is_on(fallback->getResultLevel());
  std::string exceptions = "(0";
  for (unsigned i = 0; i < transition.getNumFunctionTerms(); ++i) {
    const FunctionTerm& term = *transition.getFunctionTerm(i);
    if (is_on(term.getResultLevel()) != on_by_default)
      exceptions += "|" + MathReader(transition, species).condition(term.getMath());
  }
  return (on_by_default ? "!" : "") + exceptions + ")";
}

void read_species(const std::string& xml, std::vector<SbmlSpecies>& species) {
  const std::unique_ptr<SBMLDocument> document(SBMLReader().readSBMLFromString(xml));
  refuse_errors(*document, true);
  const Model* model = document->getModel();
  const auto* qual = model ? dynamic_cast<const QualModelPlugin*>(model->getPlugin("qual")) : nullptr;
  if (!qual || !qual->getNumQualitativeSpecies())
    throw SbmlFault{0, "this is not SBML-qual: it has no qualitative species"};

  // A species that a function sets is Boolean if its results are, whatever levels it declares.
  std::set<std::string> computed;
  for (unsigned i = 0; i < qual->getNumTransitions(); ++i) {
    const Transition& transition = *qual->getTransition(i);
    for (unsigned j = 0; j < transition.getNumOutputs(); ++j)
      if (transition.getDefaultTerm() || transition.getNumFunctionTerms())
        computed.insert(transition.getOutput(j)->getQualitativeSpecies());
  }
  Levels numbers;
  for (unsigned i = 0; i < qual->getNumQualitativeSpecies(); ++i) {
    const QualitativeSpecies& one = *qual->getQualitativeSpecies(i);
    const int initial = one.isSetInitialLevel() ? one.getInitialLevel() : 0;
    const bool input = !computed.contains(one.getId()),
               held = input && one.getConstant() && one.isSetInitialLevel();
    if (!held && (initial > 1 || (input && one.isSetMaxLevel() && one.getMaxLevel() > 1)))
      refuse(one, "'" + one.getId() + "' has more than two levels" + booleanize);
    const SpeciesLevels levels{i, std::max(initial, 1), input && !held && !one.isSetMaxLevel()};
    if (!one.isSetId() || !numbers.emplace(one.getId(), levels).second)
      refuse(one, "a species needs an id of its own");
    species.push_back({one.getId(), one.getName(), held ? (initial ? "1" : "0") : "", one.getLine()});
  }
  std::set<std::string> ruled;
  for (unsigned i = 0; i < qual->getNumTransitions(); ++i) {
    const Transition& transition = *qual->getTransition(i);
    for (unsigned j = 0; j < transition.getNumOutputs(); ++j) {
      const Output& output = *transition.getOutput(j);
      const std::string& id = output.getQualitativeSpecies();
      if (!numbers.contains(id)) refuse(output, "the output '" + id + "' is not a species");
      if (output.getTransitionEffect() == OUTPUT_TRANSITION_EFFECT_PRODUCTION)
        refuse(output, "this is a Petri net, not a logical model");
      if (!ruled.insert(id).second)
        refuse(output, "'" + id + "' is the output of two transitions; join them");
      SbmlSpecies& target = species[numbers[id].number];
      if (std::string rule = rule_of(transition, numbers); !rule.empty()) target.rule = std::move(rule);
      target.line = transition.getLine();
    }
  }
}

using Math = std::unique_ptr<ASTNode>;

Math apply(ASTNodeType_t operation, std::vector<Math> operands) {
  if (operands.size() == 1) return std::move(operands[0]);
  Math node = std::make_unique<ASTNode>(operation);
  for (Math& operand : operands) node->addChild(operand.release());
  return node;
}

Math is_at(const std::string& id, bool value) {
  std::vector<Math> sides;
  sides.push_back(std::make_unique<ASTNode>(AST_NAME));
  sides.back()->setName(id.c_str());
  sides.push_back(std::make_unique<ASTNode>(AST_INTEGER));
  sides.back()->setValue(value ? 1 : 0);
  return apply(AST_RELATIONAL_EQ, std::move(sides));
}

void add_transition(Transition& transition, const SbmlTransition& rule,
                    const std::vector<SbmlSpecies>& species) {
  Output& output = *transition.createOutput();
  output.setQualitativeSpecies(species[rule.target].id);
  output.setTransitionEffect(OUTPUT_TRANSITION_EFFECT_ASSIGNMENT_LEVEL);
  const bool always = !rule.terms.empty() && rule.terms[0].empty();
  transition.createDefaultTerm()->setResultLevel(always);
  if (rule.terms.empty() || always) return;

  std::map<std::size_t, InputSign_t> signs;
  std::vector<Math> terms;
  for (const auto& term : rule.terms) {
    std::vector<Math> literals;
    for (const auto [regulator, value] : term) {
      const InputSign_t sign = value ? INPUT_SIGN_POSITIVE : INPUT_SIGN_NEGATIVE;
      if (signs.emplace(regulator, sign).first->second != sign) signs[regulator] = INPUT_SIGN_DUAL;
      literals.push_back(is_at(species[regulator].id, value));
    }
    terms.push_back(apply(AST_LOGICAL_AND, std::move(literals)));
  }
  for (const auto& [regulator, sign] : signs) {
    Input& input = *transition.createInput();
    input.setQualitativeSpecies(species[regulator].id);
    input.setTransitionEffect(INPUT_TRANSITION_EFFECT_NONE);
    input.setSign(sign);
  }
  FunctionTerm& term = *transition.createFunctionTerm();
  term.setResultLevel(1);
  term.setMath(apply(AST_LOGICAL_OR, std::move(terms)).get());
}

std::string document_text(const std::vector<SbmlSpecies>& species,
                          const std::vector<SbmlTransition>& transitions) {
  std::set<std::string> ids;
  for (const SbmlSpecies& one : species) ids.insert(one.id);
  const auto fresh = [&](std::string id) {
    while (!ids.insert(id).second) id += '_';
    return id;
  };
  QualPkgNamespaces namespaces(3, 1, 1);
  SBMLDocument document(&namespaces);
  document.setPackageRequired("qual", true);
  Model& model = *document.createModel(fresh("network"));
  Compartment& cell = *model.createCompartment();
  cell.setId(fresh("cell"));
  cell.setConstant(true);
  auto& qual = dynamic_cast<QualModelPlugin&>(*model.getPlugin("qual"));
  for (const SbmlSpecies& one : species) {
    QualitativeSpecies& made = *qual.createQualitativeSpecies();
    made.setId(one.id);
    made.setName(one.name);
    made.setCompartment(cell.getId());
    made.setConstant(false);
    made.setMaxLevel(1);
  }
  for (const SbmlTransition& rule : transitions) {
    Transition& transition = *qual.createTransition();
    transition.setId(fresh("tr_" + species[rule.target].id));
    add_transition(transition, rule, species);
  }
  // Levels have no units.
  document.setConsistencyChecks(LIBSBML_CAT_UNITS_CONSISTENCY, false);
  document.checkConsistency();
  refuse_errors(document, false);
  return SBMLWriter().writeSBMLToStdString(&document);
}

template <class Work>
bool without_throwing(SbmlFault& fault, Work work) {
  try {
    work();
    return true;
  } catch (const SbmlFault& caught) {
    fault = caught;
  } catch (const std::exception& error) {
    fault = {0, error.what()};
  }
  return false;
}

}  // namespace

bool boolfit_read_sbml(const std::string& xml, std::vector<SbmlSpecies>& species, SbmlFault& fault) {
  return without_throwing(fault, [&] { read_species(xml, species); });
}

bool boolfit_write_sbml(const std::vector<SbmlSpecies>& species,
                        const std::vector<SbmlTransition>& transitions, std::string& xml, SbmlFault& fault) {
  return without_throwing(fault, [&] { xml = document_text(species, transitions); });
}
