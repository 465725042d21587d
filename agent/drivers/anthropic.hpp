#pragma once

#include "agent/config.hpp"
#include "agent/desk.hpp"
#include "agent/drivers/errors.hpp"
#include "agent/drivers/http.hpp"

namespace assay::agent {

/// Throws `DriverError` unless the profile's variable holds something that could be a key.
void require_key(const Profile& profile);

/// Has a model work at `desk`, through the Anthropic Messages API, until no task is left. Each task
/// gets a conversation of its own. Throws `BudgetReached` and `DriverError`.
void drive_anthropic(Desk& desk, const Profile& profile);

/// The same, calling `wait` instead of sleeping before each retry.
void drive_anthropic(Desk& desk, const Profile& profile, const Wait& wait);

}  // namespace assay::agent
