// A loop over several devices, or over their streams, that never makes each one's device current.
//
// The number of devices is seldom known, so no path tells the turns of such loops apart.

#pragma once

#include "checks/framework/Diagnosis.h"

namespace cutidy {

std::vector<Diagnosis> findLoopsOnOneDevice(clang::ASTContext &AST);

} // namespace cutidy
