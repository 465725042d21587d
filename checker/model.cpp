#include "checker/model.hpp"

#include <algorithm>

#include "checker/eval/program.hpp"
#include "checker/semantics/compiler.hpp"
#include "checker/semantics/configure.hpp"
#include "checker/semantics/operators.hpp"

namespace assay::checker {

std::size_t StateHash::operator()(StateView state) const {
  std::uint64_t hash = state.size();
  for (const Value value : state) {
    hash = scramble(hash + value.hash());
  }
  return hash;
}

Program::Program(Config config, LoadOptions options)
    : config(std::move(config)), options(std::move(options)) {}
Program::~Program() = default;

Outline outline(const std::filesystem::path& spec, const LoadOptions& options) {
  Program program({}, options);
  as_fault(Fault::Module, [&] { const Compiler compiler(program, spec); });
  return program.outline;
}

Model::Model(const std::filesystem::path& spec, const Config& config, const LoadOptions& options)
    : program_(std::make_unique<Program>(config, options)) {
  as_fault(Fault::Module, [&] {
    program_->compiler = std::make_unique<Compiler>(*program_, spec);
    with_worded_errors([&] { configure(*program_); });
  });
}

Model::Model(Model&& other) noexcept = default;
Model& Model::operator=(Model&& other) noexcept = default;
Model::~Model() = default;

const Outline& Model::outline() const { return program_->outline; }
const Config& Model::config() const { return program_->config; }
ValueStore& Model::values() const { return program_->store; }
bool Model::has_behaviour() const { return program_->next.has_value(); }

std::optional<Operator> Model::find_operator(std::string_view name) const {
  const std::lock_guard lock(program_->mutex);
  const Definition* definition =
      as_fault(Fault::Module, [&] { return program_->compiler->find_definition(name); });
  if (definition == nullptr) {
    return std::nullopt;
  }
  Operator op = describe_operator(*definition);
  op.name = name;
  return op;
}

std::vector<std::string> Model::operator_names() const {
  const std::lock_guard lock(program_->mutex);
  return program_->compiler->names().defined_in_root();
}

const std::vector<Action>& Model::actions() const { return program_->actions; }

std::vector<std::size_t> Model::find_actions(std::string_view name) const {
  std::vector<std::size_t> found;
  for (std::size_t i = 0; i < actions().size(); ++i) {
    const auto& names = actions()[i].names;
    if (std::find(names.begin(), names.end(), name) != names.end()) {
      found.push_back(i);
    }
  }
  return found;
}

const std::vector<Predicate>& Model::invariants() const { return program_->invariants; }
const std::vector<Predicate>& Model::action_properties() const {
  return program_->action_properties;
}
const std::vector<TemporalProperty>& Model::temporal_properties() const {
  return program_->temporal_properties;
}
const std::vector<Formula>& Model::fairness() const { return program_->fairness; }

}  // namespace assay::checker
