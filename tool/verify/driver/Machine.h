// The GPU, driver and toolkit that a verdict is about.

#pragma once

#include "Plan.h"
#include <optional>

namespace cutidy::verify {

/// Asks nvidia-smi, nvcc and compute-sanitizer, after adding the toolkit's folder to the end of
/// this process's PATH. ToolkitBin may be empty. Nothing if there is no GPU.
std::optional<Machine> findMachine(const std::string &ToolkitBin);

} // namespace cutidy::verify
