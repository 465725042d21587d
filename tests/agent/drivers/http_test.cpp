#include "agent/drivers/http.hpp"

#include <gmock/gmock.h>

#include "agent/drivers/sse.hpp"

namespace assay::agent {
namespace {

using namespace std::chrono_literals;

auto wait_asked(const std::map<std::string, std::string>& headers) {
  HttpReply reply;
  reply.headers = headers;
  return reply.retry_after();
}

TEST(Http, ReadsEachWayOfAskingForAWait) {
  EXPECT_EQ(wait_asked({{"retry-after", "1.5"}}), 1500ms);
  EXPECT_EQ(wait_asked({{"retry-after", "9"}, {"retry-after-ms", "20"}}), 20ms);
  EXPECT_EQ(wait_asked({{"retry-after", "Fri, 01 Jan 2100 00:00:00 GMT"}}), 1h);
  EXPECT_EQ(wait_asked({{"retry-after", "1e99"}}), 1h);
  for (const char* useless : {"", "soon", "-1", "nan", "Sat, 01 Jan 2000 00:00:00 GMT"}) {
    EXPECT_EQ(wait_asked({{"retry-after", useless}}), std::nullopt) << useless;
  }
}

TEST(Http, BackoffStopsGrowingAtAMinute) {
  EXPECT_THAT(backoff(1000), testing::AllOf(testing::Ge(45s), testing::Le(60s)));
}

TEST(ServerSentEvents, AreReadWithAnyLineEndAndWithoutTheCutOffOne) {
  EXPECT_THAT(event_data("\xef\xbb\xbf"
                         "data: a\n\n: comment\r\nevent: x\r\ndata:b\r\ndata: c\r\n\r\n\n"
                         "data: d\r\rdata: cut\n"),
              testing::ElementsAre("a", "b\nc", "d"));
}

}  // namespace
}  // namespace assay::agent
