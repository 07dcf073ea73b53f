// What is known about code that a path cannot see: from the settings, from the rest of the unit,
// and from other files.

#pragma once

#include "checks/domains/allocations/Beliefs.h"
#include "checks/domains/allocations/CrossFileCalls.h"
#include "checks/domains/allocations/PointerSources.h"

namespace cutidy {

struct Knowledge {
  Knowledge(Store &Values, const llvm::StringMap<Space> &ListedSources, UnitExchange *Exchange)
      : Others(Values.AST, Exchange), Places(Values, Others), Sources(Others, ListedSources),
        Calls(Values, Others) {}

  OtherFiles Others;
  Beliefs Places;
  PointerSources Sources;
  CrossFileCalls Calls;

  /// Whether faults count that the callers may never bring about.
  bool IsStrict = false;
  /// False while functions are only run to learn about them, with arguments that nobody passes.
  bool NotesCallers = false;
  bool ThrowEndsProgram = false;
  bool UsesManaged = false;
  /// Where the unit uses managed memory at all, a device_ptr may point to that.
  Space spaceOfDevicePointers() const {
    return UsesManaged ? Space::DeviceAccessible : Space::Device;
  }
  /// The definitions that make numbers from numbers, and lead to no CUDA work.
  llvm::DenseSet<const clang::FunctionDecl *> Calculations;
  /// The globals that the unit may write, and those whose address a static table holds.
  llvm::DenseSet<const clang::Decl *> WrittenGlobals, TabledGlobals;
};

} // namespace cutidy
