#include "workspace/checkout.hpp"

#include <gmock/gmock.h>

#include "tests/workspace/refusal.hpp"

namespace assay::workspace {
namespace {

namespace fs = std::filesystem;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Key;

struct Checkouts : testing::Test {
  ScratchFolder scratch;
  fs::path source = scratch.path() / "the source";
  std::string url = "file://" + source.string();
  Checkout into{scratch.path() / "run/files", scratch.path() / "run/history"};

  Checkouts() { fs::create_directory(source); }

  std::string shell(const std::string& script) {
    const auto outcome = run_sandboxed(
        {.argv = {"sh", "-ec", script},
         .folder = source,
         .mounts = {{scratch.path(), scratch.path(), true}},
         .environment = {{"GIT_CONFIG_PARAMETERS", "'user.name=Test' 'user.email=test@invalid'"}},
         .limits = {}});
    EXPECT_TRUE(outcome.succeeded()) << outcome.output;
    return outcome.output;
  }

  void commit_twice() {
    shell(
        "git init -q; mkdir lib; echo 1 > lib/a; echo '*.o\nbuild/' > .gitignore; git add .;"
        "git commit -qm one; git tag v1; echo 2 > lib/a; git commit -qam two");
  }

  std::string take(const std::string& from, const std::string& revision = "") {
    remove_tree(scratch.path() / "run");
    return check_out(from, revision, into, {});
  }

  std::string refused(const std::string& from, const std::string& revision = "") {
    return refusal([&] { take(from, revision); });
  }

  [[nodiscard]] std::string log() const { return ask_history(into, {"log", "--format=%s"}).output; }
};

TEST_F(Checkouts, PlainFolderIsCopiedWithoutCachesOrTheRun) {
  shell("mkdir __pycache__ out; touch a __pycache__/b out/c");
  into = {source / "out/files", source / "out/history"};

  EXPECT_EQ(check_out(source, "", into, source / "out/"), "");
  EXPECT_THAT(hash_files(into.files), ElementsAre(Key("a")));
  EXPECT_THAT(log(), HasSubstr("no git history"));
}

TEST_F(Checkouts, RepositoryIsCopiedAsOnDiskWithoutIgnoredFilesAndIsNotChanged) {
  commit_twice();
  shell("echo 3 > lib/a; mkdir build; touch new lib/a.o build/b");
  const auto before = hash_files(source);

  EXPECT_EQ(take(source) + "\n", shell("git rev-parse HEAD"));
  EXPECT_THAT(hash_files(into.files), ElementsAre(Key(".gitignore"), Key("lib/a"), Key("new")));
  EXPECT_EQ(read_file(into.files / "lib/a"), "3\n");
  EXPECT_EQ(log(), "two\none\n");
  EXPECT_FALSE(ask_history(into, {"tag", "x"}).succeeded());
  EXPECT_EQ(hash_files(source), before);
}

TEST_F(Checkouts, FolderInsideARepositoryHasNoHistory) {
  commit_twice();
  shell("mkdir -p build/deep; touch lib/a.o build/deep/b");

  EXPECT_EQ(take(source / "lib"), "");
  EXPECT_THAT(hash_files(into.files), ElementsAre(Key("a")));
  EXPECT_FALSE(fs::exists(into.history));
  take(source / "build");
  EXPECT_THAT(hash_files(into.files), ElementsAre(Key("deep/b")));
}

TEST_F(Checkouts, RevisionLeavesNoLaterObject) {
  commit_twice();
  const auto later = shell("git rev-parse HEAD:lib/a").substr(0, 40);
  for (const auto& from : {source.string(), url}) {
    EXPECT_EQ(take(from, "v1") + "\n", shell("git rev-parse v1"));
    EXPECT_EQ(read_file(into.files / "lib/a"), "1\n");
    EXPECT_EQ(log(), "one\n");
    EXPECT_FALSE(ask_history(into, {"cat-file", "-e", later}).succeeded());
  }
}

TEST_F(Checkouts, UrlsWorktreesAndShallowClonesHaveTheirHistory) {
  commit_twice();
  shell("git worktree add -q ../tree v1; git clone -q --depth 1 \"file://$PWD\" ../shallow");

  take(url);
  EXPECT_EQ(log(), "two\none\n");
  take(scratch.path() / "tree");
  EXPECT_EQ(log(), "one\n");
  take(scratch.path() / "shallow");
  EXPECT_EQ(log(), "two\n");
}

TEST_F(Checkouts, RepositorysOwnCommandsDoNotRunOnTheHost) {
  commit_twice();
  write_file(source / ".git/hooks/post-checkout",
             "#!/bin/sh\ntouch " + (scratch.path() / "ran").string());
  shell(
      "chmod +x .git/hooks/post-checkout; echo '* filter=x' > .gitattributes;"
      "for key in core.fsmonitor core.pager filter.x.smudge uploadpack.packObjectsHook; do"
      "  git config $key \"'$PWD/.git/hooks/post-checkout'\"; done");

  take(source);
  take(source, "v1");
  take(url);
  EXPECT_FALSE(fs::exists(scratch.path() / "ran"));
}

TEST_F(Checkouts, BadSourcesAreRefusedWithTheCause) {
  EXPECT_THAT(refused(source / "gone"), HasSubstr("gone: No such file"));
  EXPECT_THAT(refused(""), HasSubstr("no source"));
  EXPECT_THAT(refused("--version"), HasSubstr("--version: No such file"));
  EXPECT_THAT(refused(url), HasSubstr("cannot clone"));
  EXPECT_THAT(refused(source), HasSubstr("is empty"));
  EXPECT_THAT(refused(source, "v1"), HasSubstr("not the top of a git repository"));
  shell("git init -q");
  EXPECT_THAT(refused(source), HasSubstr("is empty"));
  EXPECT_THAT(refused(url), HasSubstr("is empty"));
  commit_twice();
  EXPECT_THAT(refused(source / "lib/a"), HasSubstr("is a file"));
  EXPECT_THAT(refused(url, "v9"), HasSubstr("unknown revision 'v9'"));
  EXPECT_THAT(refused(source, "--all"), HasSubstr("unknown revision '--all'"));
}

TEST_F(Checkouts, PatchGivesExactBytesInsideAnotherRepository) {
  commit_twice();
  shell(
      "cd lib; printf 'a\\r\\nb\\r\\n' > crlf; echo x > run; chmod +x run; echo '* eol=crlf' > "
      ".gitattributes; cp -r . ../../twin");
  const auto root = source / "lib";
  const std::map<std::string, std::string> changed{
      {"a", "no newline \xe9"}, {"crlf", "a\r\nc\r\n"}, {"run", "y\n"}, {"new dir/é.o", "new\n"}};
  const auto patch = make_patch(root, changed);
  EXPECT_THAT(patch, HasSubstr("--- a/crlf\n+++ b/crlf\n"));
  apply_patch(root, patch);

  for (const auto& [name, text] : changed) EXPECT_EQ(read_file(root / name), text);
  shell("test -x lib/run");
  write_file(scratch.path() / "patch", patch);
  shell("cd ../twin; rm .gitattributes; git apply ../patch; diff -r -x '.git*' . \"$OLDPWD/lib\"");
  EXPECT_EQ(make_patch(root, changed), "");
  EXPECT_THAT(refusal([&] { apply_patch(root, patch); }), HasSubstr("does not fit"));
  EXPECT_THAT(refusal([&] { make_patch(root, {{"../x", ""}}); }), HasSubstr("leads outside"));
}

}  // namespace
}  // namespace assay::workspace
