// What a check has to say about one place in the code.

#pragma once

#include "clang-tidy/ClangTidyCheck.h"
#include <optional>
#include <string>
#include <vector>

namespace cutidy {

enum class Safety {
  Safe,  ///< There is one right repair, and its preconditions are proved.
  Unsafe ///< A likely repair, a new error path, or a migration.
};

struct Repair {
  Safety Level = Safety::Unsafe;
  std::string Title; ///< Imperative and lower case: "sort on the device".
  std::vector<clang::FixItHint> Edits;
};

struct Remark {
  clang::SourceLocation Where;
  std::string Text;
};

struct Diagnosis {
  clang::SourceRange Where; ///< The finding points at its beginning.
  std::string Message;
  std::vector<Remark> Notes; ///< History, oldest first, then advice.
  std::optional<Repair> Fix;
};

/// Hands a diagnosis to clang-tidy in the form that Catalog.h describes.
void emit(clang::tidy::ClangTidyCheck &Check, const Diagnosis &D, const clang::SourceManager &SM);

} // namespace cutidy
