assay_library(checker)
assay_embed(assay_checker assay::checker library_modules ${CMAKE_CURRENT_SOURCE_DIR}/stdlib/modules *.tla)
target_link_libraries(assay_checker PUBLIC Threads::Threads PRIVATE nlohmann_json::nlohmann_json)
