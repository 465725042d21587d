#include "trace/format.hpp"

#include <gmock/gmock.h>

namespace assay::trace {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

TEST(TraceFormat, ReadsAFileSavedOnWindows) {
  const Trace trace =
      parse_trace("t",
                  "\xEF\xBB\xBF{\"assay\":1,\"silent\":{\"A\":2}}\r\n \r\n"
                  R"({"action":"B","thread":7,"start":1,"end":2,"post":{"x":{"$has":[1]}}})"
                  "\r\n{\"events\":1}");
  EXPECT_EQ(trace.header.silent.at("A"), 2);
  ASSERT_EQ(trace.events.size(), 1);
  EXPECT_EQ(trace.events[0].line, 3);
  EXPECT_EQ(trace.events[0].thread, "7");
  EXPECT_EQ(to_string(trace.events[0].post[0].value), R"({"$has": [1]})");
}

TEST(TraceFormat, ALoneCarriageReturnEndsALine) {
  EXPECT_EQ(parse_trace("t", "{\"action\":\"A\"}\r{\"action\":\"B\"}").events.at(1).line, 2);
}

TEST(TraceFormat, PathsAreEscapedAsInJsonPointer) {
  EXPECT_THAT(split_path("f/a~1b/~01/"), ElementsAre("f", "a/b", "~1", ""));
}

TEST(TraceFormat, ErrorsNameTheLineAndCause) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {R"({"action":"A")", "bad JSON"},
      {R"({"action":"A"} {"action":"A"})", "bad JSON"},
      {"[]", "each line must be an object"},
      {"{}", "this line has no action"},
      {R"({"action":"A","psot":{}})", "unknown key psot"},
      {R"({"action":"A","action":"B"})", "the key action is repeated"},
      {R"({"action":3})", "action must be a name"},
      {R"({"post":{"x":9223372036854775808}})", "9223372036854775808 is not a signed integer"},
      {R"({"post":{"x":-9223372036854775809}})", "-9223372036854775809 is not a signed integer"},
      {R"({"post":{"x":1.5}})", "1.5 is not"},
      {R"({"post":{"x":null}})", "null is not"},
      {R"({"post":{"x":{"$hsa":1}}})", "unknown pattern $hsa"},
      {R"({"pre":{"x":{"$added":1}}})", "$added and $removed belong in post"},
      {R"({"args":{"x":1},"post":{"x":1}})", "args needs an action"},
      {R"({"action":"A","start":1,"end":2})", "start needs a thread"},
      {R"({"action":"A","thread":"t","start":2,"end":1})", "end is before start"},
      {R"({"action":"A","thread":"t","start":2})"
       "\n"
       R"({"action":"A","thread":"t"})",
       "this line has no end"},
      {R"({"assay":1})", "a header must be the first line"},
      {R"({"events":2})", "the closing line counts 2 events, but the trace has 1"},
      {std::string(100'000, '['), "nesting is deeper than the limit of 200"},
      {std::string(kMaxLineBytes + 1, '1'), "this line is longer than the limit"}};
  for (const auto& refused : cases) {
    EXPECT_THAT([&] { parse_trace("t", "{\"action\":\"A\"}\n" + refused.first); },
                ThrowsMessage<TraceError>(HasSubstr("t:2: " + refused.second)));
  }
}

TEST(TraceFormat, RefusesAnEmptyTraceAndAnUnknownVersion) {
  EXPECT_THAT([] { parse_trace("t", "{\"assay\":1}\n"); },
              ThrowsMessage<TraceError>(HasSubstr("no events")));
  EXPECT_THAT([] { parse_trace("t", "{\"assay\":2}\n"); },
              ThrowsMessage<TraceError>(HasSubstr("format 2")));
}

}  // namespace
}  // namespace assay::trace
