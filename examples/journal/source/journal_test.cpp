#include "journal.hpp"

#include <fstream>
#include <iostream>
#include <iterator>
#include <string>

int main() {
  const std::string path = "journal_test.log";
  Journal journal(path);
  journal.commit(journal.append("one"));
  journal.append("two");
  journal.commit(journal.append("three"));

  std::ifstream file(path);
  const std::string text(std::istreambuf_iterator<char>(file), {});
  if (text != "one\ntwo\nthree\n") {
    std::cerr << "the file holds: " << text << '\n';
    return 1;
  }
  return 0;
}
