#include <algorithm>
#include <map>
#include <set>
#include <sstream>
#include <stdexcept>

#include "cli/check.hpp"

namespace assay::cli {
namespace {

const std::map<std::string_view, std::string_view> kRenamed{
    {"-config", "--config"},     {"-workers", "--workers"}, {"-deadlock", "--no-deadlock"},
    {"-continue", "--continue"}, {"-depth", "--depth"},     {"-help", "--help"}};

/// Flags that tune TLC's own storage and output. They change no result, and are dropped.
const std::set<std::string_view> kIdle{
    "-cleanup",          "-difftrace", "-gzip",      "-modelcheck",
    "-noGenerateSpecTE", "-noTE",      "-nowarning", "-terse"};
const std::set<std::string_view> kIdleWithValue{"-checkpoint", "-fp",      "-fpbits",
                                                "-fpmem",      "-lncheck", "-metadir"};

class Translator {
 public:
  explicit Translator(const std::vector<std::string>& words) : words_(words) {}

  std::vector<std::string> run() {
    while (next_ < words_.size()) translate(words_[next_++]);
    return std::move(ours_);
  }

 private:
  [[nodiscard]] std::string peek() const { return next_ < words_.size() ? words_[next_] : ""; }

  std::string value_of(const std::string& flag) {
    if (next_ == words_.size()) throw std::invalid_argument(flag + " needs a value");
    return words_[next_++];
  }

  void translate(const std::string& word) {
    if (const auto renamed = kRenamed.find(word); renamed != kRenamed.end()) {
      ours_.emplace_back(renamed->second);
    } else if (word == "auto" && !ours_.empty() && ours_.back() == "--workers") {
      ours_.push_back(std::to_string(usable_cores()));
    } else if (word == "-seed") {
      seed(value_of(word));
    } else if (word == "-simulate") {
      simulate();
    } else if (word == "-coverage") {
      value_of(word);
      ours_.emplace_back("--coverage");
    } else if (word == "-dump") {
      dump();
    } else if (word == "-dumpTrace") {
      const std::string format = value_of(word);
      ours_.insert(ours_.end(), {"--dump-trace", format + ":" + value_of(word)});
    } else if (word.starts_with("-DTLA-Library=")) {
      ours_.insert(ours_.end(), {"--library", word.substr(word.find('=') + 1)});
    } else if (kIdleWithValue.contains(word)) {
      value_of(word);
    } else if (!kIdle.contains(word)) {
      ours_.push_back(word);
    }
  }

  /// TLC's seeds may be negative. Its generator is not ours, so any fixed mapping serves.
  void seed(const std::string& number) {
    ours_.insert(ours_.end(), {"--seed", number.substr(number.starts_with('-') ? 1 : 0)});
  }

  void simulate() {
    ours_.emplace_back("--simulate");
    if (peek().starts_with('-') || peek().find('=') == std::string::npos) return;
    std::istringstream settings(value_of("-simulate"));
    for (std::string setting; std::getline(settings, setting, ',');) {
      if (!setting.starts_with("num=")) {
        throw std::invalid_argument("-simulate takes only num=N, not " + setting);
      }
      ours_.insert(ours_.end(), {"--behaviours", setting.substr(4)});
    }
  }

  void dump() {
    const bool dot = peek() == "dot" || peek().starts_with("dot,");
    if (dot) ++next_;
    const std::string file = value_of("-dump");
    const std::string ending = dot ? ".dot" : ".dump";
    ours_.insert(ours_.end(), {dot ? "--dump-dot" : "--dump-states",
                               file.ends_with(ending) ? file : file + ending});
  }

  const std::vector<std::string>& words_;
  std::size_t next_ = 0;
  std::vector<std::string> ours_;
};

}  // namespace

std::vector<std::string> translate_tlc_flags(const std::vector<std::string>& words) {
  return Translator(words).run();
}

}  // namespace assay::cli
