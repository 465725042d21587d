#pragma once

#include "checker/eval/program.hpp"

namespace assay::checker {

/// Applies the program's config to its spec, and compiles all that a search needs.
void configure(Program& program);

/// Throws the `ModelError` for a config that does not fit its spec.
[[noreturn]] void misconfigured(const Span& span, const std::string& cause);

}  // namespace assay::checker
