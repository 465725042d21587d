#pragma once

#include "checker/search/search.hpp"

namespace assay::checker {

/// Cuts each counterexample of `result` after the states that can be written out, and says so in
/// its message. Values share their parts, so a small state may stand for more text than memory
/// holds.
void cut_to_printable(SearchResult& result);

}  // namespace assay::checker
