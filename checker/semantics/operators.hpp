#pragma once

#include "checker/eval/program.hpp"

namespace assay::checker {

Operator describe_operator(const Definition& definition);

/// Fills `program.actions`, and gives each of their definitions its index there.
void find_actions(Program& program);

}  // namespace assay::checker
