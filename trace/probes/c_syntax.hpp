#pragma once

#include "trace/probes/tokens.hpp"

/// As much of the grammar of C and C++ as probing needs. Functions throw `Refusal`.
namespace assay::probes::c {

Tokens split(std::string_view text);

/// The statement of a function's body that starts at `first`, without its labels.
Span statement_at(const Tokens& tokens, std::size_t first);

/// True if the statement at `first` is the whole body of an `if`, an `else` or a loop.
bool is_unbraced_body(const Tokens& tokens, std::size_t first);

void check_expression(const Tokens& tokens, Span span);

/// True if the code around the expression surely wants its value, and no reference to it.
bool is_only_read(const Tokens& tokens, Span span);

/// True if the function around the word at `index` seems to declare it, and not as a pointer, a
/// reference or an atomic.
bool is_local(const Tokens& tokens, std::size_t index);

}  // namespace assay::probes::c
