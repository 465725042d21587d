#include <algorithm>

#include "agent/audit/documents/reproduction.hpp"
#include "agent/text.hpp"
#include "agent/tools/catalogue.hpp"
#include "agent/tools/tools.hpp"

namespace assay::agent::tools {

namespace fs = std::filesystem;

namespace {

/// The file that `path` names, if the current stage may change it.
fs::path writable_file(const Run& run, const Field& path) {
  const std::string name =
      (fs::path("/audit") / path.words()).lexically_normal().lexically_relative("/audit").string();
  const std::vector<std::string> allowed = writable_in(run.record.stage);
  const auto covers = [&](const std::string& place) {
    return place.ends_with('/') ? name.starts_with(place) : name == place;
  };
  if (name.ends_with('/') || name.find('\0') != std::string::npos ||
      std::none_of(allowed.begin(), allowed.end(), covers)) {
    const bool can_reopen =
        run.record.stage == workspace::Stage::Hunt || run.record.stage == workspace::Stage::Confirm;
    path.reject("the " + name_of(run.record.stage) +
                " stage may change only these in /audit: " + joined(allowed) +
                (can_reopen ? ". To change the model, probes or harness, call `reopen`" : ""));
  }
  return workspace::path_inside(run.folder.written(), name);
}

fs::path existing_file(const Run& run, const Field& path) {
  fs::path file = writable_file(run, path);
  if (!fs::is_regular_file(file)) {
    path.reject("there is no such file");
  }
  return file;
}

}  // namespace

std::string write(const Run& run, const Field& arguments) {
  const std::string text = arguments["text"].text();
  workspace::write_file(writable_file(run, arguments["path"]), text);
  return "Wrote " + std::to_string(lines_of(text).size()) + " lines.\n";
}

std::string edit(const Run& run, const Field& arguments) {
  const fs::path file = existing_file(run, arguments["path"]);
  std::string text = workspace::read_file(file);
  const std::string old_text = arguments["old"].text();
  text.replace(find_once(arguments["old"], text, old_text), old_text.size(),
               arguments["new"].text());
  workspace::write_file(file, text);
  return "Edited.\n";
}

std::string remove(const Run& run, const Field& arguments) {
  fs::remove(existing_file(run, arguments["path"]));
  return "Removed.\n";
}

}  // namespace assay::agent::tools
