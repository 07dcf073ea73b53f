// Files, copies of trees, and the scratch folder.

#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace cutidy::verify {

std::optional<std::string> loadFile(const std::string &Path);
/// Replaces the file, read-only or not, and makes its folder.
bool storeFile(const std::string &Path, const std::string &Text);
/// The path is relative and does not climb out of the folder that it starts from.
bool staysInside(const std::string &Path);
/// By its extension, the file is C, C++ or CUDA.
bool isCode(const std::string &Path);

/// The files that make up a project.
struct Tree {
  std::string Root;
  std::vector<std::string> Only; ///< Paths from the root. None: everything.
};

/// The regular files that copyTree copies, as paths from the root.
std::vector<std::string> filesOf(const Tree &From);

/// What a link out of the tree leads to is copied, so that a build cannot write through it. On this
/// machine, large files there can stay links: they are data sets, not build products.
enum class OutsideLinks { CopySmall, CopyAll };

/// Leaves out version control, CMake build folders, whose paths name the original, and bundles.
/// Links within the tree come to point into the copy. Returns what went wrong, or nothing.
std::string copyTree(const Tree &From, const std::string &To, OutsideLinks Links);

/// A temporary folder that is removed even if this process is killed.
class Scratch {
public:
  explicit Scratch(bool Keep);
  ~Scratch();
  Scratch(const Scratch &) = delete;
  Scratch &operator=(const Scratch &) = delete;

  /// Empty if none could be made.
  const std::string &path() const { return Path; }

private:
  std::string Path;
  int Lifeline = -1, Janitor = -1;
};

} // namespace cutidy::verify
