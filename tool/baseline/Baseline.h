// The findings that a project has accepted for now, so that only new ones fail its builds.

#pragma once

#include "tool/core/SourceTexts.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"

namespace cutidy {

/// A line of code without its white space and comments.
std::string codeKey(llvm::StringRef Line);

class Baseline {
public:
  /// The findings of one check, in one file, on lines that read alike.
  struct Entry {
    std::string Path; ///< From the root.
    std::string Check;
    std::string Code;
    uint64_t Count = 1;
    /// For each finding, "BEFORE:AFTER": hashes of the lines around it. They only decide which
    /// of several alike findings is the new one.
    std::vector<std::string> Context;

    bool operator==(const Entry &) const = default;
  };

  struct Comparison {
    std::vector<bool> Known;      ///< For each finding.
    std::vector<Entry> Unmatched; ///< With the count that was left over.
  };

  /// An empty baseline that is to be stored at the absolute path `File`, for the project in the
  /// folder `ProjectRoot`.
  Baseline(llvm::StringRef File, llvm::StringRef ProjectRoot);

  /// A baseline that was written inside its project knows where the root is. For one kept
  /// elsewhere, `ProjectRoot` says.
  static llvm::Expected<Baseline> read(llvm::StringRef File, llvm::StringRef ProjectRoot);
  static llvm::Expected<Baseline> parse(llvm::StringRef Text, llvm::StringRef File,
                                        llvm::StringRef ProjectRoot);
  std::string text() const;

  /// Accepts these findings, in place of any entries for the same code.
  void record(llvm::ArrayRef<Finding> Findings, SourceTexts &Texts);
  void removeIf(llvm::function_ref<bool(const Entry &)> Unwanted);

  Comparison compare(llvm::ArrayRef<Finding> Findings, SourceTexts &Texts) const;
  /// Leaves only the new findings.
  void removeKnown(std::vector<Finding> &Findings, SourceTexts &Texts) const;

  std::vector<Entry> entries() const;
  /// Absolute.
  std::string fileOf(const Entry &Each) const;

private:
  using Key = std::tuple<std::string, std::string, std::string>; ///< Path, check and codeKey.

  std::map<Key, std::vector<size_t>> group(llvm::ArrayRef<Finding> Findings) const;

  std::string Root;
  std::optional<std::string> RootFromFile; ///< Nothing if the file lies outside the project.
  std::map<Key, Entry> Entries;
};

} // namespace cutidy
