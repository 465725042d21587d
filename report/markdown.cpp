#include <boost/algorithm/string/join.hpp>
#include <boost/algorithm/string/trim.hpp>
#include <kainjow/mustache.hpp>

#include "report/report.hpp"
#include "workspace/files.hpp"

namespace assay::report {

using boost::algorithm::join;
using kainjow::mustache::data;
using workspace::Finding;
using workspace::RunFolder;
using workspace::RunRecord;

namespace {

/// `text` on one line, on which Markdown finds no markup, link, HTML or block of any kind.
std::string plain(const std::string& text) {
  const auto is_word = [&](std::size_t at) {
    return at < text.size() && std::isalnum(static_cast<unsigned char>(text[at])) != 0;
  };
  const std::size_t lead = text.find_first_not_of("0123456789 \t\r\n");
  std::string result;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const char c = text[at];
    if (static_cast<unsigned char>(c) <= ' ') {
      result += result.empty() || result.back() == ' ' ? "" : " ";
      continue;
    }
    const bool starts_block = at == lead && std::string_view("-+=.)").find(c) != std::string::npos;
    const bool starts_link = c == ':' && text.compare(at, 3, "://") == 0;
    const bool inside_word = c == '_' && is_word(at - 1) && is_word(at + 1);
    if (starts_block || starts_link ||
        (!inside_word && std::string_view("\\`*_[]<>&#|~$@").find(c) != std::string::npos)) {
      result += '\\';
    }
    result += c;
  }
  return result;
}

/// `text` in a fence that it cannot close.
std::string fenced(const std::string& text, const std::string& language = "") {
  std::string fence = "```";
  while (text.find(fence) != std::string::npos) {
    fence += '`';
  }
  return fence + language + "\n" + boost::trim_right_copy(text) + "\n" + fence;
}

/// Empty text turns a template's section off.
data text_or_off(const std::string& text) { return text.empty() ? data(false) : data(text); }

template <typename Value>
std::string assignments(const std::map<std::string, Value>& values) {
  std::ostringstream text;
  for (const auto& [name, value] : values) {
    text << (text.tellp() == 0 ? "" : "; ") << name << " = " << value;
  }
  return text.str();
}

void add_evidence(data& values, const RunFolder& folder, const Finding& finding) {
  const std::filesystem::path evidence = folder.evidence(finding.id);
  const workspace::TestCommands& commands = finding.commands;
  values["patch"] = fenced(workspace::read_file(folder.patch(finding.id)), "diff");
  values["failure"] = fenced(workspace::read_file(evidence / "failure.txt"));
  values["paused"] = exists(evidence / "schedule.txt");
  values["commands"] = fenced(boost::trim_left_copy(commands.build + "\n# fails\n" + commands.test +
                                                    "\n# the control passes\n" + commands.control),
                              "sh");
}

data finding_values(const RunFolder& folder, const Finding& finding) {
  data values;
  values["id"] = finding.id;
  values["title"] = title_of(finding);
  values["property"] = finding.property;
  values["meaning"] = finding.meaning;
  values["promise"] = finding.promise;
  values["reason"] = text_or_off(finding.reason);
  values["severity"] = text_or_off(finding.story.severity);
  values["story"] = text_or_off(finding.story.story);
  values["harm"] = finding.story.harm;
  values["places"] = join(finding.story.cites.empty() ? finding.files : finding.story.cites, ", ");
  values["counterexample"] = false;
  for (auto found = finding.counterexamples.rbegin(); found != finding.counterexamples.rend();
       ++found) {
    if (finding.scenario.empty() || found->scenario == finding.scenario) {
      values["counterexample"] = fenced(to_text(*found));
    }
  }
  data rules(data::type::list);
  data missing(data::type::list);
  for (const workspace::Rule& rule : finding.rules) {
    data entry("number", std::to_string(rule.number));
    entry["evidence"] = rule.evidence;
    rules << entry;
    if (!rule.held) {
      missing << entry;
    }
  }
  values["rules"] = std::move(rules);
  values["missing"] = std::move(missing);
  if (finding.status == Finding::Status::Confirmed) {
    add_evidence(values, folder, finding);
  }
  return values;
}

void add_findings(data& values, const RunFolder& folder, const RunRecord& record) {
  for (const std::string status : {"confirmed", "unconfirmed", "dismissed"}) {
    data findings(data::type::list);
    for (const Finding& finding : record.findings) {
      if (public_name_of(finding.status) == status) {
        findings << finding_values(folder, finding);
      }
    }
    values[status + "_count"] = std::to_string(findings.list_value().size());
    values["has_" + status] = findings.is_non_empty_list();
    values[status] = std::move(findings);
  }
}

data search_values(const workspace::SearchRecord& search) {
  data values;
  values["scenario"] = search.scenario;
  values["constants"] = assignments(search.constants);
  values["budgets"] = assignments(search.budgets);
  values["properties"] = join(search.properties, ", ");
  values["violated"] = join(search.violated, ", ");
  std::vector<std::string> unfired = search.unfired;
  std::erase_if(unfired, [&](const std::string& action) {
    return search.budgets.contains(action) && search.budgets.at(action) == 0;
  });
  values["unfired"] = join(unfired, ", ");
  std::string extent = name_of(search.extent) + ": " + std::to_string(search.states) +
                       " states to depth " + std::to_string(search.depth);
  if (search.pruned > 0) {
    extent += ", " + std::to_string(search.pruned) + " steps over budget";
  }
  if (search.sampled > 0) {
    extent += ", then " + std::to_string(search.sampled) + " random behaviours";
  }
  values["search"] = extent;
  return values;
}

void add_coverage(data& values, const RunRecord& record) {
  const workspace::Conformance& conformance = record.conformance;
  values["traces"] = text_or_off(conformance.traces == 0 ? "" : std::to_string(conformance.traces));
  values["events"] = std::to_string(conformance.events);
  values["never_compared"] = text_or_off(join(conformance.never_compared, ", "));
  data hits(data::type::list);
  for (const auto& [action, count] : conformance.hits) {
    const auto silent = conformance.silent.find(action);
    data entry("action", action);
    entry["count"] =
        std::to_string(count) +
        (silent == conformance.silent.end()
             ? ""
             : ", and up to " + std::to_string(silent->second) + " unlogged before each");
    hits << entry;
  }
  data ghosts(data::type::list);
  for (const auto& [variable, why] : conformance.ghosts) {
    data entry("variable", variable);
    entry["why"] = why;
    ghosts << entry;
  }
  data searches(data::type::list);
  for (const workspace::SearchRecord& search : record.searches) {
    searches << search_values(search);
  }
  values["hits"] = std::move(hits);
  values["ghosts"] = std::move(ghosts);
  values["searches"] = std::move(searches);
}

void add_ledger(data& values, const RunRecord& record) {
  data ledger(data::type::list);
  for (const workspace::Revision& revision : record.ledger) {
    data entry("number", std::to_string(ledger.list_value().size() + 1));
    entry["kind"] = revision.kind;
    entry["subject"] = text_or_off(revision.property + join(revision.files, ", "));
    entry["why"] = revision.reason;
    ledger << entry;
  }
  values["has_ledger"] = ledger.is_non_empty_list();
  values["ledger"] = std::move(ledger);
}

}  // namespace

std::string markdown(const RunFolder& folder, const RunRecord& record) {
  data values;
  values["name"] = record.name;
  values["status"] = name_of(record.status);
  values["focus"] = text_or_off(join(record.focus, ", "));
  values["commit"] = text_or_off(record.commit);
  values["summary"] = text_or_off(record.summary);
  values["unfinished"] = unfinished(record).empty() ? data(false) : fenced(unfinished(record));
  add_findings(values, folder, record);
  add_coverage(values, record);
  add_ledger(values, record);
  kainjow::mustache::mustache page{std::string(template_files().at("report.md"))};
  page.set_custom_escape(plain);
  return page.render(values);
}

}  // namespace assay::report
