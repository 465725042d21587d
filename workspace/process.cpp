#include "workspace/process.hpp"

#include <fcntl.h>
#include <sys/prctl.h>

#include <algorithm>
#include <array>
#include <boost/process/args.hpp>
#include <boost/process/child.hpp>
#include <boost/process/env.hpp>
#include <boost/process/exe.hpp>
#include <boost/process/extend.hpp>
#include <boost/process/search_path.hpp>
#include <csignal>
#include <system_error>

namespace assay::workspace {
namespace {

namespace bp = boost::process;

/// Runs between fork and exec, so it may only make system calls.
bool isolate(int output, const std::vector<int>& inherited) {
  for (int signal = 1; signal < NSIG; ++signal) std::signal(signal, SIG_DFL);
  return ::setsid() >= 0 && ::prctl(PR_SET_PDEATHSIG, SIGKILL) == 0 &&
         ::dup2(output, STDOUT_FILENO) >= 0 && ::dup2(output, STDERR_FILENO) >= 0 &&
         ::dup2(::open("/dev/null", O_RDONLY), STDIN_FILENO) >= 0 &&
         ::close_range(STDERR_FILENO + 1, ~0U, CLOSE_RANGE_CLOEXEC) == 0 &&
         std::all_of(inherited.begin(), inherited.end(),
                     [](int kept) { return ::fcntl(kept, F_SETFD, 0) == 0; });
}

}  // namespace

Pipe::Pipe() {
  std::array<int, 2> ends{};
  if (::pipe2(ends.data(), O_CLOEXEC) != 0) {
    throw std::system_error(errno, std::generic_category(), "cannot make a pipe");
  }
  source = Descriptor(ends[0]);
  sink = Descriptor(ends[1]);
}

bool Pipe::read_into(std::string& text) {
  std::array<char, 65536> buffer;
  const auto count = TEMP_FAILURE_RETRY(::read(source.number(), buffer.data(), buffer.size()));
  if (count <= 0) {
    source.close();
    return false;
  }
  text.append(buffer.data(), count);
  return true;
}

struct Process::Child : bp::child {
  using bp::child::child;
};

Process::Process(const std::vector<std::string>& argv, const Environment& environment, Pipe& output,
                 const std::vector<int>& inherited) {
  const auto program = bp::search_path(argv.front());
  if (program.empty()) {
    throw std::system_error(ENOENT, std::generic_category(), argv.front() + " is not on the PATH");
  }
  bp::environment variables;
  for (const auto& [name, value] : environment) variables[name] = value;
  // Boost's own list of arguments drops the quotes around one, so exec is given ours.
  std::vector<char*> words;
  words.reserve(argv.size() + 1);
  for (const auto& word : argv) words.push_back(const_cast<char*>(word.c_str()));
  words.push_back(nullptr);
  child_ = std::make_unique<Child>(
      bp::exe = program, variables, bp::extend::on_exec_setup = [&](auto& executor) {
        executor.cmd_line = words.data();
        if (!isolate(output.sink.number(), inherited)) ::_exit(EXIT_FAILURE);
      });
  output.sink.close();
}

Process::~Process() = default;

bool Process::wait() {
  child_->wait();
  return child_->native_exit_code() == 0;
}

}  // namespace assay::workspace
