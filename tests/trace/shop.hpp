#pragma once

#include <string>

#include "trace/validate.hpp"

namespace assay::trace {

/// models/Shop.tla with two clerks and two items, under `trace`'s header and with more `config`.
inline checker::Model shop(const Trace& trace, const std::string& config = "") {
  const std::string whole =
      R"(SPECIFICATION Spec CONSTANTS Clerk = {a, b} Nobody = Nobody Items = {"tea", "jam"} )" +
      config;
  return load_model(ASSAY_TESTS_DIR "/trace/models/Shop.tla",
                    checker::parse_config(checker::make_source("Shop.cfg", whole)), trace);
}

}  // namespace assay::trace
