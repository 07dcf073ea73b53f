// Chooses and builds the precompiled headers for a unit.
//
// A *layer* is a precompiled header on top of the layers under it. A stack of them serves any unit
// that reads all its files with the same signatures, in whatever order and through whichever
// headers. What the stack lacks is parsed in its place.

#pragma once

#include "tool/cache/DiskCache.h"
#include "tool/parse/headers/IncludeScan.h"
#include "llvm/ADT/BitVector.h"

namespace cutidy {

struct LayerStack {
  std::vector<std::string> Headers; ///< Bottom first, all mounted.
  llvm::BitVector Precompiled;      ///< For each file of the scan.
  bool Complete = false;            ///< No further layer would be worth its cost.
};

/// Builds what other units have wanted too, and what is slow to parse even once. If `Eager`, builds
/// the rest as well.
LayerStack stackLayers(const IncludeScan &Scan, const clang::CompilerInvocation &Invocation,
                       IncludeScanner &Scanner, UnitFiles &Files, const DiskCache &Cache,
                       bool Eager);

/// False if it has been dropped from the cache.
bool mountLayer(const std::string &Header, UnitFiles &Files, const DiskCache &Cache);

/// Also mounts it. Returns its name.
std::string storeLayer(std::unique_ptr<llvm::MemoryBuffer> Header, UnitFiles &Files,
                       const DiskCache &Cache);

/// Raise it when a change to this folder alters what is stored, which outlives a build of the tool.
inline constexpr llvm::StringLiteral HeaderCacheVersion = "8";

} // namespace cutidy
