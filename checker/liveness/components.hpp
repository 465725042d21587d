#pragma once

#include <vector>

#include "checker/liveness/product.hpp"

namespace assay::checker::liveness {

/// The strongly connected components of a product, from which arcs can be removed. A component is
/// known by its least node, its root.
class Components {
 public:
  Components(const Product& product, Allowance& allowance);

  [[nodiscard]] bool is_root(NodeId node) const { return roots_[node] == node; }

  /// Calls `visit(from, arc)` for the arcs within a component until it returns true, and says
  /// whether it did.
  template <class Visit>
  [[nodiscard]] bool any_arc(NodeId root, Visit visit) const {
    for (NodeId node = root; node != kNone; node = next_members_[node]) {
      if (any_arc_from(node, visit)) return true;
    }
    return false;
  }

  /// The same for those that leave one node.
  template <class Visit>
  [[nodiscard]] bool any_arc_from(NodeId node, Visit visit) const {
    for (ArcId arc = product_.first_arc[node]; arc < product_.first_arc[node + 1]; ++arc) {
      if (!removed_[arc] && roots_[product_.arcs[arc].target] == roots_[node] && visit(node, arc)) {
        return true;
      }
    }
    return false;
  }

  /// Components keep their members until `split` is called.
  void remove(ArcId arc) { removed_[arc] = true; }
  /// Replaces a component by those into which it has fallen.
  void split(NodeId root);

 private:
  struct Visit {
    NodeId node;
    ArcId next_arc;
    std::uint32_t index;
  };

  void explore(NodeId start);
  void enter(NodeId node);
  void collect(NodeId first_entered);

  const Product& product_;
  Allowance& allowance_;
  std::vector<bool> removed_;
  std::vector<NodeId> roots_, next_members_;
  /// Tarjan's low links: 0 for a node to be explored, `kNone` for one that is in a component.
  std::vector<std::uint32_t> lows_;
  std::vector<NodeId> stack_, members_;
  std::vector<Visit> visits_;
};

}  // namespace assay::checker::liveness
