#pragma once

#include <nlohmann/json_fwd.hpp>

#include "checker/search/search.hpp"

namespace assay::checker {

/// A value as traces spell it: sets and sequences are arrays, other functions objects, and model
/// values strings. A key that is not a string is written as TLA+.
nlohmann::ordered_json json_of(Value value);

/// A list of `{"action", "args", "state"}`, each with `"alias"` too if the config has one.
nlohmann::ordered_json json_of(const Model& model, const Counterexample& trace);

/// What `assay check --json` prints. Without a model, the result must have no trace.
nlohmann::ordered_json json_of(const Model* model, const SearchResult& result);

/// The counterexample as TLC's `-dumpTrace json` writes it.
nlohmann::ordered_json tlc_json(const Model& model, const Counterexample& trace);

/// The counterexample in the Informal Trace Format, which Apalache and Quint tools read.
nlohmann::ordered_json itf_json(const Model& model, const Counterexample& trace);

}  // namespace assay::checker
