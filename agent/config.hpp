#pragma once

#include <string>

namespace assay::agent {

/// How to reach a model, and how much to ask of it: one `[agents.NAME]` table.
struct Profile {
  enum class AuthHeader { Bearer, ApiKey };

  std::string name;
  std::string driver;
  std::string model;
  std::string base_url;
  std::string key_variable;  ///< The name of the environment variable that holds the key.
  AuthHeader auth_header = AuthHeader::Bearer;
  std::string api_version;
  int max_tokens = 0;   ///< For one reply.
  std::string effort;   ///< Empty for a model without adaptive thinking.
  int max_calls = 0;    ///< Calls to the model in one drive of an audit.
  int max_retries = 0;  ///< For one call.
};

/// The profile `name`, or the default one if `name` is empty. From weakest to strongest, its values
/// come from the built-in configuration, ANTHROPIC_BASE_URL and the user's `assay/config.toml`;
/// never from an audited repository. Throws `workspace::InputError`.
Profile load_profile(const std::string& name);

}  // namespace assay::agent
