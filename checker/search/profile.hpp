#pragma once

#include <map>
#include <string>
#include <tuple>
#include <vector>

#include "checker/search/search.hpp"

namespace assay::checker {

/// Adds up costs by their place in the model.
class Profile {
 public:
  void add(const Cost& cost) {
    const Span& span = cost.span;
    const auto [entry, is_new] =
        costs_.try_emplace({cost.name, span.source, span.begin, span.end}, cost);
    if (!is_new) {
      entry->second.evaluations += cost.evaluations;
      entry->second.seconds += cost.seconds;
    }
  }

  /// Those that were evaluated, the slowest first, and then the most often evaluated.
  [[nodiscard]] std::vector<Cost> ranked() const;

 private:
  std::map<std::tuple<std::string, const Source*, std::uint32_t, std::uint32_t>, Cost> costs_;
};

}  // namespace assay::checker
