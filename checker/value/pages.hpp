#pragma once

#include <cstddef>
#include <memory_resource>

namespace assay::checker {

/// Memory for tables that are probed at random. Large blocks lie on huge pages where the system
/// has them, since such a table otherwise spends its time on address translation.
std::pmr::memory_resource* table_memory();

}  // namespace assay::checker
