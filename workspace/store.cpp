#include "workspace/store.hpp"

#include <fcntl.h>
#include <sqlite3.h>
#include <sys/file.h>

#include <cerrno>
#include <system_error>
#include <utility>

#include "workspace/descriptor.hpp"
#include "workspace/embedded_files.hpp"
#include "workspace/files.hpp"

namespace assay::workspace {
namespace {

namespace fs = std::filesystem;

constexpr int kSchemaVersion = 1;  // As schema.sql sets it.
constexpr int kBusyMilliseconds = 10'000;

/// The kernel releases the lock when its holder ends, however it ends.
Descriptor lock_for_writing(const fs::path& file) {
  Descriptor lock(::open((file.string() + ".lock").c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666));
  if (lock.is_open() && ::flock(lock.number(), LOCK_EX | LOCK_NB) == 0) return lock;
  const auto cause = errno == EWOULDBLOCK ? "another process is working on this run"
                                          : std::generic_category().message(errno);
  throw InputError(file.string() + ": " + cause);
}

}  // namespace

struct Store::Connection {
  fs::path file;
  Descriptor lock;
  std::unique_ptr<sqlite3, decltype(&sqlite3_close)> database{nullptr, sqlite3_close};

  [[noreturn]] void refuse(const std::string& cause) const {
    throw InputError(file.string() + ": " + cause);
  }

  void expect(int status, int expected = SQLITE_OK) const {
    if (status == expected) return;
    const bool damaged = status == SQLITE_CORRUPT || status == SQLITE_NOTADB;
    refuse((damaged ? "the store is damaged: " : "") + std::string(sqlite3_errmsg(database.get())));
  }

  void execute(const std::string& script) const {
    expect(sqlite3_exec(database.get(), script.c_str(), nullptr, nullptr, nullptr));
  }

  /// Runs one statement and returns the first column of its rows.
  std::vector<std::string> query(const char* sql,
                                 std::initializer_list<std::string_view> values = {}) const {
    sqlite3_stmt* statement = nullptr;
    expect(sqlite3_prepare_v2(database.get(), sql, -1, &statement, nullptr));
    const std::unique_ptr<sqlite3_stmt, decltype(&sqlite3_finalize)> owner(statement,
                                                                           sqlite3_finalize);
    int position = 0;
    for (const auto value : values) {
      expect(sqlite3_bind_text64(statement, ++position, value.data(), value.size(), SQLITE_STATIC,
                                 SQLITE_UTF8));
    }
    std::vector<std::string> rows;
    int status = SQLITE_OK;
    while ((status = sqlite3_step(statement)) == SQLITE_ROW) {
      const auto* text = reinterpret_cast<const char*>(sqlite3_column_text(statement, 0));
      rows.emplace_back(text, text + sqlite3_column_bytes(statement, 0));
    }
    expect(status, SQLITE_DONE);
    return rows;
  }

  void check_schema(Access access) const {
    const int version = std::stoi(query("PRAGMA user_version").at(0));
    if (access == Access::Create) {
      if (version != 0) refuse("already holds a run");
      execute(std::string(embedded_files().at("schema.sql")));
    } else if (version > kSchemaVersion) {
      refuse("was written by a newer release of Assay; upgrade to open it");
    } else if (version != kSchemaVersion) {
      refuse("the store is damaged, or is not Assay's");
    } else if (const auto fault = query("PRAGMA quick_check(1)").at(0); fault != "ok") {
      refuse("the store is damaged: " + fault);
    }
  }
};

Store::Store(const fs::path& file, Access access) : connection_(std::make_unique<Connection>()) {
  connection_->file = file;
  if (access == Access::Create) {
    fs::create_directories(fs::absolute(file).parent_path());
  } else if (!fs::is_regular_file(file)) {
    connection_->refuse("no such file; expected the store of a run");
  }
  if (access != Access::Read) connection_->lock = lock_for_writing(file);

  // A reader too opens for writing where it may, to roll back what a killed writer left half done.
  const int flags = SQLITE_OPEN_READWRITE | (access == Access::Create ? SQLITE_OPEN_CREATE : 0);
  sqlite3* database = nullptr;
  const int status = sqlite3_open_v2(fs::absolute(file).c_str(), &database, flags, nullptr);
  connection_->database.reset(database);
  connection_->expect(status);
  sqlite3_busy_timeout(database, kBusyMilliseconds);
  connection_->check_schema(access);
  if (access == Access::Read) connection_->execute("PRAGMA query_only = ON");
}

Store::~Store() = default;

std::optional<std::string> Store::get(const std::string& name) const {
  auto rows = connection_->query("SELECT body FROM documents WHERE name = ?", {name});
  if (rows.empty()) return std::nullopt;
  return std::move(rows.front());
}

void Store::put(const std::string& name, const std::string& document) {
  connection_->query("REPLACE INTO documents (name, body) VALUES (?, ?)", {name, document});
}

std::vector<std::string> Store::entries(const std::string& log) const {
  return connection_->query("SELECT body FROM entries WHERE log = ? ORDER BY position", {log});
}

void Store::append(const std::string& log, const std::string& entry) {
  connection_->query("INSERT INTO entries (log, body) VALUES (?, ?)", {log, entry});
}

Store::Transaction::Transaction(Store& store) : store_(&store) {
  store.connection_->execute("SAVEPOINT writes");
}

Store::Transaction::~Transaction() {
  if (store_ == nullptr) return;
  // This fails only where SQLite has rolled back already, as it does on a full disk.
  sqlite3_exec(store_->connection_->database.get(), "ROLLBACK TO writes; RELEASE writes", nullptr,
               nullptr, nullptr);
}

void Store::Transaction::commit() {
  store_->connection_->execute("RELEASE writes");
  store_ = nullptr;
}

}  // namespace assay::workspace
