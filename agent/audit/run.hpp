#pragma once

#include <string>

#include "agent/field.hpp"
#include "workspace/files.hpp"
#include "workspace/record.hpp"

namespace assay::agent {

/// One audit: its folder, and its record as it stands in memory.
struct Run {
  workspace::RunFolder folder;
  workspace::RunRecord record;

  /// One of the agent's JSON files. Throws `InputError` if it is missing or is not JSON.
  [[nodiscard]] Field document(const std::string& name) const;

  /// The hashes of the agent's files whose paths start with one of `prefixes`.
  [[nodiscard]] workspace::Hashes hashes(const std::vector<std::string>& prefixes) const;

  /// One hash of the private copy of the source, as it is now.
  [[nodiscard]] std::string source_hash() const;

  /// The files that the converge gate judges.
  [[nodiscard]] workspace::Hashes modelling_files() const;

  /// One hash of the files that decide what a trace holds.
  [[nodiscard]] std::string probes_hash() const;

  /// One hash of the files that the hunt gate judges.
  [[nodiscard]] std::string hunt_hash() const;

  /// One hash of all the agent's files that a finding's status rests on.
  [[nodiscard]] std::string finding_hash(const std::string& id) const;

  /// The hashes of all that the run's results rest on or are handed over in, by path in the run.
  [[nodiscard]] workspace::Hashes evidence_files() const;
};

/// The paths that were added, removed or changed between two listings.
std::vector<std::string> changed_files(const workspace::Hashes& before,
                                       const workspace::Hashes& after);

}  // namespace assay::agent
