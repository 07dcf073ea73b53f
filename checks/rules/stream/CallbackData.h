// A local variable that is gone before the callback which is given its address runs.

#pragma once

#include "checks/domains/effects/ModelledCall.h"
#include "checks/framework/Diagnosis.h"

namespace cutidy {

std::optional<Diagnosis> findShortLivedData(const ModelledCall &Call, clang::ASTContext &AST);

} // namespace cutidy
