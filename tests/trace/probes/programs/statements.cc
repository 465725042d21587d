#include <assay_probe.h>

#include <atomic>
#include <cstdio>
#include <map>
#include <memory>
#include <queue>
#include <set>
#include <string>
#include <tuple>
#include <vector>
#if __cplusplus >= 201703L
#include <optional>
#endif

extern "C" int walk(void);

class Shelf {
 public:
  enum class State { Open, Shut };

  int& slot() { return slots_[0]; }
  bool shut() const { return shut_; }
  void fill() { slots_.push_back(8); }
  void fail() { slots_.at(9) = 1; }
  void finish() { return fill(); }

  std::unique_ptr<int> take() {
    std::unique_ptr<int> box(new int(5));
    return box;
  }

  void run() {
    const char* raw = R"x(slot() = 3; )" )x";
    slot() = 3;
    std::unique_ptr<int> owned = take();
    if (bits_.low && !shut()) finish();
    try {
      fail();
    } catch (...) {
      std::printf("%d %d %c\n", slots_[0], *owned, raw[0]);
    }
  }

 private:
  struct {
    unsigned low : 1;
  } bits_{1};
  std::vector<int> slots_{7};
  std::atomic<bool> shut_{false};
  std::map<std::string, std::set<int>> index_{{"a/b", {2, 1}}};
  std::queue<std::pair<int, State>> queue_{{{1, State::Shut}}};
};

int main() {
  Shelf shelf;
  assay_name_thread("main");
  assay_name(&shelf, "shelf");
  assay_log("Start", assay_record("seed", assay_seed()), assay_record("open", true));
  shelf.run();
#if __cplusplus >= 201703L
  assay_log("Maybe", assay_record("v", assay_tuple(std::optional<int>(), std::optional<int>(1))));
#endif
  walk();
}
