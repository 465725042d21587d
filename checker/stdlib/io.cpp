// IOUtils and CSV.

#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <charconv>
#include <cstdio>
#include <cstring>
#include <fstream>

#include "checker/eval/program.hpp"
#include "checker/stdlib/natives.hpp"

namespace assay::checker {
namespace {

using Trait = Native::Trait;
using File = std::unique_ptr<std::FILE, int (*)(std::FILE*)>;

constexpr std::size_t kMaxFileBytes = std::size_t{1} << 30U;

std::string read_all(std::FILE* file) {
  std::string text;
  std::array<char, 1U << 16U> block{};
  while (const std::size_t count = std::fread(block.data(), 1, block.size(), file)) {
    if (text.append(block.data(), count).size() > kMaxFileBytes) {
      throw ValueError("a file of more than 1 GB cannot be read");
    }
  }
  return text;
}

Value outcome(const Arguments& a, int status, std::string_view out, std::string_view error) {
  return record_of(a.heap(), {{"exitValue", Value::small(status)},
                              {"stdout", a.string(out)},
                              {"stderr", a.string(error)}});
}

/// `pattern` with `%s` and `%1$s` replaced by `parts`, as Java formats them.
std::string fill_in(std::string_view pattern, const std::vector<std::string>& parts) {
  std::string text;
  std::size_t next = 0;
  for (std::size_t at = 0; at < pattern.size(); ++at) {
    if (pattern[at] != '%') {
      text += pattern[at];
      continue;
    }
    std::size_t position = 0;
    const char* end = std::from_chars(&pattern[at] + 1, pattern.end(), position).ptr;
    at = end - pattern.data() + (position != 0 ? 1 : 0);
    const char conversion = at < pattern.size() ? pattern[at] : '\0';
    if (conversion == '%' || conversion == 'n') {
      text += conversion == 'n' ? '\n' : '%';
    } else if (position = position == 0 ? ++next : position;
               conversion == 's' && position <= parts.size()) {
      text += parts[position - 1];
    } else {
      throw ValueError("the template \"" + std::string(pattern) + "\" does not fit its values");
    }
  }
  return text;
}

std::string plain_text(Value value) {
  return value.is_symbol() ? std::string(value.text()) : to_string(value);
}

std::vector<std::string> texts_of(Value sequence) {
  std::vector<std::string> texts;
  for (const Value value : to_sequence(sequence)) {
    texts.emplace_back(to_text(value));
  }
  return texts;
}

std::vector<char*> pointers_to(std::vector<std::string>& texts) {
  std::vector<char*> pointers(texts.size() + 1);
  std::transform(texts.begin(), texts.end(), pointers.begin(),
                 [](std::string& text) { return text.data(); });
  return pointers;
}

/// `added` is a record of environment variables, or no value.
Value execute(const Arguments& a, Value added, std::vector<std::string> command) {
  require_unconfined(a, "run a command");
  if (!a.context.program.options.allow_exec) {
    throw ValueError("this runs a command, which needs --allow-exec");
  }
  if (command.empty()) {
    throw ValueError("the command is empty");
  }
  std::vector<std::string> variables;
  for (std::size_t i = 0; added && i < to_function(added).size(); ++i) {
    variables.push_back(plain_text(added.key(i)) + "=" + plain_text(added.values()[i]));
  }
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string_view text = *entry;
    if (!added || key_index(added, a.string(text.substr(0, text.find('=')))) == kAbsent) {
      variables.emplace_back(text);
    }
  }
  const File out(std::tmpfile(), std::fclose);
  const File error(std::tmpfile(), std::fclose);
  if (!out || !error) {
    throw ValueError("cannot make a file for the command's output");
  }
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, fileno(out.get()), STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&actions, fileno(error.get()), STDERR_FILENO);
  pid_t child = 0;
  const int failure = posix_spawnp(&child, command[0].c_str(), &actions, nullptr,
                                   pointers_to(command).data(), pointers_to(variables).data());
  posix_spawn_file_actions_destroy(&actions);
  if (failure != 0) {
    throw ValueError("cannot run " + command[0] + ": " + std::strerror(failure));
  }
  int status = 0;
  while (waitpid(child, &status, 0) < 0 && errno == EINTR) {
  }
  std::rewind(out.get());
  std::rewind(error.get());
  return outcome(a, WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status),
                 read_all(out.get()), read_all(error.get()));
}

/// The command is argument `First`, after the environment if that is 1.
template <std::size_t First, bool IsTemplate>
Value run_command(const Arguments& a) {
  std::vector<std::string> command = texts_of(a[First]);
  if (IsTemplate) {
    for (std::string& word : command) {
      word = fill_in(word, texts_of(a[First + 1]));
    }
  }
  return execute(a, First == 0 ? Value{} : a[0], std::move(command));
}

Value environment(const Arguments& a) {
  require_unconfined(a, "read the environment");
  std::vector<std::pair<Value, Value>> entries;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string_view text = *entry;
    if (const std::size_t split = text.find('='); split != std::string_view::npos) {
      entries.emplace_back(a.string(text.substr(0, split)), a.string(text.substr(split + 1)));
    }
  }
  return make_function(a.heap(), std::move(entries));
}

Value parse_integer(const Arguments& a) {
  const Value given = a[0];
  const std::string_view text = to_text(given).substr(given.text().starts_with('+') ? 1 : 0);
  std::int64_t number = 0;
  if (const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
      error != std::errc() || end != text.end()) {
    expected("the digits of an integer", given);
  }
  return a.heap().integer(number);
}

void require_text_format(const Arguments& a, Value options) {
  require_unconfined(a, "use files");
  if (to_text(apply(options, a.string("format"))) != "TXT") {
    throw ValueError("only the format \"TXT\" is supported");
  }
}

Value serialize(const Arguments& a) {
  const Value options = a[2];
  require_text_format(a, options);
  const auto modes = texts_of(apply(options, a.string("openOptions")));
  try {
    write_file(a, to_text(a[1]), to_text(a[0]),
               std::count(modes.begin(), modes.end(), "APPEND") != 0);
    return outcome(a, 0, "Finish writing to the file with success!", {});
  } catch (const ValueError& error) {
    return outcome(a, 1, {}, error.what());
  }
}

Value deserialize(const Arguments& a) {
  require_text_format(a, a[1]);
  try {
    return outcome(a, 0, read_file(a, to_text(a[0])), {});
  } catch (const ValueError& error) {
    return outcome(a, 1, {}, error.what());
  }
}

Value csv_write(const Arguments& a) {
  std::vector<std::string> parts;
  for (const Value value : to_sequence(a[1])) {
    parts.push_back(to_string(value));
  }
  write_file(a, to_text(a[2]), fill_in(to_text(a[0]), parts) + "\n", true);
  return Value::boolean(true);
}

Value csv_write_record(const Arguments& a) {
  const Value record = to_function(a[0]);
  const std::string_view delimiter = to_text(a[1]);
  std::string header;
  std::string line;
  for (std::size_t i = 0; i < record.size(); ++i) {
    (header += i == 0 ? "" : delimiter) += plain_text(record.key(i));
    (line += i == 0 ? "" : delimiter) += to_string(record.values()[i]);
  }
  write_file(a, to_text(a[3]), (to_boolean(a[2]) ? header + "\n" : "") + line + "\n", true);
  return Value::boolean(true);
}

/// A file that is not there yet has no lines.
std::string csv_text(const Arguments& a, std::string_view path) {
  require_unconfined(a, "read a file");
  std::error_code error;
  return std::filesystem::exists(path, error) ? read_file(a, path) : std::string();
}

Value csv_read(const Arguments& a) {
  const auto columns = to_sequence(a[0]);
  const std::string_view delimiter = to_text(a[1]);
  const std::string text = csv_text(a, to_text(a[2]));
  std::vector<Value> records;
  for (const std::string_view line : lines_of(text)) {
    std::vector<std::pair<Value, Value>> fields;
    std::size_t start = 0;
    for (const Value column : columns) {
      if (start > line.size()) {
        throw ValueError("line " + std::to_string(records.size() + 1) + " has too few columns");
      }
      const std::size_t end = std::min(line.find(delimiter, start), line.size());
      fields.emplace_back(column, a.string(line.substr(start, end - start)));
      start = end + delimiter.size();
    }
    records.push_back(make_function(a.heap(), std::move(fields)));
  }
  return make_sequence(a.heap(), records);
}

Value csv_records(const Arguments& a) {
  return Value::small(static_cast<std::int64_t>(lines_of(csv_text(a, to_text(a[0]))).size()));
}

constexpr std::array kNatives{
    Native{"IOUtils", "IOEnv", 0, environment, Trait::MakesStrings},
    Native{"IOUtils", "atoi", 1, parse_integer},
    Native{"IOUtils", "IOExec", 1, run_command<0, false>, Trait::Impure},
    Native{"IOUtils", "IOEnvExec", 2, run_command<1, false>, Trait::Impure},
    Native{"IOUtils", "IOExecTemplate", 2, run_command<0, true>, Trait::Impure},
    Native{"IOUtils", "IOEnvExecTemplate", 3, run_command<1, true>, Trait::Impure},
    Native{"IOUtils", "Serialize", 3, serialize, Trait::Impure},
    Native{"IOUtils", "Deserialize", 2, deserialize, Trait::Impure},
    Native{"CSV", "CSVWrite", 3, csv_write, Trait::Impure},
    Native{"CSV", "CSVWriteRecord", 4, csv_write_record, Trait::Impure},
    Native{"CSV", "CSVRead", 3, csv_read, Trait::Impure},
    Native{"CSV", "CSVRecords", 1, csv_records, Trait::Impure},
};

}  // namespace

void require_unconfined(const Arguments& arguments, std::string_view what) {
  if (arguments.context.program.options.confined) {
    throw ValueError("a model in an audit may not " + std::string(what));
  }
}

std::string read_file(const Arguments& arguments, std::string_view path) {
  require_unconfined(arguments, "read a file");
  const std::string name(path);
  const File file(std::fopen(name.c_str(), "rb"), std::fclose);
  std::string text = file ? read_all(file.get()) : std::string();
  if (!file || std::ferror(file.get()) != 0) {
    throw ValueError("cannot read " + name + ": " + std::strerror(errno));
  }
  return text;
}

void write_file(const Arguments& arguments, std::string_view path, std::string_view text,
                bool append) {
  require_unconfined(arguments, "write a file");
  if (arguments.context.program.replays != 0) {
    return;
  }
  std::ofstream file(std::string(path), append ? std::ios::app : std::ios::trunc);
  if (!(file << text << std::flush)) {
    throw ValueError("cannot write " + std::string(path) + ": " + std::strerror(errno));
  }
}

std::vector<std::string_view> lines_of(std::string_view text) {
  std::vector<std::string_view> lines;
  for (text.remove_prefix(text.starts_with("\xEF\xBB\xBF") ? 3 : 0); !text.empty();) {
    std::string_view& line = lines.emplace_back(text.substr(0, text.find('\n')));
    text.remove_prefix(std::min(line.size() + 1, text.size()));
    line.remove_suffix(line.ends_with('\r') ? 1 : 0);
  }
  return lines;
}

std::span<const Native> io_natives() { return kNatives; }

}  // namespace assay::checker
