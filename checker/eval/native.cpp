#include "checker/eval/native.hpp"

namespace assay::checker {

NodePtr make_native(const Native& native, Nodes arguments) {
  return (native.make != nullptr ? native.make : NativeCall<>::make)(native, std::move(arguments));
}

}  // namespace assay::checker
