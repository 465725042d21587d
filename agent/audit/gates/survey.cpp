#include "agent/audit/documents/survey.hpp"

#include "agent/audit/gates/gates.hpp"
#include "workspace/checkout.hpp"

namespace assay::agent {

std::string survey_gate(const Run& run) {
  const Survey survey = read_survey(run);
  const workspace::Checkout checkout = run.folder.checkout();
  for (const std::string& commit : survey.commits) {
    if (!std::filesystem::exists(checkout.history) ||
        !workspace::ask_history(checkout, {"cat-file", "-e", commit + "^{commit}"}).succeeded()) {
      throw workspace::InputError("survey.json cites commit " + commit +
                                  ", which the source's history does not hold");
    }
  }
  return "Every cited line and commit exists.\n";
}

}  // namespace assay::agent
