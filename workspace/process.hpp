#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "workspace/descriptor.hpp"

namespace assay::workspace {

struct Pipe {
  Pipe();

  /// Waits for bytes and adds them to `text`. False, with `source` closed, once all writers are
  /// gone.
  bool read_into(std::string& text);

  Descriptor source;
  Descriptor sink;
};

using Environment = std::map<std::string, std::string>;

/// A program running outside the sandbox, with no terminal, no input and exactly the given
/// variables. It is killed when this object or its thread ends.
class Process {
 public:
  /// Finds `argv[0]` on our PATH. Its output and errors go to `output`, whose sink is closed here,
  /// and of our other descriptors it gets only those in `inherited`. Throws `std::system_error`.
  Process(const std::vector<std::string>& argv, const Environment& environment, Pipe& output,
          const std::vector<int>& inherited = {});
  ~Process();
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;

  /// Waits for its end. True if it exited with status 0.
  bool wait();

 private:
  struct Child;
  std::unique_ptr<Child> child_;
};

}  // namespace assay::workspace
