#include "agent/field.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "agent/text.hpp"
#include "workspace/files.hpp"

namespace assay::agent {

using nlohmann::json;
using workspace::InputError;

namespace {
constexpr int kMaxNesting = 64;
}  // namespace

Field::Field(std::shared_ptr<const json> value, std::string origin, std::string path)
    : value_(std::move(value)), origin_(std::move(origin)), path_(std::move(path)) {}

Field Field::parse(std::string_view text, const std::string& origin) {
  const auto limit_nesting = [&](int depth, json::parse_event_t /*event*/, json& /*value*/) {
    if (depth > kMaxNesting) {
      throw InputError(origin + ": nested more than " + std::to_string(kMaxNesting) + " deep");
    }
    return true;
  };
  try {
    return {std::make_shared<json>(json::parse(text, limit_nesting)), origin, ""};
  } catch (const json::exception& error) {
    const std::string cause = error.what();
    throw InputError(origin + " is not JSON:" + shortened(cause.substr(cause.find(']') + 1), 300));
  }
}

Field Field::child(const json& value, const std::string& step) const {
  return {std::shared_ptr<const json>(value_, &value), origin_, path_ + step};
}

void Field::reject(const std::string& why) const {
  const std::string place = path_.starts_with('.') ? path_.substr(1) : path_;
  throw InputError(origin_ + ": " + (place.empty() ? "" : place + ": ") + why);
}

void Field::expect(bool fits, const std::string& what) const {
  if (!fits) {
    reject("expected " + what + ", found " + shortened(dump(), 80));
  }
}

std::optional<Field> Field::find(const std::string& key) const {
  expect(value_->is_object(), "an object");
  const auto found = value_->find(key);
  if (found == value_->end() || found->is_null()) {
    return std::nullopt;
  }
  return child(*found, "." + key);
}

Field Field::operator[](const std::string& key) const {
  auto found = find(key);
  if (!found) {
    reject("\"" + key + "\" is missing");
  }
  return std::move(*found);
}

void Field::allow(const std::vector<std::string_view>& keys) const {
  for (const auto& [key, value] : members()) {
    if (std::find(keys.begin(), keys.end(), key) == keys.end()) {
      reject("unknown key " + json_string(key) +
             (keys.empty() ? "; it takes none" : "; the keys are " + joined(keys)));
    }
  }
}

bool Field::is_text() const { return value_->is_string(); }
bool Field::is_list() const { return value_->is_array(); }
bool Field::is_object() const { return value_->is_object(); }

std::string Field::text() const {
  expect(is_text(), "a string");
  return *value_;
}

std::string Field::words() const {
  expect(text().find_first_not_of(" \t\r\n") != std::string::npos, "some text");
  return text();
}

std::string Field::identifier() const {
  expect(is_identifier(text()), "a name of letters, digits and underscores");
  return text();
}

std::string Field::one_of(std::initializer_list<std::string_view> choices) const {
  expect(std::find(choices.begin(), choices.end(), text()) != choices.end(),
         "one of \"" + joined(choices, "\", \"") + "\"");
  return text();
}

std::int64_t Field::integer(std::int64_t least, std::int64_t most) const {
  expect(value_->is_number_integer() && *value_ >= least && *value_ <= most,
         "an integer from " + std::to_string(least) + " to " + std::to_string(most));
  return *value_;
}

bool Field::flag() const {
  expect(value_->is_boolean(), "true or false");
  return *value_;
}

std::vector<Field> Field::items() const {
  expect(is_list(), "a list");
  std::vector<Field> items;
  for (const json& item : *value_) {
    items.push_back(child(item, "[" + std::to_string(items.size()) + "]"));
  }
  return items;
}

std::vector<std::pair<std::string, Field>> Field::members() const {
  expect(is_object(), "an object");
  std::vector<std::pair<std::string, Field>> members;
  for (const auto& member : value_->items()) {
    members.emplace_back(member.key(), child(member.value(), "." + member.key()));
  }
  return members;
}

std::string Field::text_at(const std::string& key) const {
  const auto found = find(key);
  return found ? found->text() : "";
}

std::vector<Field> Field::items_at(const std::string& key) const {
  const auto found = find(key);
  return found ? found->items() : std::vector<Field>{};
}

std::vector<std::pair<std::string, Field>> Field::members_at(const std::string& key) const {
  const auto found = find(key);
  return found ? found->members() : std::vector<std::pair<std::string, Field>>{};
}

std::int64_t Field::integer_at(const std::string& key, std::int64_t least, std::int64_t most,
                               std::int64_t absent) const {
  const auto found = find(key);
  return found ? found->integer(least, most) : absent;
}

std::string Field::dump() const { return value_->dump(); }

bool is_identifier(std::string_view text) {
  const auto fits = [](unsigned char c) { return std::isalnum(c) != 0 || c == '_'; };
  return !text.empty() && std::all_of(text.begin(), text.end(), fits) &&
         text.find_first_not_of("0123456789_") != std::string_view::npos;
}

std::string json_string(const std::string& text) {
  return json(text).dump(-1, ' ', false, json::error_handler_t::replace);
}

}  // namespace assay::agent
