// docs/checks/NAME.md, the one source for the manual, `explain` and help in reports and editors.

#pragma once

#include "llvm/Support/Error.h"
#include <string>

namespace cutidy {

struct CheckPage {
  std::string Markdown; ///< The whole page.
  std::string Summary;  ///< The paragraph under the title, on one line.
  std::string Headline; ///< Its first sentence.
};

llvm::Expected<CheckPage> readCheckPage(llvm::StringRef Check);

} // namespace cutidy
