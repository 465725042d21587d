#include "workspace/files.hpp"

#include <gmock/gmock.h>
#include <sys/stat.h>

#include "tests/workspace/refusal.hpp"
#include "workspace/progress.hpp"

namespace assay::workspace {
namespace {

namespace fs = std::filesystem;
using testing::ElementsAre;
using testing::EndsWith;
using testing::HasSubstr;
using testing::Key;

struct Files : testing::Test {
  ScratchFolder scratch;
  fs::path root = scratch.path() / "root";

  Files() { fs::create_directory(root); }
};

TEST_F(Files, WritingKeepsBytesAndPermissionsAndLeavesNoDraft) {
  write_file(root / "a/b", "");
  EXPECT_EQ(read_file(root / "a/b"), "");
  fs::permissions(root / "a/b", fs::perms::owner_all);
  const std::string bytes("x\r\n\0\xff", 5);
  write_file(root / "a/b", bytes);

  EXPECT_EQ(read_file(root / "a/b"), bytes);
  EXPECT_EQ(fs::status(root / "a/b").permissions(), fs::perms::owner_all);
  EXPECT_THAT(refusal([&] { write_file(root / "a", "x"); }), HasSubstr("Is a directory"));
  EXPECT_THAT(hash_files(root), ElementsAre(Key("a/b")));
}

TEST_F(Files, OnlyRegularFilesAreRead) {
  ::mkfifo((root / "pipe").c_str(), 0600);

  EXPECT_THAT(refusal([&] { read_file(root / "gone"); }), HasSubstr("gone: No such file"));
  EXPECT_THAT(refusal([&] { read_file(root); }), HasSubstr("is a folder"));
  EXPECT_THAT(refusal([&] { read_file(root / "pipe"); }), HasSubstr("not a regular file"));
}

TEST_F(Files, PathsStayInsideTheRoot) {
  fs::create_directory_symlink(scratch.path(), root / "out");
  fs::create_symlink("../gone", root / "dangling");
  fs::create_symlink("loop", root / "loop");
  fs::create_symlink("a/b", root / "near");
  fs::create_symlink(root / "a", root / "absolute");

  for (const char* path : {"", ".", "a/b", "a/../b", "near", "absolute/c"}) {
    EXPECT_EQ(path_inside(root, path), root / path);
  }
  for (const char* path : {"..", "a/../../x", "out/x", "dangling", "new/../out/x", "../root2"}) {
    EXPECT_THAT(refusal([&] { path_inside(root / "", path); }), HasSubstr("leads outside")) << path;
  }
  EXPECT_THAT(refusal([&] { path_inside(root, root / "a"); }), HasSubstr("relative path"));
  EXPECT_THAT(refusal([&] { path_inside(root, "loop"); }), HasSubstr("too many links"));
  EXPECT_THAT(refusal([&] { path_inside(root, {"..\0", 3}); }), HasSubstr("NUL"));
}

TEST_F(Files, CopyKeepsLinksAndPermissionsAndLeavesOutPipes) {
  write_file(root / "bin/run", "x");
  fs::permissions(root / "bin/run", fs::perms::owner_all);
  fs::create_symlink("gone", root / "link");
  ::mkfifo((root / "pipe").c_str(), 0600);
  const auto copy = scratch.path() / "copy";
  copy_tree(root, copy);

  EXPECT_EQ(hash_files(copy), hash_files(root));
  EXPECT_EQ(fs::read_symlink(copy / "link"), "gone");
  EXPECT_EQ(fs::status(copy / "bin/run").permissions(), fs::perms::owner_all);
  EXPECT_FALSE(fs::exists(copy / "pipe"));
}

TEST_F(Files, CopyReplacesALinkInsteadOfWritingThroughIt) {
  write_file(root / "a/file", "new");
  write_file(scratch.path() / "other/file", "old");
  fs::create_directory(scratch.path() / "copy");
  fs::create_directory_symlink("../other", scratch.path() / "copy/a");
  copy_tree(root, scratch.path() / "copy");

  EXPECT_EQ(read_file(scratch.path() / "copy/a/file"), "new");
  EXPECT_EQ(read_file(scratch.path() / "other/file"), "old");
}

TEST_F(Files, HashesTellNamesContentsAndLinksApart) {
  write_file(root / "file", "abc");
  fs::create_symlink("abc", root / "link");
  const auto hashes = hash_files(root);

  EXPECT_EQ(hashes.at("file"), "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad");
  EXPECT_NE(hashes.at("link"), hashes.at("file"));
  EXPECT_NE(hash_listing({{"ab", "c"}}), hash_listing({{"a", "bc"}}));
  EXPECT_TRUE(hash_files(root / "gone").empty());
}

TEST(ScratchFolder, IsRemovedEvenWithALockedFolderInIt) {
  fs::path path;
  {
    const ScratchFolder scratch;
    path = scratch.path();
    write_file(path / "locked/file", "x");
    fs::permissions(path / "locked", fs::perms::none);
  }
  EXPECT_FALSE(fs::exists(path));
}

TEST(Progress, ShowsControlCharacters) {
  testing::internal::CaptureStderr();
  progress("{} é \x1b[2J\n\xc2\x9b");
  EXPECT_THAT(testing::internal::GetCapturedStderr(), EndsWith("{} é \\x1b[2J\\x0a\\x9b\n"));
}

}  // namespace
}  // namespace assay::workspace
