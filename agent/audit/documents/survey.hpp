#pragma once

#include <map>
#include <string>
#include <vector>

#include "agent/audit/run.hpp"

namespace assay::agent {

struct Promise {
  std::string text;
  std::vector<std::string> cites;
};

/// What later gates use of `survey.json`.
struct Survey {
  std::map<std::string, Promise> promises;
  std::vector<std::string> environment;  ///< The actions that a harness or a test may log itself.
  std::vector<std::string> commits;      ///< Those that its suspicions cite.
  std::string tests;                     ///< The command for the project's own tests, if any.
};

/// Throws `InputError` if the file has another shape or cites a line that does not exist.
Survey read_survey(const Run& run);

}  // namespace assay::agent
