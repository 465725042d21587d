#include <cstdlib>

#include "tests/fuzz/fuzz.hpp"
#include "trace/format.hpp"
#include "trace/order.hpp"

void fuzz(std::string_view input) {
  using namespace assay::trace;
  try {
    const Trace trace = parse_trace("fuzz.ndjson", input);
    for (const Event& event : trace.events) {
      describe(event);
      for (const Observation& seen : event.post) {
        split_path(seen.path);
        if (!(parse_pattern(to_string(seen.value)) == seen.value)) std::abort();
      }
    }
    EventOrder order(trace.events);
    EventOrder::CutId cut = 0;
    while (!order.cut(cut).ready.empty()) cut = order.after(cut, order.cut(cut).ready.back());
  } catch (const TraceError&) {
  }
}
