// Helpers for the JSON that users keep.

#pragma once

#include "llvm/Support/JSON.h"

namespace cutidy {

/// json::parse, which recurses, behind a limit of 64 levels of nesting.
llvm::Expected<llvm::json::Value> parseJson(llvm::StringRef Text);

/// Parses an object whose "version" is 1. `Kind` is for messages, as in "baseline".
llvm::Expected<llvm::json::Value> parseVersionedJson(llvm::StringRef Text, llvm::StringRef Kind);

/// The text, with U+FFFD for bytes that JSON cannot hold.
std::string validUtf8(llvm::StringRef Text);

} // namespace cutidy
