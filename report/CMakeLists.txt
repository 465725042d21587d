assay_library(report)
assay_embed(assay_report assay::report template_files ${CMAKE_CURRENT_SOURCE_DIR}/templates *.md)
target_link_libraries(assay_report PUBLIC assay_workspace PRIVATE nlohmann_json::nlohmann_json)
