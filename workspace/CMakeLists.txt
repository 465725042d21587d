find_package(Boost REQUIRED COMPONENTS filesystem)
find_package(OpenSSL REQUIRED COMPONENTS Crypto)
find_package(spdlog REQUIRED)
find_package(SQLite3 REQUIRED)

assay_library(workspace)
assay_embed(assay_workspace assay::workspace embedded_files ${CMAKE_CURRENT_SOURCE_DIR} *.sql *.sh)
target_link_libraries(
  assay_workspace PRIVATE Boost::filesystem nlohmann_json::nlohmann_json OpenSSL::Crypto
                          spdlog::spdlog SQLite::SQLite3 Threads::Threads)
