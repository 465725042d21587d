#pragma once

#include <optional>
#include <string>
#include <vector>

namespace assay::agent {

struct ToolSpec {
  std::string name;
  std::string description;
  std::string input_schema;  ///< JSON Schema text.
};

/// What an agent is asked to do now. The prompt is all that a fresh agent needs.
struct Task {
  std::string id;  ///< Changes whenever the audit moves on to another task.
  std::string stage;
  std::string prompt;
  std::vector<ToolSpec> tools;
};

struct ToolResult {
  std::string text;
  bool is_error = false;
};

/// An audit as a driver sees it: one task at a time, moved on by tool calls.
class Desk {
 public:
  virtual ~Desk() = default;

  /// The current task, or nothing once the audit has ended.
  [[nodiscard]] virtual std::optional<Task> task() const = 0;

  /// Takes one call; `arguments` is JSON text. A malformed call is an error result.
  virtual ToolResult call(const std::string& tool, const std::string& arguments) = 0;
};

}  // namespace assay::agent
