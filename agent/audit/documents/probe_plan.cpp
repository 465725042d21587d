#include "agent/audit/documents/probe_plan.hpp"

#include <limits>

#include "agent/audit/documents/citation.hpp"

namespace assay::agent {

namespace {

using probes::Site;

probes::Anchor read_anchor(const Field& field, const std::string& key) {
  return {static_cast<int>(field["line"].integer(1, std::numeric_limits<int>::max())),
          field[key].words()};
}

std::map<std::string, std::string> read_observations(const Field& site, const std::string& key) {
  std::map<std::string, std::string> observations;
  for (const auto& [name, expression] : site.members_at(key)) {
    if (!expression.is_text()) {
      expression.reject("expected a string that holds an expression of the probed file's language");
    }
    observations[name] = expression.words();
  }
  return observations;
}

Site read_site(const Field& field, const Run& run) {
  field.allow({"file", "line", "statement", "expression", "moment", "action", "when", "args", "pre",
               "post", "pause"});
  Site site;
  site.file = source_file(field["file"], field["file"].text(), run.folder.source());
  const bool is_expression = field.find("expression").has_value();
  if (is_expression == field.find("statement").has_value()) {
    field.reject(R"(give either "statement" or "expression")");
  }
  site.kind = is_expression ? Site::Kind::Expression : Site::Kind::Statement;
  site.anchor = read_anchor(field, is_expression ? "expression" : "statement");
  if (const auto moment = field.find("moment")) {
    const bool before = moment->one_of({"before", "after"}) == "before";
    site.moment = before ? Site::Moment::Before : Site::Moment::Across;
  }
  site.action = field["action"].identifier();
  site.when = field.text_at("when");
  site.args = read_observations(field, "args");
  site.pre = read_observations(field, "pre");
  site.post = read_observations(field, "post");
  if (const auto pause = field.find("pause")) {
    pause->allow({"line", "statement"});
    site.pause = read_anchor(*pause, "statement");
  }
  return site;
}

}  // namespace

ProbePlan read_probe_plan(const Run& run) {
  const Field document = run.document("probes.json");
  document.allow({"sites", "build", "run"});
  ProbePlan plan{{}, document.text_at("build"), document["run"].words()};
  for (const Field& site : document["sites"].items()) {
    plan.sites.push_back(read_site(site, run));
  }
  if (plan.sites.empty()) {
    document["sites"].reject("name at least one site");
  }
  return plan;
}

}  // namespace assay::agent
