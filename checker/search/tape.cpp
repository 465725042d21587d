#include "checker/search/tape.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <filesystem>

#include "checker/search/interrupted.hpp"

namespace assay::checker {
namespace {

constexpr std::size_t kWord = sizeof(std::uint64_t);

void require(bool has_worked) {
  if (!has_worked) {
    throw Interrupted(Cut::Disk);
  }
}

off_t offset_of(std::uint64_t word) { return static_cast<off_t>(word * kWord); }

std::FILE* open_unnamed_file() {
  std::error_code error;
  std::string name = std::filesystem::temp_directory_path(error) / "assay-XXXXXX";
  const int descriptor = error ? -1 : mkostemp(name.data(), O_CLOEXEC);
  require(descriptor >= 0);
  unlink(name.c_str());
  return fdopen(descriptor, "w+");
}

}  // namespace

void Tape::read(std::uint64_t first, std::size_t count, void* out) const {
  auto* bytes = static_cast<char*>(out);
  while (count != 0) {
    std::size_t part = std::min(count, kChunkWords - first % kChunkWords);
    if (first < first_in_memory_) {
      require(pread(fileno(file_.get()), bytes, part * kWord, offset_of(first)) == offset_of(part));
    } else {
      const auto& chunk = chunks_[(first - first_in_memory_) / kChunkWords];
      std::memcpy(bytes, &chunk[first % kChunkWords], part * kWord);
    }
    first += part;
    count -= part;
    bytes += part * kWord;
  }
}

std::uint64_t Tape::at(std::uint64_t index) const {
  std::uint64_t word = 0;
  read(index, 1, &word);
  return word;
}

void Tape::drop_before(std::uint64_t first) {
  first -= first % kChunkWords;
  if (file_ && first > first_kept_) {
    fallocate(fileno(file_.get()), FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE,
              offset_of(first_kept_), offset_of(first - first_kept_));
  }
  first_kept_ = first;
  for (; first_in_memory_ < first; first_in_memory_ += kChunkWords) {
    chunks_.pop_front();
  }
}

void Tape::spill() {
  for (; chunks_.size() > 1; first_in_memory_ += kChunkWords) {
    if (!file_) {
      file_.reset(open_unnamed_file());
    }
    require(file_ && pwrite(fileno(file_.get()), chunks_.front().data(), kChunkWords * kWord,
                            offset_of(first_in_memory_)) == offset_of(kChunkWords));
    chunks_.pop_front();
  }
}

}  // namespace assay::checker
