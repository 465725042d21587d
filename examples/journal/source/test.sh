#!/bin/sh
set -eu
source=$(cd "$(dirname "$0")" && pwd)
cd "$(mktemp -d)"
g++ -std=c++17 -pthread "$source/journal.cpp" "$source/journal_test.cpp" -o journal_test
./journal_test
