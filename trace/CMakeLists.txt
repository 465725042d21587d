assay_library(trace)
assay_embed(assay_trace assay::probes runtime_files ${CMAKE_CURRENT_SOURCE_DIR}/probes/runtime *.h *.py)
target_link_libraries(assay_trace PUBLIC assay_checker PRIVATE nlohmann_json::nlohmann_json)
