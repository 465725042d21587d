#include "journal.hpp"

#include <utility>

Journal::Journal(const std::string& path) : file_(path, std::ios::trunc) {}

Journal::Ticket Journal::append(std::string record) {
  const std::lock_guard<std::mutex> lock(mutex_);
  buffer_.push_back(std::move(record));
  appended_ += 1;
  return appended_;
}

void Journal::commit(Ticket ticket) {
  std::unique_lock<std::mutex> lock(mutex_);
  while (writing_ && committed_ < ticket) {
    batch_written_.wait(lock);
  }
  if (committed_ >= ticket) {
    return;
  }

  std::vector<std::string> batch;
  batch.swap(buffer_);
  writing_ = true;
  lock.unlock();

  write(batch);

  lock.lock();
  committed_ = appended_;
  writing_ = false;
  batch_written_.notify_all();
}

void Journal::write(const std::vector<std::string>& batch) {
  for (const std::string& record : batch) {
    file_ << record << '\n';
  }
  file_.flush();
}
