// Clang takes a few hundred megabytes in small pieces and gives little back, so about a tenth of a
// parse goes to the kernel handing out pages. These are hints, and do nothing outside glibc.

#pragma once

#include <cstddef>
#include <thread>

namespace cutidy {

/// Makes the process allocate from one stretch of huge pages. What it never touches costs nothing.
void reserveHeap();

/// Has another core fetch the pages for the next so many bytes, until the thread is destroyed.
[[nodiscard]] std::jthread fetchHeapAhead(size_t Bytes);

} // namespace cutidy
