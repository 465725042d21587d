#pragma once

#include <string>
#include <vector>

#include "trace/binding.hpp"

namespace assay::trace {

/// Why `event` can be taken from none of `states`: the nearest misses, as indented lines.
std::string diagnose(const checker::Model& model, const BoundEvent& event,
                     const std::vector<checker::StateView>& states);

/// `file:line  text` for the start of `span`.
std::string cite(const checker::Span& span);

}  // namespace assay::trace
