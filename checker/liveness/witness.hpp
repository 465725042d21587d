#pragma once

#include "checker/liveness/cycles.hpp"
#include "checker/search/search.hpp"

namespace assay::checker::liveness {

/// The behaviour that follows `route`, as a violation of `property`.
///
/// It is taken anew from the model's own steps, and the property and the fairness are evaluated on
/// it directly. Throws `ModelError` if it is no fair behaviour that breaks the property.
Violation witness(const Model& model, const TemporalProperty& property, const Route& route,
                  const Terms& terms, Graph& graph);

}  // namespace assay::checker::liveness
