#include "checker/syntax/config.hpp"

#include "tests/fuzz/fuzz.hpp"

void fuzz(std::string_view input) {
  using namespace assay::checker;
  try {
    const char* name = input.starts_with("----") ? "Fuzz.tla" : "Fuzz.cfg";
    static_cast<void>(parse_config(make_source(name, input)).symbols());
  } catch (const SourceError&) {
  }
}
