#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace assay::workspace {

/// The state and evidence of one run, in SQLite: named documents, and logs that only grow.
///
/// One process at a time may have a store open for writing; a second is refused with `InputError`,
/// as are a damaged file and one written by a newer release.
class Store {
 public:
  /// `Create` needs a file that holds no store yet; the others need one that does.
  enum class Access { Create, Write, Read };

  Store(const std::filesystem::path& file, Access access);
  ~Store();
  Store(const Store&) = delete;
  Store& operator=(const Store&) = delete;

  [[nodiscard]] std::optional<std::string> get(const std::string& name) const;
  void put(const std::string& name, const std::string& document);

  /// The entries of a log, oldest first.
  [[nodiscard]] std::vector<std::string> entries(const std::string& log) const;
  void append(const std::string& log, const std::string& entry);

  /// Writes made during its life are kept together by `commit`, or not at all.
  class Transaction {
   public:
    explicit Transaction(Store& store);
    ~Transaction();
    Transaction(const Transaction&) = delete;
    Transaction& operator=(const Transaction&) = delete;

    void commit();

   private:
    Store* store_;
  };

 private:
  struct Connection;
  std::unique_ptr<Connection> connection_;
};

}  // namespace assay::workspace
