find_package(GTest REQUIRED)

# Makes the program NAME_tests from every .cpp file below tests/NAME, linked to the other arguments.
function(assay_tests name)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${name}/*.cpp)
  if(NOT sources)
    return()
  endif()
  add_executable(${name}_tests ${sources})
  target_compile_options(${name}_tests PRIVATE -O0)
  target_compile_definitions(${name}_tests PRIVATE ASSAY_TESTS_DIR="${CMAKE_CURRENT_SOURCE_DIR}")
  target_link_libraries(${name}_tests PRIVATE ${ARGN} nlohmann_json::nlohmann_json GTest::gmock_main)
  add_test(NAME ${name} COMMAND ${name}_tests --gtest_brief=1)
endfunction()

assay_tests(checker assay_checker)
assay_tests(trace assay_trace)
assay_tests(workspace assay_workspace)
assay_tests(agent assay_agent)
assay_tests(report assay_report)

find_package(PkgConfig REQUIRED)
pkg_check_modules(httplib REQUIRED IMPORTED_TARGET cpp-httplib)
target_link_libraries(agent_tests PRIVATE PkgConfig::httplib)
