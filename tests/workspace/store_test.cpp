#include "workspace/store.hpp"

#include <gmock/gmock.h>

#include <csignal>

#include "tests/workspace/refusal.hpp"

namespace assay::workspace {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using Access = Store::Access;

struct Stores : testing::Test {
  ScratchFolder scratch;
  std::filesystem::path file = scratch.path() / "run/store.db";

  Stores() { Store(file, Access::Create).put("name", "first"); }

  [[nodiscard]] std::string opening(Access access) const {
    return refusal([&] { const Store store(file, access); });
  }

  void die_while_writing() const {
    Store store(file, Access::Write);
    const Store::Transaction transaction(store);
    store.put("name", std::string(std::size_t{8} << 20, 'x'));
    std::raise(SIGKILL);
  }
};

TEST_F(Stores, KeepDocumentsAndLogs) {
  const std::string odd("'); --\0\xff", 8);
  Store store(file, Access::Write);
  store.put("name", odd);
  store.append("calls", "b");
  store.append("other", "c");
  store.append("calls", "");

  Store reader(file, Access::Read);
  EXPECT_EQ(reader.get("name"), odd);
  EXPECT_EQ(reader.get("gone"), std::nullopt);
  EXPECT_THAT(reader.entries("calls"), ElementsAre("b", ""));
  EXPECT_THROW(reader.put("name", "x"), InputError);
}

TEST_F(Stores, KeepOnlyCommittedWrites) {
  Store store(file, Access::Write);
  Store::Transaction outer(store);
  store.append("log", "kept");
  {
    const Store::Transaction inner(store);
    store.append("log", "dropped");
  }
  EXPECT_THAT(Store(file, Access::Read).entries("log"), ElementsAre());
  outer.commit();
  EXPECT_THAT(Store(file, Access::Read).entries("log"), ElementsAre("kept"));
}

TEST_F(Stores, RefuseASecondWriter) {
  const Store first(file, Access::Write);
  EXPECT_THAT(opening(Access::Write), HasSubstr("another process"));
}

TEST_F(Stores, OutliveAKilledWriter) {
  EXPECT_EXIT(die_while_writing(), testing::KilledBySignal(SIGKILL), "");
  EXPECT_EQ(Store(file, Access::Read).get("name"), "first");
  EXPECT_EQ(Store(file, Access::Write).get("name"), "first");
}

TEST_F(Stores, RefuseExistingNewerDamagedAndMissingFiles) {
  EXPECT_THAT(opening(Access::Create), HasSubstr("already holds a run"));
  const auto bytes = read_file(file);
  constexpr std::size_t kVersionOffset = 63;
  write_file(file, std::string(bytes).replace(kVersionOffset, 1, "\x7f"));
  EXPECT_THAT(opening(Access::Read), HasSubstr("newer release"));
  for (const auto& damaged : {bytes.substr(0, bytes.size() / 2), std::string(999, 'x'), {}}) {
    write_file(file, damaged);
    EXPECT_THAT(opening(Access::Write), HasSubstr("damaged"));
  }
  std::filesystem::remove(file);
  EXPECT_THAT(opening(Access::Read), HasSubstr("no such file"));
}

}  // namespace
}  // namespace assay::workspace
