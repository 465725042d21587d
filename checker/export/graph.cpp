#include "checker/export/graph.hpp"

#include <algorithm>

#include "checker/export/text.hpp"

namespace assay::checker {
namespace {

std::string dot_string(std::string_view text) {
  std::string quoted = "\"";
  for (const char byte : text) {
    if (byte == '"' || byte == '\\' || byte == '\n') quoted += '\\';
    quoted += byte == '\n' ? 'l' : byte;
  }
  return quoted + '"';
}

}  // namespace

GraphWriter::GraphWriter(const Model& model, std::ostream& out, Form form)
    : model_(model), out_(out), form_(form), evaluator_(model) {
  if (form_ == Form::Dot) out_ << "digraph States {\n  node [shape=box];\n";
}

void GraphWriter::state(StateNumber number, StateView state, std::optional<StateNumber> parent) {
  if (form_ == Form::States) {
    out_ << "State " << number + 1 << ":\n" << state_text(model_, state) << '\n';
  } else if (number >= kMaxDrawnStates) {
    cut_ = true;
  } else {
    out_ << "  " << number << " [label=" << dot_string(state_text(model_, state))
         << (parent ? "" : ", style=filled") << "];\n";
  }
}

void GraphWriter::edge(StateNumber from, StateNumber to, StateView state, StateView next) {
  if (form_ != Form::Dot || std::max(from, to) >= kMaxDrawnStates) return;
  evaluator_.successors(
      state, {[&](StateView successor, const ActionPath& path) {
        if (!std::equal(successor.begin(), successor.end(), next.begin())) return true;
        ActionCall call{"Next", {}, {}};
        if (const auto entry = path.label()) {
          const Action& action = model_.actions()[path.action(*entry)];
          call.name = action.name;
          for (std::size_t index = 0; index < action.parameters.size(); ++index) {
            call.arguments.push_back({action.parameters[index], path.argument(*entry, index)});
          }
        }
        if (drawn_.emplace(to, describe(call)).second) {
          out_ << "  " << from << " -> " << to << " [label=" << dot_string(describe(call))
               << "];\n";
        }
        return true;
      }});
}

bool GraphWriter::expanded(StateNumber /*number*/, StateView /*state*/, std::uint64_t /*queue*/) {
  drawn_.clear();
  return true;
}

void GraphWriter::finish() {
  if (cut_) out_ << "  label=\"Only the first " << kMaxDrawnStates << " states are shown\";\n";
  if (form_ == Form::Dot) out_ << "}\n";
  out_.flush();
}

}  // namespace assay::checker
