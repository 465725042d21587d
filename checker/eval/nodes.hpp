#pragma once

#include <string>
#include <vector>

#include "checker/eval/node.hpp"

/// Every kind of node. Operands are owned by the program, and must outlive what is made of them.
/// `hops` is how many lexically enclosing frames out a name lives.
namespace assay::checker {

// Names.

NodePtr make_literal(Value value);
/// Evaluating it is an error.
NodePtr make_failure(std::string cause);
NodePtr make_variable(std::uint32_t variable);
NodePtr make_bound(std::uint32_t hops, std::uint32_t slot);
/// A parameter, or the LET definition whose code is `known`.
NodePtr make_lazy(std::uint32_t hops, std::uint32_t slot, const Node* known);
/// `body`, which is constant, computed at most once.
NodePtr make_constant(const Node* body);

/// `body`, which depends only on the state, computed at most once in it. Nodes with one `number`
/// share the value.
NodePtr make_state_function(const Node* body, std::uint32_t number);
/// A variable of `instance`, which stands for `mapping`; see `make_enabled`.
NodePtr make_mapped_variable(const Node* mapping, const Instance* instance, std::uint32_t column,
                             std::string name);

struct LetDefinition {
  std::uint32_t slot = 0;
  const Node* code = nullptr;
};
NodePtr make_let(std::vector<LetDefinition> definitions, const Node* body);

// Operators. One that is defined outside every frame has `kNoFrame` for `hops`.

inline constexpr std::uint32_t kNoFrame = UINT32_MAX;

/// An operator as an argument, or as what `make_call` calls.
NodePtr make_operator(const Definition& definition, std::uint32_t hops);
NodePtr make_operator_parameter(std::uint32_t hops, std::uint32_t slot);
/// The operator's definition need not have its body yet.
NodePtr make_call(const Node* op, Nodes arguments);

// Logic.

NodePtr make_and(Nodes operands);
NodePtr make_or(Nodes operands);
NodePtr make_not(const Node* operand);
NodePtr make_implies(const Node* premise, const Node* conclusion);
NodePtr make_equivalence(const Node* left, const Node* right);
/// Guard, value, guard, value...; an odd last one is the value when no guard holds.
NodePtr make_case(Nodes arms);

// Relations that fill variables, and actions.

NodePtr make_equal(const Node* left, const Node* right);
NodePtr make_in(const Node* element, const Node* set);
NodePtr make_subset_of(const Node* subset, const Node* set);
NodePtr make_prime(const Node* operand);
NodePtr make_unchanged(const Node* operand);
/// ENABLED applies before an instance's substitutions. Where that matters, `instance` is the one
/// whose mapped variables it fills, in a row of `columns`.
NodePtr make_enabled(const Node* action, const Instance* instance, std::size_t columns);
NodePtr make_composition(const Node* first, const Node* second);

// Binders.

/// `x \in set`, or `<<x, y>> \in set` with its names in consecutive slots.
struct Binder {
  const Node* set = nullptr;
  std::uint32_t slot = 0;
  std::uint32_t tuple_size = 0;  ///< 0 for a plain name.
};
using Binders = std::vector<Binder>;

NodePtr make_exists(Binders binders, const Node* body);
NodePtr make_forall(Binders binders, const Node* body);
NodePtr make_choose(Binders binders, const Node* body);
NodePtr make_filter(Binders binders, const Node* body);
NodePtr make_map(Binders binders, const Node* body);
NodePtr make_function_constructor(Binders binders, const Node* body);

// Data.

NodePtr make_set_literal(Nodes elements);
/// A record with a value for each of the sorted `fields`, or a tuple if `fields` is no value.
NodePtr make_record(Value fields, Nodes values);
/// The set of such records or tuples.
NodePtr make_product(Value fields, Nodes sets);
NodePtr make_index(const Node* function, const Node* key);

/// `![path]... = value`, where `@` is the bound variable in `slot`.
struct Update {
  Nodes path;
  const Node* value = nullptr;
  std::uint32_t slot = 0;
  bool uses_old = true;
};
NodePtr make_except(const Node* function, std::vector<Update> updates);

}  // namespace assay::checker
