#include "tool/report/CheckPage.h"
#include "tool/core/Installation.h"
#include "tool/core/Text.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace cutidy {

Expected<CheckPage> readCheckPage(StringRef Check) {
  CheckPage Page;
  if (Error Problem =
          readText(checkPagesDir() + "/" + Check.str() + ".md", 1 << 20).moveInto(Page.Markdown))
    return Problem;
  llvm::erase(Page.Markdown, '\r');
  SmallVector<StringRef> Words;
  SplitString(StringRef(Page.Markdown).split('\n').second.ltrim().split("\n\n").first, Words);
  Page.Summary = join(Words, " ");
  size_t Stop = Page.Summary.find(". ");
  Page.Headline = Stop == std::string::npos ? Page.Summary : Page.Summary.substr(0, Stop + 1);
  return Page;
}

} // namespace cutidy
