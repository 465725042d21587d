# scripts/fuzz builds the fuzzers. This target only tells editors and the linter how they compile.
add_library(fuzz_targets OBJECT EXCLUDE_FROM_ALL config.cpp module.cpp trace.cpp)
target_include_directories(fuzz_targets PRIVATE ${PROJECT_SOURCE_DIR})
