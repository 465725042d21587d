#include "checker/value/value.hpp"

#include <algorithm>
#include <cctype>

#include "checker/value/order.hpp"
#include "checker/value/store.hpp"

namespace assay::checker {
namespace {

bool is_field_name(Value key) {
  const std::string_view text = key.text();
  const auto is_word = [](unsigned char c) { return std::isalnum(c) != 0 || c == '_'; };
  const auto is_letter = [](unsigned char c) { return std::isalpha(c) != 0; };
  return std::all_of(text.begin(), text.end(), is_word) &&
         std::any_of(text.begin(), text.end(), is_letter);
}

class Printer {
 public:
  explicit Printer(std::size_t limit) : limit_(limit) {}

  std::string finish() && {
    if (out_.size() > limit_) {
      std::size_t end = limit_;
      while (end > 0 && (static_cast<unsigned char>(out_[end]) & 0xC0U) == 0x80U) {
        --end;
      }
      out_.resize(end);
      out_ += "...";
    }
    return std::move(out_);
  }

  void print(Value value) {
    if (++depth_ > kMaxValueNesting + 1) {
      throw ValueError("a value nests too deep to print");
    }
    switch (value.kind()) {
      case Kind::Boolean:
        out_ += value.as_boolean() ? "TRUE" : "FALSE";
        break;
      case Kind::Integer:
        out_ += std::to_string(value.as_integer());
        break;
      case Kind::String:
        quote(value.text());
        break;
      case Kind::ModelValue:
        out_ += value.text();
        break;
      case Kind::Set:
        list(value, "{", ", ", "}");
        break;
      case Kind::Function:
        function(value);
        break;
      case Kind::LargeSet:
        formula(value);
        break;
    }
    --depth_;
  }

 private:
  void quote(std::string_view text) {
    constexpr std::string_view kSpecial = "\"\\\n\t\r\f";
    constexpr std::string_view kEscaped = "\"\\ntrf";
    out_ += '"';
    for (const char c : text) {
      if (const std::size_t at = kSpecial.find(c); at != std::string_view::npos) {
        out_ += {'\\', kEscaped[at]};
      } else {
        out_ += c;
      }
    }
    out_ += '"';
  }

  /// `before` writes what precedes each item.
  template <class Before>
  void list(Value value, const char* open, const char* between, const char* close, Before before) {
    out_ += open;
    for (std::size_t i = 0; i < value.size() && out_.size() <= limit_; ++i) {
      out_ += i == 0 ? "" : between;
      before(i);
      print(value.elements()[i]);
    }
    out_ += close;
  }

  void list(Value value, const char* open, const char* between, const char* close) {
    list(value, open, between, close, [](std::size_t) {});
  }

  void fields(Value record, const char* arrow) {
    list(record, "[", ", ", "]", [&](std::size_t i) { (out_ += record.key(i).text()) += arrow; });
  }

  void function(Value value) {
    if (value.is_sequence()) {
      list(value, "<<", ", ", ">>");
      return;
    }
    const auto keys = value.object().domain.elements();
    if (value.is_record() && std::all_of(keys.begin(), keys.end(), is_field_name)) {
      fields(value, " |-> ");
      return;
    }
    list(value, "(", " @@ ", ")", [&](std::size_t i) {
      print(keys[i]);
      out_ += " :> ";
    });
  }

  void formula(Value value) {
    switch (value.object().form) {
      case SetForm::None:
      case SetForm::Any:
        return list(value, "Any", "", "");
      case SetForm::Nat:
        return list(value, "Nat", "", "");
      case SetForm::Int:
        return list(value, "Int", "", "");
      case SetForm::Real:
        return list(value, "Real", "", "");
      case SetForm::String:
        return list(value, "STRING", "", "");
      case SetForm::Interval:
        return list(value, "", "..", "");
      case SetForm::Sequences:
        return list(value, "Seq(", "", ")");
      case SetForm::Subsets:
        return list(value, "(SUBSET ", "", ")");
      case SetForm::Functions:
        return list(value, "[", " -> ", "]");
      case SetForm::Product:
        return value.elements()[0].is_sequence() ? list(value.elements()[0], "(", " \\X ", ")")
                                                 : fields(value.elements()[0], " : ");
      case SetForm::Union:
        return list(value, "(", " \\cup ", ")");
      case SetForm::Intersection:
        return list(value, "(", " \\cap ", ")");
      case SetForm::Difference:
        return list(value, "(", " \\ ", ")");
    }
  }

  std::size_t limit_;
  int depth_ = 0;
  std::string out_;
};

}  // namespace

Value Value::at(Value key) const {
  if (is_sequence()) {
    const bool inside = key.is_small() && static_cast<std::size_t>(key.as_small() - 1) < size();
    return inside ? values()[key.as_small() - 1] : Value{};
  }
  const auto keys = object().domain.elements();
  const auto found = std::find(keys.begin(), keys.end(), key);
  return found == keys.end() ? Value{} : values()[found - keys.begin()];
}

bool Value::is_record() const {
  // Strings compare only with model values, which sort before them.
  return kind() == Kind::Function && object().domain && key(0).kind() == Kind::String;
}

std::string to_string(Value value, std::size_t limit) {
  if (!value) {
    return "?";
  }
  Printer printer(limit);
  printer.print(value);
  return std::move(printer).finish();
}

}  // namespace assay::checker
