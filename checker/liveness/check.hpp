#pragma once

#include "checker/model.hpp"
#include "checker/search/search.hpp"

namespace assay::checker {

/// `search`, and the model's temporal properties too.
///
/// A temporal violation comes with a lasso that has been checked against the property and the
/// fairness. SYMMETRY is not applied to a model with a temporal property. A search that is cut
/// short may find a violation, but passes nothing; a simulation leaves these properties unchecked.
SearchResult check(const Model& model, const SearchOptions& options = {});

}  // namespace assay::checker
