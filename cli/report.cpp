#include "report/report.hpp"

#include <iostream>

#include "cli/command.hpp"

namespace assay::cli {

void declare_report(Command& command) {
  auto& run = command.keep<std::string>();
  command.required("RUN", &run, "The run's folder");
  command.optional("--format", &command.keep<std::string>(), "The format (md)", {"md"});
  command.run = [&] {
    const workspace::RunFolder folder{run};
    const auto store = open_store(folder, workspace::Store::Access::Read);
    std::cout << report::markdown(folder, load_record(*store));
    return 0;
  };
}

}  // namespace assay::cli
