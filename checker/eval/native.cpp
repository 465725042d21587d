#include "checker/eval/native.hpp"

#include <algorithm>

namespace assay::checker {
namespace {

class NativeCall final : public Node {
 public:
  NativeCall(const Native& native, Nodes arguments)
      : native_(native), arguments_(std::move(arguments)) {
    is_lazy = native.trait == Native::Trait::Lazy ||
              (native.contains != nullptr &&
               std::any_of(arguments_.begin(), arguments_.end(),
                           [](const Node* argument) { return argument->is_lazy; }));
  }

  bool holds(Context& context, Frame frame) const override {
    return located([&] { return to_boolean(NativeCall::eval(context, frame)); });
  }

  bool contains(Context& context, Frame frame, Value element) const override {
    if (native_.contains == nullptr) {
      return Node::contains(context, frame, element);
    }
    return native_.contains({context, frame, arguments_.data()}, element);
  }

 protected:
  Value eval(Context& context, Frame frame) const override {
    context.impure |= native_.trait >= Native::Trait::Impure;
    return located([&] { return native_.evaluate({context, frame, arguments_.data()}); });
  }

 private:
  Native native_;
  Nodes arguments_;
};

}  // namespace

NodePtr make_native(const Native& native, Nodes arguments) {
  return std::make_unique<NativeCall>(native, std::move(arguments));
}

}  // namespace assay::checker
