#include "tool/verify/Bundle.h"
#include "tool/core/Installation.h"
#include "tool/core/Text.h"
#include "tool/verify/driver/Records.h"
#include "llvm/Support/FileSystem.h"

using namespace llvm;

namespace cutidy::verify {

Error checkBundleFolder(StringRef Folder) {
  if (!sys::fs::exists(Folder))
    return Error::success();
  std::error_code Problem;
  if (sys::fs::directory_iterator(Folder, Problem) != sys::fs::directory_iterator() || Problem)
    return failure("--bundle: " + Folder + " exists and is not an empty folder");
  return Error::success();
}

Error writeBundle(const Plan &P, const Tree &Project, StringRef Folder) {
  std::string Bundle = Folder.str();
  if (std::error_code Problem = sys::fs::create_directories(Bundle))
    return failure("cannot make " + Bundle + ": " + Problem.message());
  // The plan comes first, as it is what keeps a bundle within the project out of the copy.
  if (Error Problem = writeAtomically(Bundle + "/" + PlanFileName, encodePlan(P)))
    return Problem;
  const std::pair<Tree, const char *> Parts[] = {
      {Project, "/project"},
      {{runtimeIncludeDir() + "/cutidy"}, "/include/cutidy"},
      {{verifyDriverDir()}, "/driver"}};
  for (const auto &[From, To] : Parts)
    if (std::string Problem = copyTree(From, Bundle + To, OutsideLinks::CopyAll); !Problem.empty())
      return failure(Problem);
  // The script comes last, so that half a bundle cannot be run.
  if (std::error_code Problem = sys::fs::rename(Bundle + "/driver/run.sh", Bundle + "/run.sh"))
    return failure("cannot write " + Bundle + "/run.sh: " + Problem.message());
  return Error::success();
}

Error readResult(StringRef Path, Plan &P, Result &R) {
  std::string File = Path.str();
  if (sys::fs::is_directory(Path)) {
    File += std::string("/") + ResultFileName;
    if (!sys::fs::exists(File))
      return failure(Path + " holds no result; run 'sh run.sh' in the bundle on a GPU machine");
  }
  Expected<std::string> Text = readBytes(File);
  if (!Text)
    return Text.takeError();
  if (std::string Problem = decodeResult(*Text, P, R); !Problem.empty())
    return failure("cannot read " + File + ": " + Problem);
  return Error::success();
}

} // namespace cutidy::verify
