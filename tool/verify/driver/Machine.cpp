#include "Machine.h"
#include "Files.h"
#include "Outputs.h"
#include "Process.h"
#include "Strings.h"
#include <cstdlib>

namespace cutidy::verify {

static void addToolkitToPath(const std::string &ToolkitBin) {
  const char *Old = std::getenv("PATH");
  std::string Path = Old ? Old : "/usr/bin:/bin";
  if (!ToolkitBin.empty())
    Path += ":" + ToolkitBin;
  for (const char *Variable : {"CUDA_HOME", "CUDA_PATH"})
    if (const char *Root = std::getenv(Variable))
      Path += ":" + std::string(Root) + "/bin";
  setenv("PATH", (Path + ":/usr/local/cuda/bin").c_str(), 1);
}

std::optional<Machine> findMachine(const std::string &ToolkitBin) {
  addToolkitToPath(ToolkitBin);
  Scratch Folder(/*Keep=*/false);
  auto Ask = [&](const std::string &Line) -> std::string {
    std::string Answer = Folder.path() + "/answer";
    if (Folder.path().empty() || !Process({Line, "/", {}, 60, Answer, "/dev/null"}).wait().passed())
      return "";
    return loadFile(Answer).value_or("");
  };

  const char *Visible = std::getenv("CUDA_VISIBLE_DEVICES");
  std::vector<std::string> Devices = splitAt(Visible ? Visible : "0", ',');
  if (Devices.empty() || beginsWith(Devices[0], "-"))
    return std::nullopt;
  // nvidia-smi does not take the name of a MIG slice.
  std::string Smi = "nvidia-smi -i " + shellWord(beginsWith(Devices[0], "MIG") ? "0" : Devices[0]);
  std::vector<std::string> Fields =
      splitAt(Ask(Smi + " --query-gpu=name,driver_version,compute_cap --format=csv,noheader"), ',');
  if (Fields.size() != 3)
    return std::nullopt;

  Machine Found;
  Found.Gpu = excerpt(Fields[0]);
  Found.Driver = excerpt(Fields[1]);
  Found.Architecture = replaced(excerpt(Fields[2]), ".", "");
  Found.ReadsPageableMemory = Pattern("Addressing Mode *: *(HMM|ATS)").matches(Ask(Smi + " -q"));
  Found.Toolkit = Pattern(", V([0-9.]+)").capture(Ask("nvcc --version")).value_or("");
  Found.Sanitizer =
      Pattern("Version ([0-9.]+)").capture(Ask("compute-sanitizer --version")).value_or("");
  return Found;
}

} // namespace cutidy::verify
