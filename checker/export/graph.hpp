#pragma once

#include <ostream>
#include <set>
#include <string>

#include "checker/evaluator.hpp"
#include "checker/search/search.hpp"

namespace assay::checker {

/// The most states in a DOT graph; later ones are left out, and the graph's label says so.
inline constexpr StateNumber kMaxDrawnStates = 10'000;

/// Writes what a search visits, as it goes. It checks no temporal property.
class GraphWriter : public SearchObserver {
 public:
  /// `States` is TLC's `-dump`. `Dot` has the steps as well, labelled with their actions.
  enum class Form : std::uint8_t { States, Dot };

  GraphWriter(const Model& model, std::ostream& out, Form form);

  void state(StateNumber number, StateView state, std::optional<StateNumber> parent) override;
  void edge(StateNumber from, StateNumber to, StateView state, StateView next) override;
  bool expanded(StateNumber number, StateView state, std::uint64_t queue) override;
  /// Ends the file, after the search.
  void finish();

 private:
  const Model& model_;
  std::ostream& out_;
  Form form_;
  Evaluator evaluator_;
  std::set<std::pair<StateNumber, std::string>> drawn_;  ///< From the state being expanded.
  bool cut_ = false;
};

}  // namespace assay::checker
