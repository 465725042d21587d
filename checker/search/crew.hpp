#pragma once

#include <atomic>
#include <exception>
#include <functional>
#include <memory>
#include <mutex>
#include <thread>
#include <vector>

#include "checker/search/worker.hpp"

namespace assay::checker {

/// The workers of a search. The first is the calling thread; the others start when there is first
/// work to share.
class Crew {
 public:
  using Task = std::function<void(Worker&, std::size_t)>;

  explicit Crew(const Plan& plan);
  Crew(const Crew&) = delete;
  Crew& operator=(const Crew&) = delete;
  ~Crew();

  /// Runs `task` for each number below `count`, and waits. Rethrows what a task threw.
  void run(std::size_t count, const Task& task);

  [[nodiscard]] Worker& first() { return *workers_.front(); }
  /// One that has not started is null.
  [[nodiscard]] std::span<const std::unique_ptr<Worker>> workers() const { return workers_; }
  [[nodiscard]] std::size_t bytes() const;

 private:
  void serve(std::size_t worker);
  void work(std::size_t worker);

  const Plan& plan_;
  std::vector<std::unique_ptr<Worker>> workers_;
  const Task* task_ = nullptr;  ///< Null tells the threads to end.
  std::size_t count_ = 0;
  std::atomic<std::size_t> next_ = 0;
  std::atomic<std::uint32_t> round_ = 0, busy_ = 0;
  std::mutex failure_mutex_;
  std::exception_ptr failure_;
  std::vector<std::jthread> threads_;
};

}  // namespace assay::checker
