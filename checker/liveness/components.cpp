#include "checker/liveness/components.hpp"

#include <algorithm>

namespace assay::checker::liveness {

Components::Components(const Product& product, Allowance& allowance)
    : product_(product),
      allowance_(allowance),
      removed_(product.arcs.size()),
      roots_(product.nodes.size()),
      next_members_(product.nodes.size()),
      lows_(product.nodes.size()) {
  for (NodeId node = 0; node < product.nodes.size(); ++node) explore(node);
}

void Components::split(NodeId root) {
  members_.clear();
  for (NodeId node = root; node != kNone; node = next_members_[node]) {
    members_.push_back(node);
    lows_[node] = 0;
  }
  for (const NodeId node : members_) explore(node);
}

// Tarjan's algorithm with a stack of its own, since a path may be millions of nodes long. A node's
// index is its height on `stack_`.
void Components::explore(NodeId start) {
  if (lows_[start] == 0) enter(start);
  while (!visits_.empty()) {
    Visit& visit = visits_.back();
    if (visit.next_arc == product_.first_arc[visit.node + 1]) {
      if (lows_[visit.node] == visit.index) collect(visit.node);
      visits_.pop_back();
      continue;
    }
    const NodeId target = product_.arcs[visit.next_arc].target;
    if (removed_[visit.next_arc]) {
      ++visit.next_arc;
    } else if (lows_[target] == 0) {
      enter(target);
    } else {
      lows_[visit.node] = std::min(lows_[visit.node], lows_[target]);
      ++visit.next_arc;
    }
  }
}

void Components::enter(NodeId node) {
  allowance_.spend();
  stack_.push_back(node);
  lows_[node] = stack_.size();
  visits_.push_back({node, product_.first_arc[node], lows_[node]});
}

void Components::collect(NodeId first_entered) {
  const auto first = stack_.begin() + (lows_[first_entered] - 1);
  std::iter_swap(first, std::min_element(first, stack_.end()));
  for (auto member = first; member != stack_.end(); ++member) {
    roots_[*member] = *first;
    next_members_[*member] = member + 1 == stack_.end() ? kNone : *(member + 1);
    lows_[*member] = kNone;
  }
  stack_.erase(first, stack_.end());
}

}  // namespace assay::checker::liveness
