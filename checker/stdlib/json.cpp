// The Json module.

#include <array>
#include <nlohmann/json.hpp>

#include "checker/stdlib/natives.hpp"

namespace assay::checker {
namespace {

using Json = nlohmann::ordered_json;
using Trait = Native::Trait;

/// Builds values straight from the parser's events, so that strings are met in the file's order.
class Reader final : public nlohmann::json_sax<Json> {
 public:
  explicit Reader(Heap& heap) : heap_(heap) {}

  Value read(std::string_view text) {
    Json::sax_parse(text, this);
    return pop();
  }

  bool null() override { throw ValueError("TLA+ has no value for null"); }
  bool boolean(bool truth) override { return push(Value::boolean(truth)); }
  bool number_integer(std::int64_t number) override { return push(heap_.integer(number)); }

  bool number_unsigned(std::uint64_t number) override {
    if (number > INT64_MAX) {
      not_integer(std::to_string(number));
    }
    return number_integer(static_cast<std::int64_t>(number));
  }

  bool number_float(double number, const std::string& text) override {
    if (!(std::abs(number) < 0x1p53) || number != std::floor(number)) {
      not_integer(text);
    }
    return number_integer(static_cast<std::int64_t>(number));
  }

  bool string(std::string& text) override { return push(heap_.store().string(text)); }
  bool key(std::string& text) override { return string(text); }
  bool binary(Json::binary_t& /*bytes*/) override { return false; }
  bool start_object(std::size_t /*size*/) override { return open(); }
  bool start_array(std::size_t /*size*/) override { return open(); }
  bool end_array() override {
    return close(make_sequence(heap_, std::span(stack_).subspan(starts_.back())));
  }

  bool end_object() override {
    std::vector<std::pair<Value, Value>> fields;
    for (std::size_t at = stack_.size(); at > starts_.back(); at -= 2) {
      fields.emplace_back(stack_[at - 2], stack_[at - 1]);
    }
    return close(make_function(heap_, std::move(fields)));
  }

  bool parse_error(std::size_t /*position*/, const std::string& /*token*/,
                   const nlohmann::detail::exception& error) override {
    throw ValueError(error.what());
  }

 private:
  [[noreturn]] static void not_integer(const std::string& text) {
    throw ValueError(text + " is not a 64-bit integer");
  }

  bool push(Value value) {
    stack_.push_back(value);
    return true;
  }

  Value pop() {
    const Value value = stack_.back();
    stack_.pop_back();
    return value;
  }

  bool open() {
    starts_.push_back(stack_.size());
    return true;
  }

  bool close(Value value) {
    stack_.resize(starts_.back());
    starts_.pop_back();
    return push(heap_.store().intern(value));
  }

  Heap& heap_;
  std::vector<Value> stack_;
  std::vector<std::size_t> starts_;
};

Value parse(const Arguments& a, std::string_view text, const std::string& place) {
  try {
    return Reader(a.heap()).read(text);
  } catch (const ValueError& error) {
    throw ValueError(place + ": " + error.what());
  }
}

Json to_json(Value value);

Json to_object(Value function) {
  Json object = Json::object();
  for (std::size_t i = 0; i < to_function(function).size(); ++i) {
    const Value key = function.key(i);
    object[key.is_symbol() ? std::string(key.text()) : to_string(key)] =
        to_json(function.values()[i]);
  }
  return object;
}

Json to_array(Value value) {
  Json array = Json::array();
  for (const Value item : is_function(value) ? to_sequence(value) : listed(value)) {
    array.push_back(to_json(item));
  }
  return array;
}

Json to_json(Value value) {
  switch (value.kind()) {
    case Kind::Boolean:
      return value.as_boolean();
    case Kind::Integer:
      return value.as_integer();
    case Kind::String:
    case Kind::ModelValue:
      return value.text();
    default:
      return is_function(value) && !value.is_sequence() ? to_object(value) : to_array(value);
  }
}

/// Interning bounds how deep the value nests.
std::string dump(const Arguments& a, Value value, Json (*convert)(Value) = to_json) {
  return convert(a.heap().store().intern(value))
      .dump(-1, ' ', false, Json::error_handler_t::replace);
}

template <Json (*Convert)(Value)>
Value json_text(const Arguments& a) {
  return a.string(dump(a, a[0], Convert));
}

Value deserialize(const Arguments& a) {
  const std::string path(to_text(a[0]));
  return parse(a, read_file(a, path), path);
}

Value deserialize_lines(const Arguments& a) {
  const std::string path(to_text(a[0]));
  const std::string text = read_file(a, path);
  std::vector<Value> values;
  std::size_t number = 0;
  for (const std::string_view line : lines_of(text)) {
    ++number;
    if (line.find_first_not_of(" \t") != std::string_view::npos) {
      values.push_back(parse(a, line, path + ":" + std::to_string(number)));
    }
  }
  return make_sequence(a.heap(), values);
}

Value serialize(const Arguments& a) {
  write_file(a, to_text(a[0]), dump(a, a[1]), false);
  return Value::boolean(true);
}

Value serialize_lines(const Arguments& a) {
  std::string text;
  for (const Value value : to_sequence(a[1])) {
    text += dump(a, value) + "\n";
  }
  write_file(a, to_text(a[0]), text, false);
  return Value::boolean(true);
}

constexpr std::array kNatives{
    Native{"Json", "ToJson", 1, json_text<to_json>, Trait::MakesStrings},
    Native{"Json", "ToJsonArray", 1, json_text<to_array>, Trait::MakesStrings},
    Native{"Json", "ToJsonObject", 1, json_text<to_object>, Trait::MakesStrings},
    Native{"Json", "JsonDeserialize", 1, deserialize, Trait::MakesStrings},
    Native{"Json", "ndJsonDeserialize", 1, deserialize_lines, Trait::MakesStrings},
    Native{"Json", "JsonSerialize", 2, serialize, Trait::Impure},
    Native{"Json", "ndJsonSerialize", 2, serialize_lines, Trait::Impure},
};

}  // namespace

std::span<const Native> json_natives() { return kNatives; }

}  // namespace assay::checker
