#pragma once

#include <string>

#include "agent/audit/scenario_search.hpp"

/// The life of a finding, from suspected to confirmed, unconfirmed or dismissed.
namespace assay::agent {

/// The finding for a property that has been broken, made if there is none.
workspace::Finding& suspect(Run& run, const Survey& survey, const Property& property);

/// Enters a search, and a finding for each property that it broke.
void enter_search(Run& run, const Survey& survey, const ModelSheet& sheet, ScenarioOutcome outcome);

/// After a hunt: settles each finding that the model no longer shows, and reopens each that it
/// shows in spite of what was said.
void review_findings(Run& run);

/// Makes each finding whose files have changed since it was settled a suspected bug again.
void expire_findings(Run& run);

/// Throws `InputError`, naming `where`, if there is no finding of that id.
workspace::Finding& find_finding(Run& run, const Field& where);

[[nodiscard]] bool has_suspects(const workspace::RunRecord& record);

}  // namespace assay::agent
