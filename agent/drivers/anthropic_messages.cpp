#include "agent/drivers/anthropic_messages.hpp"

#include <map>
#include <nlohmann/json.hpp>

#include "agent/drivers/sse.hpp"

namespace assay::agent::anthropic {
namespace {

using Json = nlohmann::ordered_json;

constexpr int kDeepestJson = 128;

std::string text_of(const Json& json) {
  return json.dump(-1, ' ', false, Json::error_handler_t::replace);
}

/// The object in `text`, or null if it is malformed or nested too deeply to copy safely.
Json parse_object(const std::string& text) {
  bool too_deep = false;
  const auto watch_depth = [&](int depth, Json::parse_event_t, Json&) {
    too_deep = too_deep || depth > kDeepestJson;
    return !too_deep;
  };
  auto json = Json::parse(text, watch_depth, false);
  return json.is_object() && !too_deep ? json : Json();
}

std::string string_at(const Json& json, const std::string& pointer) {
  const Json::json_pointer place(pointer);
  return json.contains(place) && json.at(place).is_string() ? json.at(place).get<std::string>()
                                                            : "";
}

/// `status` is that of the HTTP reply, which is 200 for an error inside a stream.
Fault fault_of(const Json& body, long status) {
  const auto type = string_at(body, "/error/type");
  const auto message = string_at(body, "/error/message");
  const auto says = [&](const char* phrase) { return message.find(phrase) != std::string::npos; };
  Fault fault{.cause = "HTTP " + std::to_string(status)};
  if (!type.empty() || !message.empty()) fault.cause += ", " + type + ": " + message;

  if (status == 401 || type == "authentication_error") {
    fault.kind = Fault::Kind::Key;
  } else if (status == 402 || type == "billing_error" || says("credit balance") ||
             string_at(body, "/error/details/error_code").ends_with("spend_limit_reached")) {
    fault.kind = Fault::Kind::Account;
  } else if (status == 413 || type == "request_too_large" || says("prompt is too long")) {
    fault.kind = Fault::Kind::ContextFull;
  } else if (status == 408 || status == 409 || status == 429 || status >= 500 ||
             (status == 200 && type != "invalid_request_error" && type != "permission_error" &&
              type != "not_found_error")) {
    fault.kind = Fault::Kind::Passing;
  }
  return fault;
}

/// Puts a reply together from its events. Throws `Json::exception` at one that makes no sense.
class Assembly {
 public:
  void take(const std::string& type, const Json& event) {
    if (type == "message_start") {
      take_usage(event.at("message"));
    } else if (type == "content_block_start") {
      const auto index = event.at("index").get<std::size_t>();
      blocks_.insert(blocks_.end(), event.at("content_block"));
      positions_[std::to_string(index)] = blocks_.size() - 1;
    } else if (type == "content_block_delta") {
      take_delta(positions_.at(event.at("index").dump()).get<std::size_t>(), event.at("delta"));
    } else if (type == "message_delta") {
      stop_reason_ = string_at(event, "/delta/stop_reason");
      take_usage(event);
    }
  }

  Reply finish() {
    Reply reply;
    reply.stop_reason = stop_reason_;
    reply.input_tokens = usage_["input_tokens"] + usage_["cache_creation_input_tokens"] +
                         usage_["cache_read_input_tokens"];
    reply.output_tokens = usage_["output_tokens"];
    auto content = Json::array();
    for (std::size_t i = 0; i < blocks_.size(); ++i) {
      auto& block = blocks_[i];
      if (block.at("type") == "tool_use") reply.calls.push_back(finish_call(block, arguments_[i]));
      if (block.at("type") == "text") {
        // The service sends blank text blocks, but refuses to be sent them.
        if (string_at(block, "/text").find_first_not_of(" \t\r\n") == std::string::npos) continue;
        reply.has_text = true;
      }
      content.push_back(block);
    }
    reply.content = text_of(content);
    return reply;
  }

 private:
  static ToolCall finish_call(Json& block, std::string arguments) {
    if (arguments.empty()) arguments = text_of(block.value("input", Json::object()));
    const auto input = parse_object(arguments);
    block["input"] = input.is_null() ? Json::object() : input;
    return {block.at("id").get<std::string>(), block.at("name").get<std::string>(), arguments};
  }

  void take_delta(std::size_t position, const Json& delta) {
    const auto type = string_at(delta, "/type");
    if (type == "input_json_delta") {
      arguments_[position] += delta.at("partial_json").get<std::string>();
    }
    for (const std::string field : {"text", "thinking", "signature"}) {
      if (type != field + "_delta") continue;
      auto& text = blocks_[position][field];
      if (text.is_null()) text = "";
      text.get_ref<std::string&>() += delta.at(field).get<std::string>();
    }
  }

  /// The counts are running totals.
  void take_usage(const Json& owner) {
    const auto usage = owner.value("usage", Json());
    for (const auto& item : usage.items()) {
      if (item.value().is_number_unsigned()) usage_[item.key()] = item.value().get<unsigned>();
    }
  }

  Json blocks_ = Json::array();
  Json positions_ = Json::object();  ///< In `blocks_`, by the index that events give.
  std::map<std::size_t, std::string> arguments_;
  std::map<std::string, long> usage_;
  std::string stop_reason_;
};

std::variant<Reply, Fault> read_stream(const HttpReply& answer) {
  Assembly assembly;
  try {
    for (const auto& data : event_data(answer.body)) {
      const auto event = parse_object(data);
      const auto type = event.at("type").get<std::string>();
      if (type == "error") return fault_of(event, answer.status);
      if (type == "message_stop") return assembly.finish();
      assembly.take(type, event);
    }
  } catch (const Json::exception&) {
    return Fault{Fault::Kind::Passing, "the stream holds a malformed event"};
  }
  return Fault{Fault::Kind::Passing,
               answer.failure.empty() ? "the stream ended before the reply did" : answer.failure};
}

Json text_block(std::string_view text) { return {{"type", "text"}, {"text", text}}; }

Json cache_marker() { return {{"type", "ephemeral"}}; }

std::string message(const char* role, const Json& blocks) {
  return text_of({{"role", role}, {"content", blocks}});
}

}  // namespace

std::variant<Reply, Fault> read_answer(const HttpReply& answer) {
  if (answer.status == 0) return Fault{Fault::Kind::Passing, answer.failure};
  if (answer.status == 200) return read_stream(answer);
  auto fault = fault_of(parse_object(answer.body), answer.status);
  const auto advice = answer.headers.find("x-should-retry");
  if (advice != answer.headers.end() &&
      (fault.kind == Fault::Kind::Passing || fault.kind == Fault::Kind::Other)) {
    fault.kind = advice->second == "true" ? Fault::Kind::Passing : Fault::Kind::Other;
  }
  return fault;
}

Conversation::Conversation(const Task& task, std::string_view system)
    : system_(system), tools_(task.tools) {
  auto prompt = text_block(task.prompt);
  prompt["cache_control"] = cache_marker();
  messages_.push_back(message("user", Json::array({prompt})));
}

void Conversation::add_reply(const Reply& reply) {
  messages_.push_back(message("assistant", Json::parse(reply.content)));
}

void Conversation::add_results(const std::vector<ToolCall>& calls,
                               const std::vector<ToolResult>& results) {
  auto blocks = Json::array();
  for (std::size_t i = 0; i < calls.size(); ++i) {
    Json block{{"type", "tool_result"}, {"tool_use_id", calls[i].id}};
    if (!results.at(i).text.empty()) block["content"] = results[i].text;
    if (results[i].is_error) block["is_error"] = true;
    blocks.push_back(block);
  }
  messages_.push_back(message("user", blocks));
}

void Conversation::add_note(std::string_view text) {
  messages_.push_back(message("user", Json::array({text_block(text)})));
}

std::string Conversation::request(const Profile& profile) const {
  Json body{{"model", profile.model},
            {"max_tokens", profile.max_tokens},
            {"stream", true},
            {"cache_control", cache_marker()},
            {"system", system_}};
  if (!profile.effort.empty()) {
    body["thinking"]["type"] = "adaptive";
    body["output_config"]["effort"] = profile.effort;
  }
  for (const auto& tool : tools_) {
    body["tools"].push_back(Json{{"name", tool.name},
                                 {"description", tool.description},
                                 {"input_schema", Json::parse(tool.input_schema)}});
  }
  for (const auto& text : messages_) body["messages"].push_back(Json::parse(text));
  return text_of(body);
}

}  // namespace assay::agent::anthropic
