#pragma once

#include <condition_variable>
#include <cstdint>
#include <fstream>
#include <mutex>
#include <string>
#include <vector>

/// An append-only log with group commit. Safe to share between threads.
class Journal {
 public:
  /// Records are numbered from 1, in the order in which they are appended.
  using Ticket = std::uint64_t;

  /// Starts an empty journal in the file at `path`.
  explicit Journal(const std::string& path);

  /// Buffers one record, which must not hold a line break.
  Ticket append(std::string record);

  /// Returns once that record and all before it are in the file, one a line and in order.
  void commit(Ticket ticket);

 private:
  void write(const std::vector<std::string>& batch);

  std::mutex mutex_;
  std::condition_variable batch_written_;
  std::vector<std::string> buffer_;
  Ticket appended_ = 0;
  Ticket committed_ = 0;
  bool writing_ = false;  // The thread that set this owns `file_`.
  std::ofstream file_;
};
