#pragma once

#include "trace/probes/language.hpp"

namespace assay::probes {

/// Adds what `site` logs to `probe`. Throws `Refusal` for an observation that is not one
/// expression, or that reads `$value` before there is one.
void add_event(Probe& probe, const Site& site, const Language& language);

}  // namespace assay::probes
