#include "checker/search/profile.hpp"

#include <algorithm>

namespace assay::checker {

std::vector<Cost> Profile::ranked() const {
  std::vector<Cost> costs;
  for (const auto& entry : costs_) {
    if (entry.second.evaluations != 0) {
      costs.push_back(entry.second);
    }
  }
  std::stable_sort(costs.begin(), costs.end(), [](const Cost& a, const Cost& b) {
    return std::tie(a.seconds, a.evaluations) > std::tie(b.seconds, b.evaluations);
  });
  return costs;
}

}  // namespace assay::checker
