#pragma once

#include <cstddef>
#include <string_view>

/// Each target defines this. It may refuse `input` with the parser's own error, and in no other
/// way.
void fuzz(std::string_view input);

// NOLINTNEXTLINE(misc-definitions-in-headers, readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  fuzz({data, size});
  return 0;
}
