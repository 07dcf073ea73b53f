#include "Files.h"
#include "Records.h"
#include "Strings.h"
#include <cerrno>
#include <csignal>
#include <fcntl.h>
#include <filesystem>
#include <fstream>
#include <sstream>
#include <sys/wait.h>
#include <unistd.h>

namespace cutidy::verify {

namespace fs = std::filesystem;

static constexpr const char *ScratchPrefix = "cutidy-verify-";
static constexpr uintmax_t LargeFile = uintmax_t(256) << 20;

std::optional<std::string> loadFile(const std::string &Path) {
  std::error_code Error;
  std::ifstream In;
  if (fs::is_regular_file(Path, Error))
    In.open(Path, std::ios::binary);
  if (!In.is_open())
    return std::nullopt;
  std::ostringstream Text;
  Text << In.rdbuf();
  return Text.str();
}

bool storeFile(const std::string &Path, const std::string &Text) {
  std::error_code Error;
  fs::create_directories(fs::path(Path).parent_path(), Error);
  std::string Temporary = Path + ".cutidy-new";
  std::ofstream Out(Temporary, std::ios::binary);
  Out << Text;
  Out.close();
  if (Out)
    fs::rename(Temporary, Path, Error);
  return Out && !Error;
}

bool staysInside(const std::string &Path) {
  fs::path Normal = fs::path(Path).lexically_normal();
  return !Normal.empty() && Normal.is_relative() && *Normal.begin() != "..";
}

bool isCode(const std::string &Path) {
  return isOneOf(fs::path(Path).extension().string(),
                 {".c", ".cc", ".cpp", ".cxx", ".cu", ".h", ".hh", ".hpp", ".hxx", ".cuh", ".inl"});
}

static bool isLeftOut(const fs::path &Entry) {
  std::error_code Error;
  std::string Name = Entry.filename().string();
  return isOneOf(Name, {".git", ".hg", ".svn", "CMakeCache.txt", "CMakeFiles"}) ||
         beginsWith(Name, ScratchPrefix) || fs::exists(Entry / PlanFileName, Error) ||
         (fs::exists(Entry / "CMakeCache.txt", Error) &&
          !fs::exists(Entry / "CMakeLists.txt", Error));
}

/// The entries under a folder, as paths from it, each folder before what it holds.
static std::vector<fs::path> entriesOf(const Tree &From) {
  if (!From.Only.empty())
    return {From.Only.begin(), From.Only.end()};
  std::vector<fs::path> Entries;
  std::error_code Error;
  for (fs::recursive_directory_iterator
           It(From.Root, fs::directory_options::skip_permission_denied, Error),
       End;
       It != End; It.increment(Error)) {
    if (isLeftOut(It->path()))
      It.disable_recursion_pending();
    else
      Entries.push_back(It->path().lexically_relative(From.Root));
  }
  return Entries;
}

std::vector<std::string> filesOf(const Tree &From) {
  std::vector<std::string> Files;
  std::error_code Error;
  for (const fs::path &Entry : entriesOf(From))
    if (fs::is_regular_file(From.Root / Entry, Error))
      Files.push_back(Entry.string());
  return Files;
}

static void copyKeepingTime(const fs::path &From, const fs::path &To, std::error_code &Error) {
  // Equal times keep make from regenerating configure scripts and the like.
  if (fs::copy_file(From, To, Error))
    fs::last_write_time(To, fs::last_write_time(From, Error), Error);
}

static std::string copyEntries(const Tree &From, const fs::path &To, OutsideLinks Links,
                               std::vector<fs::path> Entered) {
  std::error_code Error;
  fs::path Root = fs::canonical(From.Root, Error);
  Entered.push_back(Root);
  std::vector<fs::path> Entries = entriesOf(From);
  fs::create_directories(To, Error);
  for (const fs::path &Entry : Entries) {
    fs::path Source = Root / Entry, Copy = To / Entry;
    std::error_code Ignored;
    fs::create_directories(Copy.parent_path(), Ignored);
    fs::path Target = fs::canonical(Source, Ignored);
    auto HoldsEntered = [&](const fs::path &Folder) {
      return staysInside(Folder.lexically_relative(Target).string());
    };
    bool IsOutside = Entered.size() > 1 || !staysInside(Target.lexically_relative(Root).string());
    if (Target.empty()) {
      fs::copy_symlink(Source, Copy, Ignored); // The build may create what it points to.
    } else if (IsOutside && Links == OutsideLinks::CopySmall &&
               fs::is_regular_file(Target, Ignored) && fs::file_size(Target, Ignored) > LargeFile) {
      fs::create_symlink(Target, Copy, Error);
    } else if (!fs::is_symlink(Source, Ignored) || !From.Only.empty()) {
      if (fs::is_directory(Source, Ignored))
        fs::create_directory(Copy, Error);
      else if (fs::is_regular_file(Source, Ignored))
        copyKeepingTime(Source, Copy, Error);
    } else if (staysInside(Target.lexically_relative(Root).string())) {
      fs::create_symlink(Target.lexically_relative(Source.parent_path()), Copy, Error);
    } else if (fs::is_regular_file(Target, Ignored)) {
      copyKeepingTime(Target, Copy, Error);
    } else if (fs::is_directory(Target, Ignored) &&
               std::none_of(Entered.begin(), Entered.end(), HoldsEntered)) {
      if (std::string Problem = copyEntries({Target.string(), {}}, Copy, Links, Entered);
          !Problem.empty())
        return Problem;
    }
    if (Error)
      return "cannot copy " + Source.string() + " to " + Copy.string() + ": " + Error.message();
  }
  return Error ? "cannot copy " + From.Root + " to " + To.string() + ": " + Error.message() : "";
}

std::string copyTree(const Tree &From, const std::string &To, OutsideLinks Links) {
  return copyEntries(From, To, Links, {});
}

Scratch::Scratch(bool Keep) {
  std::error_code Error;
  fs::path Parent = fs::canonical(fs::temp_directory_path(Error), Error);
  std::string Name = (Parent / ScratchPrefix).string() + "XXXXXX";
  if (Error || !mkdtemp(Name.data()))
    return;
  Path = Name;
  int Pipe[2];
  if (Keep || pipe2(Pipe, O_CLOEXEC) != 0)
    return;
  // The pipe closes once this process and the supervisors of its commands have all ended.
  Janitor = fork();
  if (Janitor == 0) {
    setsid();
    for (int Descriptor : {0, 1, 2, Pipe[1]})
      close(Descriptor);
    for (char Byte; read(Pipe[0], &Byte, 1) < 0 && errno == EINTR;) {
    }
    fs::remove_all(Path, Error);
    _exit(0);
  }
  close(Pipe[0]);
  Lifeline = Pipe[1];
}

Scratch::~Scratch() {
  if (Lifeline >= 0)
    close(Lifeline);
  if (Janitor > 0)
    waitpid(Janitor, nullptr, 0);
}

} // namespace cutidy::verify
