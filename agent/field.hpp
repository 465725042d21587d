#pragma once

#include <cstdint>
#include <initializer_list>
#include <memory>
#include <nlohmann/json_fwd.hpp>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace assay::agent {

/// A piece of JSON from outside, with the place where it stands.
///
/// Every accessor throws `workspace::InputError`, naming that place, if the JSON has another shape.
class Field {
 public:
  /// `origin` names the text in errors, such as `model.json`.
  static Field parse(std::string_view text, const std::string& origin);

  Field operator[](const std::string& key) const;
  [[nodiscard]] std::optional<Field> find(const std::string& key) const;

  /// Refuses an object with any other key.
  void allow(const std::vector<std::string_view>& keys) const;

  [[nodiscard]] bool is_text() const;
  [[nodiscard]] bool is_list() const;
  [[nodiscard]] bool is_object() const;

  [[nodiscard]] std::string text() const;
  /// Text that is not blank.
  [[nodiscard]] std::string words() const;
  /// A name of letters, digits and underscores.
  [[nodiscard]] std::string identifier() const;
  [[nodiscard]] std::string one_of(std::initializer_list<std::string_view> choices) const;
  [[nodiscard]] std::int64_t integer(std::int64_t least, std::int64_t most) const;
  [[nodiscard]] bool flag() const;
  [[nodiscard]] std::vector<Field> items() const;
  [[nodiscard]] std::vector<std::pair<std::string, Field>> members() const;

  /// Of an optional key. An absent one has no text, items or members.
  [[nodiscard]] std::string text_at(const std::string& key) const;
  [[nodiscard]] std::vector<Field> items_at(const std::string& key) const;
  [[nodiscard]] std::vector<std::pair<std::string, Field>> members_at(const std::string& key) const;
  [[nodiscard]] std::int64_t integer_at(const std::string& key, std::int64_t least,
                                        std::int64_t most, std::int64_t absent) const;

  /// Compact JSON text.
  [[nodiscard]] std::string dump() const;

  [[noreturn]] void reject(const std::string& why) const;

 private:
  Field(std::shared_ptr<const nlohmann::json> value, std::string origin, std::string path);
  [[nodiscard]] Field child(const nlohmann::json& value, const std::string& step) const;
  void expect(bool fits, const std::string& what) const;

  std::shared_ptr<const nlohmann::json> value_;
  std::string origin_, path_;
};

bool is_identifier(std::string_view text);

/// `text` as a JSON string.
std::string json_string(const std::string& text);

}  // namespace assay::agent
