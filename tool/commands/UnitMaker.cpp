#include "tool/commands/UnitMaker.h"
#include "tool/commands/Files.h"
#include "tool/commands/Translate.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace cutidy {

/// The command of the nearest file of the same language, in the file's folder or one above it. A
/// header, which any file may include, takes that of the nearest CUDA file anywhere.
const Database::Entry *UnitMaker::neighbourOf(const std::string &File, const Database &Commands) {
  const Language Wanted = isHeader(File) ? Language::Cuda : languageOf(File);
  const Database::Entry *Best = nullptr;
  ptrdiff_t BestLength = 0;
  for (const Database::Entry &Entry : Commands.entries()) {
    if (languageOf(Entry.File) != Wanted ||
        !(isHeader(File) || isWithin(File, sys::path::parent_path(Entry.File))))
      continue;
    ptrdiff_t Length = std::ranges::mismatch(File, Entry.File).in1 - File.begin();
    if (Length > BestLength)
      std::tie(Best, BestLength) = std::pair(&Entry, Length);
  }
  return Best;
}

std::optional<Toolkit> UnitMaker::toolkitNamedBy(const CompileFlags &Flags) {
  const std::string &Name = Flags.CudaPath.empty() ? Flags.Nvcc : Flags.CudaPath;
  if (Name.empty())
    return std::nullopt;
  auto [Position, IsNew] = NamedToolkits.try_emplace(Name);
  if (IsNew)
    Position->second = Flags.CudaPath.empty() ? toolkitOf(Name) : toolkitAt(Name);
  return Position->second;
}

Expected<Toolkit> UnitMaker::toolkitFor(const CompileFlags &Flags, const Database *Commands) {
  if (std::optional<Toolkit> Named = toolkitNamedBy(Flags))
    return *Named;
  if (auto Known = DefaultToolkits.find(Commands); Known != DefaultToolkits.end())
    return Known->second;
  // A host file is read with the toolkit of the CUDA files that it is linked with.
  if (Commands)
    for (const Database::Entry &Entry : Commands->entries())
      if (languageOf(Entry.File) == Language::Cuda)
        if (std::optional<CompileFlags> Other = expectedToOptional(Entry.flags()))
          if (std::optional<Toolkit> Named = toolkitNamedBy(*Other))
            return DefaultToolkits[Commands] = *Named;
  Expected<Toolkit> Found = findToolkit();
  if (Found)
    DefaultToolkits[Commands] = *Found;
  return Found;
}

/// How far a search for headers may go: the checkout, or else the folders that build files, the
/// user's argument or the working directory mark as one project.
std::string UnitMaker::projectRoot(StringRef File, StringRef Named) const {
  static constexpr StringRef Marks[] = {"CMakeLists.txt", "Makefile",     "meson.build", "setup.py",
                                        "pyproject.toml", ".cutidy.yaml", "include"};
  SmallString<128> Home;
  sys::path::home_directory(Home);
  StringRef Root = sys::path::parent_path(File);
  for (StringRef Above = Root; Above.count('/') > 0 && Above != "/" && Above != Home;
       Above = sys::path::parent_path(Above)) {
    if (isRepositoryRoot(Above))
      return Above.str();
    // A folder such as /tmp, /usr or /home holds many projects.
    bool IsMarked = Above.count('/') > 1 && Above != "/usr/local" &&
                    (Above == WorkingDirectory || any_of(Marks, [&](StringRef Mark) {
                       return sys::fs::exists(Above + "/" + Mark);
                     }));
    if (IsMarked || Above == Named)
      Root = Above;
  }
  return Root.str();
}

Expected<UnitMaker::Made> UnitMaker::make(const std::string &File, const Database *Commands,
                                          const std::string &Named) {
  Made Product;
  Unit &Result = Product.Result;
  Result.File = File;
  Result.Directory = WorkingDirectory;

  CompileFlags Flags;
  const Database::Entry *Listed = Commands ? Commands->find(File) : nullptr;
  if (Listed) {
    Result.Database = Commands->path();
    if (sys::fs::is_directory(Listed->Directory))
      Result.Directory = Listed->Directory;
    if (Error Failure = Listed->flags().moveInto(Flags))
      Result.Problem = "cannot read its command: " + toString(std::move(Failure));
  } else if (const Database::Entry *Neighbour = Commands ? neighbourOf(File, *Commands) : nullptr) {
    Flags = expectedToOptional(Neighbour->flags()).value_or(Flags);
  }
  if (Error Failure = addNvccFlags(ExtraFlags, WorkingDirectory, Flags))
    return Failure;
  if (Error Failure = toolkitFor(Flags, Commands).moveInto(Result.Cuda))
    return Failure;

  IncludeGraph::Reach Reach = Listed
                                  ? Graph.follow(File, Flags)
                                  : Graph.infer(File, Flags, Result.Cuda, projectRoot(File, Named));
  Flags.Lang = languageOf(File, Flags.Lang);
  if (Flags.Lang == Language::Unknown || (!Listed && Reach.HasCudaSyntax))
    Flags.Lang = Language::Cuda;
  Product.UsesCuda = Flags.Lang == Language::Cuda || Reach.UsesCuda;
  Product.Headers = std::move(Reach.Headers);
  Result.ClangArgs = clangArgs(Flags, Result.Cuda);
  Result.NvccFlags = nvccFlags(Flags);
  return Product;
}

} // namespace cutidy
