#include "agent/drivers/anthropic.hpp"

#include <algorithm>
#include <cstdlib>
#include <thread>

#include "agent/drivers/anthropic_messages.hpp"
#include "agent/prompt_files.hpp"
#include "workspace/progress.hpp"

namespace assay::agent {
namespace {

using anthropic::Conversation;
using anthropic::Fault;
using anthropic::Reply;

constexpr int kMostStalls = 4;
constexpr std::size_t kLongestCause = 1000;

std::string_view note(const std::string& name) {
  return prompt_files().at("driver-" + name + ".md");
}

std::string key_of(const Profile& profile) {
  const char* value = std::getenv(profile.key_variable.c_str());
  std::string key = value != nullptr ? value : "";
  key.erase(key.find_last_not_of(" \t\r\n") + 1);
  key.erase(0, key.find_first_not_of(" \t\r\n"));
  if (key.empty()) {
    throw DriverError("the agent '" + profile.name + "' needs an API key: set " +
                      profile.key_variable + ", or use --agent external");
  }
  if (std::any_of(key.begin(), key.end(), [](unsigned char c) { return c <= ' ' || c > '~'; })) {
    throw DriverError(profile.key_variable + " holds a character that no API key has");
  }
  return key;
}

/// The model, as far away as the network: counts calls, retries, and keeps the key out of messages.
class Service {
 public:
  Service(const Profile& profile, const Wait& wait)
      : profile_(profile), wait_(wait), key_(key_of(profile)) {}

  /// The next reply, or nothing if the conversation no longer fits the model's context.
  std::optional<Reply> ask(const Conversation& conversation) {
    if (calls_ == profile_.max_calls) {
      throw BudgetReached("reached max_calls = " + std::to_string(calls_) + " of the agent '" +
                          profile_.name + "'");
    }
    ++calls_;
    const auto request = conversation.request(profile_);
    for (int retries = 0;; ++retries) {
      const auto answer = post(request);
      auto result = anthropic::read_answer(answer);
      if (auto* reply = std::get_if<Reply>(&result)) {
        report(*reply);
        if (reply->stop_reason == "model_context_window_exceeded") return std::nullopt;
        return std::move(*reply);
      }
      const auto& fault = std::get<Fault>(result);
      if (fault.kind == Fault::Kind::ContextFull) return std::nullopt;
      if (fault.kind != Fault::Kind::Passing || retries == profile_.max_retries) give_up(fault);
      const auto delay = answer.retry_after().value_or(backoff(retries));
      workspace::progress(printable(fault.cause) + "; trying again in " +
                          std::to_string(std::chrono::ceil<std::chrono::seconds>(delay).count()) +
                          " s");
      wait_(delay);
    }
  }

 private:
  [[nodiscard]] HttpReply post(const std::string& request) const {
    const auto base = profile_.base_url.substr(0, profile_.base_url.find_last_not_of('/') + 1);
    const bool bearer = profile_.auth_header == Profile::AuthHeader::Bearer;
    return http_post(
        base + "/v1/messages",
        {(bearer ? "Authorization: Bearer " : "x-api-key: ") + key_,
         "anthropic-version: " + profile_.api_version, "Content-Type: application/json", "Expect:"},
        request);
  }

  void report(const Reply& reply) const {
    workspace::progress("model call " + std::to_string(calls_) + " of at most " +
                        std::to_string(profile_.max_calls) + ": " +
                        std::to_string(reply.input_tokens) + " tokens in, " +
                        std::to_string(reply.output_tokens) + " out");
  }

  /// A server's words on one short line, without the key, which some servers quote.
  [[nodiscard]] std::string printable(std::string text) const {
    const std::string mask = "[key]";
    for (auto at = text.find(key_); at != std::string::npos;
         at = text.find(key_, at + mask.size())) {
      text.replace(at, key_.size(), mask);
    }
    text.resize(std::min(text.size(), kLongestCause));
    std::replace_if(
        text.begin(), text.end(), [](unsigned char c) { return c < ' ' || c > '~'; }, '?');
    return text;
  }

  [[noreturn]] void give_up(const Fault& fault) const {
    std::string what = "the model's service refused the request";
    if (fault.kind == Fault::Kind::Key) {
      what = "the key in " + profile_.key_variable + " was refused";
    } else if (fault.kind == Fault::Kind::Account) {
      what = "the account is out of credit or at its spending limit";
    } else if (fault.kind == Fault::Kind::Passing) {
      what = "the model's service gave no reply after " + std::to_string(profile_.max_retries) +
             " retries";
    }
    throw DriverError(what + " (" + printable(fault.cause) + ")");
  }

  const Profile& profile_;
  const Wait& wait_;
  std::string key_;
  int calls_ = 0;
};

/// A reply that moves nothing on.
struct Stall {
  const char* note;  ///< Names what the model is told.
  const char* cause;
  bool keeps_reply = false;
};

std::optional<Stall> stall_in(const Reply& reply) {
  if (reply.stop_reason == "refusal") return Stall{"refused", "was a refusal"};
  if (reply.stop_reason == "max_tokens" || reply.stop_reason == "server_timeout") {
    return Stall{"cut-off", "was cut off; see max_tokens"};
  }
  if (reply.stop_reason == "schema_enforcement_failed" ||
      (reply.calls.empty() && !reply.has_text)) {
    return Stall{"empty", "was empty or unusable"};
  }
  if (reply.calls.empty()) return Stall{"unfinished", "called no tool", true};
  return std::nullopt;
}

/// Runs the calls of `reply` in order. False, with the rest not run, once the task is over.
bool run_calls(Desk& desk, const Task& task, const Reply& reply, Conversation& conversation) {
  std::vector<ToolResult> results;
  for (const auto& call : reply.calls) {
    results.push_back(desk.call(call.tool, call.arguments));
    if (const auto now = desk.task(); !now || now->id != task.id) return false;
  }
  conversation.add_reply(reply);
  conversation.add_results(reply.calls, results);
  return true;
}

/// Holds one conversation about `task`. False if it filled the context before the task was over.
bool converse(Desk& desk, const Task& task, Service& service, bool afresh) {
  Conversation conversation(task, note("system"));
  if (afresh) conversation.add_note(note("afresh"));
  bool worked = false;
  int stalls = 0;
  while (const auto reply = service.ask(conversation)) {
    const auto stall = stall_in(*reply);
    if (!stall) {
      if (!run_calls(desk, task, *reply, conversation)) return true;
      worked = true;
      stalls = 0;
      continue;
    }
    if (++stalls == kMostStalls) {
      throw DriverError("the model made no move in " + std::to_string(stalls) + " replies to the " +
                        task.stage + " task; the last " + stall->cause);
    }
    if (stall->keeps_reply) conversation.add_reply(*reply);
    conversation.add_note(note(stall->note));
  }
  if (!worked) throw DriverError("the " + task.stage + " task does not fit the model's context");
  workspace::progress("the model's context is full; starting the task afresh");
  return false;
}

}  // namespace

void require_key(const Profile& profile) { key_of(profile); }

void drive_anthropic(Desk& desk, const Profile& profile) {
  drive_anthropic(desk, profile,
                  [](std::chrono::milliseconds delay) { std::this_thread::sleep_for(delay); });
}

void drive_anthropic(Desk& desk, const Profile& profile, const Wait& wait) {
  Service service(profile, wait);
  bool afresh = false;
  while (const auto task = desk.task()) afresh = !converse(desk, *task, service, afresh);
}

}  // namespace assay::agent
