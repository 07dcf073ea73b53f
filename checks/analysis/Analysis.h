// Analyzes a whole translation unit, once, for all the checks that listen.

#pragma once

#include "checks/analysis/Knowledge.h"
#include "checks/analysis/Store.h"

namespace cutidy {

/// Facts and the values in them stay valid for as long as `Values` does.
void analyzeUnit(Store &Values, const AnalysisOptions &Options,
                 llvm::ArrayRef<FactListener *> Listeners);

} // namespace cutidy
