#pragma once

#include <cstdint>
#include <map>
#include <tuple>
#include <vector>

#include "checker/evaluator.hpp"

namespace assay::checker::liveness {

using TermId = std::uint32_t;
using AtomId = std::uint32_t;

/// A state or action predicate of a temporal formula.
struct Atom {
  const Predicate* predicate = nullptr;
  bool is_action = false;
  bool changes_state = false;  ///< It is the `<<A>>_v` of a WF or SF, so false on stuttering.
  bool in_property = false;    ///< Otherwise it is in the SPECIFICATION.
};

/// A temporal formula in negation normal form.
struct Term {
  enum class Kind : std::uint8_t { Holds, Fails, And, Or, Always, Eventually };

  Kind kind = Kind::And;
  AtomId atom = 0;               ///< Of `Holds` and `Fails`.
  std::vector<TermId> operands;  ///< Ascending.
  Level level = Level::Constant;
  /// No finite prefix of a behaviour affects it, as with `[]<>P` and `<>[]P`.
  bool is_limit = false;

  [[nodiscard]] bool is_temporal() const { return level == Level::Temporal; }
};

/// Makes simplified terms, one number for each. Making a term invalidates references to others.
class Terms {
 public:
  static constexpr TermId kTrue = 0, kFalse = 1;

  Terms();

  /// The term for `formula`, which must outlive this. Constant predicates are evaluated, so it may
  /// throw `ModelError`.
  TermId of_property(const Formula& formula, Evaluator& evaluator);
  TermId of_specification(const Formula& formula, Evaluator& evaluator);

  TermId all(const std::vector<TermId>& operands) { return junction(Term::Kind::And, operands); }
  TermId any(const std::vector<TermId>& operands) { return junction(Term::Kind::Or, operands); }
  TermId always(TermId operand) { return modality(Term::Kind::Always, operand); }
  TermId eventually(TermId operand) { return modality(Term::Kind::Eventually, operand); }
  TermId negation(TermId id);

  const Term& operator[](TermId id) const { return terms_[id]; }
  /// The operands of a term of `kind`; any other term is its own only part.
  [[nodiscard]] std::vector<TermId> parts(TermId id, Term::Kind kind) const;
  [[nodiscard]] const std::vector<Atom>& atoms() const { return atoms_; }
  /// The atom for a predicate that is not constant.
  [[nodiscard]] AtomId atom_of(const Predicate& predicate) const;

 private:
  TermId translate(const Formula& formula, Evaluator& evaluator);
  TermId fairness(const Formula& formula, Evaluator& evaluator);
  TermId leaf(const Predicate& predicate, Evaluator& evaluator);
  TermId junction(Term::Kind kind, const std::vector<TermId>& operands);
  TermId modality(Term::Kind kind, TermId operand);
  TermId make(Term::Kind kind, AtomId atom, std::vector<TermId> operands);

  std::vector<Term> terms_;
  std::map<std::tuple<Term::Kind, AtomId, std::vector<TermId>>, TermId> numbers_;
  std::map<TermId, TermId> negations_;
  std::vector<Atom> atoms_;
  std::map<const Definition*, AtomId> atom_numbers_;
};

}  // namespace assay::checker::liveness
