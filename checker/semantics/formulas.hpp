#pragma once

#include <string>

#include "checker/eval/program.hpp"
#include "checker/semantics/names.hpp"

/// Takes temporal formulas apart, through their definitions, LETs, instances and quantifiers.
namespace assay::checker {

/// Sets the program's initial predicate, next-state action and fairness.
void add_specification(Program& program, const Term& term, const std::string& name);

/// Adds each conjunct to the program's initial properties, invariants, action properties or
/// temporal properties.
void add_property(Program& program, const Term& term, const std::string& name);

}  // namespace assay::checker
