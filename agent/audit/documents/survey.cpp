#include "agent/audit/documents/survey.hpp"

#include "agent/audit/documents/citation.hpp"

namespace assay::agent {

namespace {

Promise read_claim(const Field& claim, const Run& run) {
  return {claim["text"].words(), read_citations(claim["cites"], run.folder.source())};
}

std::string read_commit(const Field& field) {
  std::string commit = field.text();
  if (commit.size() < 7 || commit.find_first_not_of("0123456789abcdef") != std::string::npos) {
    field.reject("expected a commit's hash, of 7 or more hexadecimal digits");
  }
  return commit;
}

}  // namespace

Survey read_survey(const Run& run) {
  const Field document = run.document("survey.json");
  document.allow({"summary", "promises", "steps", "environment", "suspicions", "tests"});
  static_cast<void>(document["summary"].words());

  Survey survey;
  survey.tests = document.text_at("tests");
  for (const auto& [name, promise] : document["promises"].members()) {
    promise.allow({"text", "cites"});
    survey.promises[name] = read_claim(promise, run);
  }
  for (const Field& step : document["steps"].items()) {
    step.allow({"text", "cites"});
    read_claim(step, run);
  }
  for (const auto& [action, meaning] : document.members_at("environment")) {
    static_cast<void>(meaning.words());
    survey.environment.push_back(action);
  }
  for (const Field& suspicion : document["suspicions"].items()) {
    suspicion.allow({"text", "cites", "commits"});
    read_claim(suspicion, run);
    for (const Field& commit : suspicion.items_at("commits")) {
      survey.commits.push_back(read_commit(commit));
    }
  }
  if (survey.promises.empty() || document["steps"].items().empty() ||
      document["suspicions"].items().empty()) {
    document.reject("give at least one promise, one step and one suspicion");
  }
  return survey;
}

}  // namespace assay::agent
