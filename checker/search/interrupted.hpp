#pragma once

#include <exception>

#include "checker/search/search.hpp"

namespace assay::checker {

/// Thrown to end a search at a limit.
struct Interrupted : std::exception {
  explicit Interrupted(Cut cut) : cut(cut) {}

  Cut cut;
};

}  // namespace assay::checker
