#include "agent/audit/confirm/fix.hpp"

#include <algorithm>

#include "workspace/checkout.hpp"

namespace assay::agent {

namespace {

std::string original(const Run& run, const std::string& file) {
  return workspace::read_file(run.folder.source() / file);
}

int line_breaks(std::string_view text) {
  return static_cast<int>(std::count(text.begin(), text.end(), '\n'));
}

int moved_line(const Run& run, const std::vector<Edit>& fix, const std::string& file, int line) {
  int moved = line;
  for (const Edit& edit : fix) {
    if (edit.file != file) {
      continue;
    }
    const int start = 1 + line_breaks(original(run, file).substr(0, edit.offset));
    if (start + line_breaks(edit.old_text) <= line) {
      moved += line_breaks(edit.new_text) - line_breaks(edit.old_text);
    }
  }
  return moved;
}

}  // namespace

std::string patch_of(const Run& run, const std::vector<Edit>& fix) {
  std::map<std::string, std::string> texts;
  std::for_each(fix.rbegin(), fix.rend(), [&](const Edit& edit) {
    std::string& text = texts.try_emplace(edit.file, original(run, edit.file)).first->second;
    text.replace(edit.offset, edit.old_text.size(), edit.new_text);
  });
  return workspace::make_patch(run.folder.source(), texts);
}

std::vector<Edit> placebo_of(const Run& run, const std::vector<Edit>& fix) {
  // At the end of the file a comment cannot fall inside a string, a macro or another comment.
  std::vector<Edit> placebo;
  placebo.reserve(fix.size());
  for (const Edit& edit : fix) {
    placebo.push_back({edit.file, original(run, edit.file).size(), "",
                       "\n" + probes::as_comment(edit.file, edit.new_text)});
  }
  return placebo;
}

std::vector<probes::Site> moved_by(const Run& run, const std::vector<Edit>& fix,
                                   std::vector<probes::Site> sites) {
  for (probes::Site& site : sites) {
    site.anchor.line = moved_line(run, fix, site.file, site.anchor.line);
    if (site.pause) {
      site.pause->line = moved_line(run, fix, site.file, site.pause->line);
    }
  }
  return sites;
}

}  // namespace assay::agent
