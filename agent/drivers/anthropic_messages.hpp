#pragma once

#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "agent/config.hpp"
#include "agent/desk.hpp"
#include "agent/drivers/http.hpp"

/// The wire format of the Messages API.
namespace assay::agent::anthropic {

struct ToolCall {
  std::string id;
  std::string tool;
  std::string arguments;  ///< As the model wrote them, perhaps malformed.
};

/// One whole turn of the model.
struct Reply {
  std::string stop_reason;
  std::string content;  ///< JSON text of the blocks, to be handed back as it is.
  bool has_text = false;
  std::vector<ToolCall> calls;
  long input_tokens = 0;  ///< Cached ones too.
  long output_tokens = 0;
};

/// Why a request brought no reply.
struct Fault {
  enum class Kind { Passing, ContextFull, Key, Account, Other };

  Kind kind = Kind::Other;
  std::string cause;  ///< Holds the server's words.
};

/// Reads the event stream, or the error, with which the server answered.
std::variant<Reply, Fault> read_answer(const HttpReply& answer);

/// The messages about one task. They only grow, since thinking is signed with all that precedes it.
class Conversation {
 public:
  Conversation(const Task& task, std::string_view system);

  void add_reply(const Reply& reply);
  void add_results(const std::vector<ToolCall>& calls, const std::vector<ToolResult>& results);
  void add_note(std::string_view text);

  /// The body of the request for the next reply.
  [[nodiscard]] std::string request(const Profile& profile) const;

 private:
  std::string system_;
  std::vector<ToolSpec> tools_;
  std::vector<std::string> messages_;  ///< JSON text.
};

}  // namespace assay::agent::anthropic
