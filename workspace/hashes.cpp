#include <openssl/sha.h>

#include <array>

#include "workspace/files.hpp"

namespace assay::workspace {

namespace fs = std::filesystem;

std::string hash_text(std::string_view text) {
  std::array<unsigned char, SHA256_DIGEST_LENGTH> digest{};
  SHA256(reinterpret_cast<const unsigned char*>(text.data()), text.size(), digest.data());
  constexpr std::string_view kDigits = "0123456789abcdef";
  std::string hex;
  for (const auto byte : digest) hex += {kDigits[byte / 16], kDigits[byte % 16]};
  return hex;
}

std::map<std::string, std::string> hash_files(const fs::path& root) {
  std::map<std::string, std::string> hashes;
  if (!fs::exists(root)) return hashes;
  for (const auto& entry : fs::recursive_directory_iterator(root)) {
    const auto name = entry.path().lexically_relative(root).string();
    if (entry.is_symlink()) {
      hashes[name] = "link:" + hash_text(fs::read_symlink(entry).string());
    } else if (entry.is_regular_file()) {
      hashes[name] = hash_text(read_file(entry));
    }
  }
  return hashes;
}

std::string hash_listing(const std::map<std::string, std::string>& files) {
  std::string listing;
  for (const auto& [name, hash] : files) listing.append(name).append(1, '\0').append(hash) += '\0';
  return hash_text(listing);
}

}  // namespace assay::workspace
