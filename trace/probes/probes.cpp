#include "trace/probes/probes.hpp"

#include <algorithm>
#include <array>
#include <fstream>
#include <sstream>
#include <tuple>

#include "trace/probes/anchors.hpp"
#include "trace/probes/language.hpp"
#include "trace/probes/observations.hpp"

namespace assay::probes {
namespace {

constexpr std::size_t max_file_size = 16 << 20;
constexpr std::size_t max_name_length = 400;

const Language& language_of(const std::string& file) {
  const std::string extension = std::filesystem::path(file).extension().string();
  if (extension == ".py") return python_language();
  for (const char* known : {".c", ".h", ".cc", ".cpp", ".cxx", ".c++", ".C", ".hh", ".hpp", ".hxx",
                            ".h++", ".ipp", ".tpp", ".tcc", ".inl", ".inc"}) {
    if (extension == known) return c_language();
  }
  throw SiteError(file + ": probes can be written only in C, C++ and Python files");
}

std::string read_source(const std::filesystem::path& root, const std::string& file) {
  std::error_code error;
  const auto path = std::filesystem::canonical(root / file, error);
  if (error || !std::filesystem::is_regular_file(path)) {
    throw SiteError(file + ": no such file; give its path from the root of the source");
  }
  if (std::filesystem::path(file).is_absolute() || file.starts_with("../") ||
      *path.lexically_relative(std::filesystem::canonical(root)).begin() == "..") {
    throw SiteError(file + ": not a path inside the source; give its path from the root");
  }
  if (std::filesystem::file_size(path) > max_file_size) {
    throw SiteError(file + ": larger than 16 MiB, the limit for a probed file");
  }
  const std::ifstream stream(path, std::ios::binary);
  if (!stream) throw SiteError(file + ": cannot be read");
  std::ostringstream text;
  text << stream.rdbuf();
  return text.str();
}

bool fits_one_line(const std::string& name) {
  return name.size() <= max_name_length &&
         std::none_of(name.begin(), name.end(), [](unsigned char byte) { return byte < ' '; });
}

bool is_action_name(const std::string& name) {
  return !name.empty() && fits_one_line(name) && name.find(' ') == std::string::npos;
}

/// Runs `work`, and gives a refusal its place.
template <class Work>
auto at_anchor(const Site& site, const Anchor& anchor, const Work& work) {
  try {
    return work();
  } catch (const Refusal& refusal) {
    const std::string verb = &anchor == &site.anchor ? "probe " : "pause before ";
    throw SiteError(site.file + ":" + std::to_string(anchor.line) + ": cannot " + verb +
                    excerpt(anchor.code) + " for " + site.action + ": " + refusal.what());
  }
}

/// `text` with the wraps, of which an earlier one goes outside a later one on the same tokens.
std::string apply(const Tokens& tokens, std::vector<Wrap> wraps, const std::string& preamble) {
  std::stable_sort(wraps.begin(), wraps.end(), [](const Wrap& one, const Wrap& other) {
    return std::tie(one.span.first, other.span.last) < std::tie(other.span.first, one.span.last);
  });
  std::map<std::size_t, std::string> closings;
  std::map<std::size_t, std::string> openings{{bom_length(tokens.text()), preamble}};
  for (const Wrap& wrap : wraps) {
    openings[tokens[wrap.span.first].offset] += wrap.before;
    closings[tokens[wrap.span.last].end()].insert(0, wrap.after);
  }
  for (const auto& [offset, opening] : openings) closings[offset] += opening;
  std::string text;
  std::size_t copied = 0;
  for (const auto& [offset, insertion] : closings) {
    text += tokens.text().substr(copied, offset - copied);
    text += insertion;
    copied = offset;
  }
  return text += tokens.text().substr(copied);
}

/// The pauses and probes of one file.
class Plan {
 public:
  Plan(const Language& language, const Tokens& tokens, Mode mode)
      : language_(language), tokens_(tokens), mode_(mode) {}

  void add_probe(const Site& site, Place place) {
    if (!is_action_name(site.action)) throw Refusal("that is not the name of an action");
    check_nesting(place);
    Stop& stop = stops_[place][site.moment == Site::Moment::Before ? 0 : 1];
    if (!stop.probe) stop.probe = Probe{site.moment, {}, false};
    if (mode_ != Mode::Pauses) add_event(*stop.probe, site, language_);
    stop.wrap = language_.write_probe(tokens_, place, *stop.probe);
    if (!site.pause) add_action(stop, site);
  }

  /// Joins the first pause point of the statement, so all probes must have been added.
  void add_pause(const Site& site, Place place) {
    Stops& stops = stops_[place];
    add_action(stops[stops[0].probe ? 0 : 1], site);
  }

  [[nodiscard]] std::string text() const {
    std::vector<Wrap> wraps;
    std::vector<Wrap> inner;
    for (const auto& [place, stops] : stops_) {
      auto& layer = place.kind == Site::Kind::Statement ? wraps : inner;
      for (const Stop& stop : stops) {
        if (stop.pause) layer.push_back(language_.write_pause(tokens_, place, *stop.pause));
        if (stop.probe) layer.push_back(stop.wrap);
      }
    }
    wraps.insert(wraps.end(), inner.begin(), inner.end());
    return apply(tokens_, wraps, language_.preamble());
  }

 private:
  struct Stop {
    std::optional<PausePoint> pause;
    std::optional<Probe> probe;
    Wrap wrap;
  };
  /// At one place: the sites that log before the code, then those that log across it.
  using Stops = std::array<Stop, 2>;

  void add_action(Stop& stop, const Site& site) const {
    if (!stop.pause) stop.pause = PausePoint{mode_ != Mode::Pauses, {}};
    if (mode_ != Mode::Probes) stop.pause->actions.push_back(site.action);
  }

  void check_nesting(Place place) const {
    for (const auto& entry : stops_) {
      const auto [one, other] = std::minmax(place.span, entry.first.span);
      if (one.first < other.first && other.first <= one.last && one.last < other.last) {
        throw Refusal("it overlaps another site, and neither contains the other");
      }
    }
  }

  const Language& language_;
  const Tokens& tokens_;
  Mode mode_;
  std::map<Place, Stops> stops_;
};

std::string instrument_file(const Language& language, const std::string& text,
                            const std::vector<Site>& sites, Mode mode, Match match) {
  const Tokens tokens = language.split(text);
  const AnchorFinder finder(language, tokens, sites, match);
  Plan plan(language, tokens, mode);
  for (const Site& site : sites) {
    at_anchor(site, site.anchor,
              [&] { plan.add_probe(site, finder.find(site.anchor, site.kind)); });
  }
  for (const Site& site : sites) {
    if (!site.pause) continue;
    at_anchor(site, *site.pause,
              [&] { plan.add_pause(site, finder.find(*site.pause, Site::Kind::Statement)); });
  }
  return plan.text();
}

}  // namespace

std::map<std::string, std::string> instrument(const std::filesystem::path& root,
                                              const std::vector<Site>& sites, Mode mode,
                                              Match match) {
  std::map<std::string, std::vector<Site>> by_file;
  for (const Site& site : sites) {
    by_file[std::filesystem::path(site.file).lexically_normal().string()].push_back(site);
  }
  std::map<std::string, std::string> texts;
  for (const auto& [file, its_sites] : by_file) {
    const std::string text = read_source(root, file);
    texts[file] = instrument_file(language_of(file), text, its_sites, mode, match);
  }
  return texts;
}

std::string schedule_text(const std::vector<Turn>& turns) {
  std::string text = "assay-schedule 1\n";
  for (const Turn& turn : turns) {
    if (!is_action_name(turn.action) || !fits_one_line(turn.thread)) {
      throw SiteError("a schedule cannot hold the action " + excerpt(turn.action) +
                      " of the thread " + excerpt(turn.thread) + ": use short, plain names");
    }
    text += turn.action + (turn.thread.empty() ? "" : " ") + turn.thread + "\n";
  }
  return text;
}

std::string as_comment(const std::string& file, std::string_view text) {
  const Language& language = language_of(file);
  std::string comment;
  for (std::size_t from = 0; from < text.size();) {
    const std::size_t to = std::min(text.find_first_of("\r\n", from), text.size());
    comment += language.comment(text.substr(from, to - from)) + "\n";
    from = to + (text.substr(to).starts_with("\r\n") ? 2 : 1);
  }
  return comment;
}

}  // namespace assay::probes
