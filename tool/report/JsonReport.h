#pragma once

#include "tool/core/Finding.h"
#include "llvm/Support/Error.h"

namespace cutidy {

/// The findings of a report that --format=json wrote. Relative paths in it start at the current
/// folder.
llvm::Expected<std::vector<Finding>> readJsonReport(llvm::StringRef Path);

} // namespace cutidy
