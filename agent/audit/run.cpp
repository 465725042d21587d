#include "agent/audit/run.hpp"

#include <algorithm>
#include <set>

namespace assay::agent {

using workspace::hash_listing;
using workspace::hash_text;
using workspace::Hashes;

Field Run::document(const std::string& name) const {
  const auto path = workspace::path_inside(folder.written(), name);
  if (!std::filesystem::is_regular_file(path)) {
    throw workspace::InputError("there is no /audit/" + name + " yet; make it with `write`");
  }
  return Field::parse(workspace::read_file(path), name);
}

Hashes Run::hashes(const std::vector<std::string>& prefixes) const {
  Hashes files = workspace::hash_files(folder.written());
  std::erase_if(files, [&](const auto& file) {
    return std::none_of(prefixes.begin(), prefixes.end(),
                        [&](const std::string& prefix) { return file.first.starts_with(prefix); });
  });
  return files;
}

std::string Run::source_hash() const {
  return hash_listing(workspace::hash_files(folder.source()));
}

Hashes Run::modelling_files() const {
  return hashes({"survey.json", "model.json", "model/", "probes.json", "harness/"});
}

std::string Run::probes_hash() const { return hash_listing(hashes({"probes.json", "harness/"})); }

std::string Run::hunt_hash() const {
  return hash_text(hash_listing(modelling_files()) + hash_listing(hashes({"scenarios.json"})));
}

std::string Run::finding_hash(const std::string& id) const {
  return hash_text(hunt_hash() + hash_listing(hashes({"bugs/" + id + "/"})));
}

Hashes Run::evidence_files() const {
  Hashes files;
  for (const std::string part : {"audit", "traces", "evidence"}) {
    for (const auto& [path, hash] : workspace::hash_files(folder.root / part)) {
      files[(std::filesystem::path(part) / path).string()] = hash;
    }
  }
  for (const auto& entry : std::filesystem::directory_iterator(folder.root)) {
    if (entry.path().extension() == ".patch") {
      files[entry.path().filename().string()] = hash_text(workspace::read_file(entry.path()));
    }
  }
  return files;
}

std::vector<std::string> changed_files(const Hashes& before, const Hashes& after) {
  Hashes differing;
  std::set_symmetric_difference(before.begin(), before.end(), after.begin(), after.end(),
                                std::inserter(differing, differing.end()));
  std::vector<std::string> paths;
  for (const auto& file : differing) {
    paths.push_back(file.first);
  }
  return paths;
}

}  // namespace assay::agent
