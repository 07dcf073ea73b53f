#include "tool/commands/UnitMaker.h"
#include "tool/commands/Files.h"
#include "tool/commands/Translate.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include <set>

using namespace llvm;

namespace cutidy {

static ptrdiff_t sharedLength(StringRef Left, StringRef Right) {
  return std::ranges::mismatch(Left, Right).in1 - Left.begin();
}

/// The command of the nearest file of the same language, in the file's folder or one above it. A
/// header, which any file may include, takes that of the nearest CUDA file anywhere.
static const Database::Entry *neighbourOf(const std::string &File, const Database &Commands) {
  const Language Wanted = isHeader(File) ? Language::Cuda : languageOf(File);
  const Database::Entry *Best = nullptr;
  for (const Database::Entry &Entry : Commands.entries())
    if (languageOf(Entry.File) == Wanted &&
        (isHeader(File) || isWithin(File, sys::path::parent_path(Entry.File))) &&
        (!Best || sharedLength(File, Entry.File) > sharedLength(File, Best->File)))
      Best = &Entry;
  return Best;
}

/// CMake's FindCUDA lists no CUDA file, and gives nvcc the include folders and macros of the host
/// files beside it.
static const Database::Entry *hostNeighbourOf(const std::string &File, const Database &Commands) {
  const Database::Entry *Best = nullptr;
  bool ListsCuda = false;
  for (const Database::Entry &Entry : Commands.entries()) {
    const Language Lang = languageOf(Entry.File);
    ListsCuda |= Lang == Language::Cuda;
    if ((Lang == Language::Cxx || Lang == Language::C) &&
        (!Best || sharedLength(File, Entry.File) > sharedLength(File, Best->File)))
      Best = &Entry;
  }
  return Best && (!ListsCuda || isWithin(File, sys::path::parent_path(Best->File))) ? Best
                                                                                    : nullptr;
}

/// For a file that no command names.
static Expected<CompileFlags> flagsOfLastResort(const Unit &Result, const Database *Commands) {
  CompileFlags Flags;
  if (languageOf(Result.File) != Language::Cuda && !isHeader(Result.File))
    return Flags;
  const Database::Entry *Host = Commands && Commands->mayHideNvccCommands()
                                    ? hostNeighbourOf(Result.File, *Commands)
                                    : nullptr;
  if (std::optional<CompileFlags> Own = Host ? expectedToOptional(Host->flags()) : std::nullopt) {
    Flags.IncludeDirs = Own->IncludeDirs;
    Flags.SystemDirs = Own->SystemDirs;
    Flags.Macros = Own->Macros;
    Flags.ReadFrom = Own->ReadFrom;
    if (StringRef(Own->Standard).contains("++"))
      Flags.Standard = Own->Standard;
  }
  if (Error Failure = addNvccCommand({}, Result.Directory, Flags))
    return Failure;
  return Flags;
}

/// How far a search for headers may go: the checkout, or else the folders that build files, the
/// user's argument or the working directory mark as one project.
static std::string projectRoot(StringRef File, StringRef Named, StringRef WorkingDirectory) {
  static constexpr StringRef Marks[] = {"CMakeLists.txt", "Makefile",     "meson.build", "setup.py",
                                        "pyproject.toml", ".cutidy.yaml", "include"};
  SmallString<128> Home;
  sys::path::home_directory(Home);
  StringRef Root = sys::path::parent_path(File);
  for (StringRef Above = Root; Above.count('/') > 0 && Above != "/" && Above != Home;
       Above = sys::path::parent_path(Above)) {
    if (isCheckoutRoot(Above))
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

Expected<Makefile &> UnitMaker::loadMakefile(const std::string &Path) {
  if (!Makefiles.contains(Path)) {
    Expected<std::string> Text = readSource(Path, Makefile::MaxBytes);
    if (!Text)
      return Text.takeError();
    Makefiles.try_emplace(Path, *Text, sys::path::parent_path(Path));
  }
  Makefile &Rules = Makefiles.find(Path)->second;
  if (!Rules.problem().empty())
    return createStringError("cannot read " + displayPath(Path) + ": " + Rules.problem());
  return Rules;
}

Expected<CompileFlags> UnitMaker::guessFlags(Unit &Result, const Database *Commands,
                                             StringRef Root) {
  const std::string &File = Result.File;
  if (const Database::Entry *Neighbour = Commands ? neighbourOf(File, *Commands) : nullptr)
    if (std::optional<CompileFlags> Flags = expectedToOptional(Neighbour->flags()))
      return *Flags;
  for (StringRef Above = sys::path::parent_path(File); !Above.empty() && isWithin(Above, Root);
       Above = sys::path::parent_path(Above))
    for (const char *Name : {"/GNUmakefile", "/makefile", "/Makefile"}) {
      const std::string Path = Result.BuildFiles.emplace_back(Above.str() + Name);
      if (!Tree.isFile(Path))
        continue;
      Expected<Makefile &> Rules = loadMakefile(Path);
      if (!Rules)
        return Rules.takeError();
      append_range(Result.BuildFiles, Rules->included());
      std::optional<CompileFlags> Flags = Rules->flagsFor(sys::path::filename(File));
      for (const std::string &What : Rules->warnings())
        Result.Warnings.push_back(displayPath(Path) + ": " + What + ", so flags may be missing");
      if (Flags)
        return *Flags;
      break;
    }
  return flagsOfLastResort(Result, Commands);
}

Error UnitMaker::addConfiguredFlags(const std::string &File, CompileFlags &Flags) {
  // A mistake in the settings is reported where they are read for the checks.
  for (const ConfiguredFlags &Each :
       expectedToOptional(Configured.flagsFor(File)).value_or(std::vector<ConfiguredFlags>())) {
    Expected<Words> Args = splitShellWords(join(Each.Lines, " "));
    if (Error Failure = Args ? addNvccFlags(*Args, Each.Folder, Flags) : Args.takeError())
      return createStringError("in the Flags of its settings: " + toString(std::move(Failure)));
  }
  return Error::success();
}

const SetupScript &UnitMaker::scriptAt(const std::string &Path, bool IsImported) {
  StringMap<SetupScript> &Known = IsImported ? ImportedScripts : Scripts;
  if (!Known.contains(Path))
    Known.try_emplace(Path, expectedToOptional(readSource(Path, 1 << 20)).value_or(""), IsImported);
  return Known.at(Path);
}

bool UnitMaker::addScriptFlags(Unit &Result, StringRef Root, bool MaySetStandard,
                               CompileFlags &Flags) {
  bool HasScript = false;
  for (StringRef Above = sys::path::parent_path(Result.File);
       !Above.empty() && isWithin(Above, Root); Above = sys::path::parent_path(Above)) {
    Words Args;
    for (const std::string &Path : Tree.filesIn(Above.str())) {
      if (!Path.ends_with(".py"))
        continue;
      const SetupScript &Script = scriptAt(Path, /*IsImported=*/false);
      if (!Script.buildsExtensions())
        continue;
      HasScript = true;
      const StringRef Source = StringRef(Result.File).drop_front(Above.size() + 1);
      for (const std::string &Module : Script.imports())
        if (const std::string Helper = (Above + "/" + Module).str();
            sys::fs::is_regular_file(Helper)) {
          Result.BuildFiles.push_back(Helper);
          append_range(Args, scriptAt(Helper, /*IsImported=*/true).flagsFor(Source));
        }
      Result.BuildFiles.push_back(Path);
      append_range(Args, Script.flagsFor(Source));
    }
    CompileFlags Named;
    if (Args.empty() || errorToBool(addNvccFlags(Args, Above, Named)))
      continue;
    append_range(Flags.Macros, Named.Macros);
    Flags.ExtendedLambda |= Named.ExtendedLambda;
    if (MaySetStandard && !Named.Standard.empty())
      Flags.Standard = Named.Standard;
    break;
  }
  return HasScript;
}

IncludeGraph::Reach UnitMaker::infer(Unit &Result, const std::string &Root, CompileFlags &Flags) {
  const bool NamesStandard = !Flags.Standard.empty();
  // What the user gives comes last, and so has the last word.
  const Words Given = std::exchange(Flags.Macros, {});
  bool FoundTorch = false;
  std::set<StringRef> Needed;
  IncludeGraph::Reach Reach =
      Graph.infer(Result.File, Flags, Result.Cuda, Root, [&](const SourceScan::Include &Line) {
        FoundTorch |= Installed.supply(Line.Name, Root, Flags, Result);
        if (!Line.Conditional)
          Needed.insert(packageOf(Line.Name));
      });
  // A file that can do without PyTorch may well compute with __half.
  if (FoundTorch && !addScriptFlags(Result, Root, !NamesStandard, Flags) &&
      !Needed.contains("PyTorch"))
    erase_if(Flags.Macros, [](StringRef Macro) { return Macro.starts_with("-D__CUDA_NO_"); });
  append_range(Flags.Macros, Given);
  Needed.erase("");
  if (Needed.empty())
    std::erase_if(Result.Packages, [](const auto &Each) { return Each.second.Headers.empty(); });
  return Reach;
}

Expected<UnitMaker::Made> UnitMaker::make(const std::string &File, const Database *Commands,
                                          const std::string &Named) {
  Made Product;
  Unit &Result = Product.Result;
  CompileFlags &Flags = Product.Flags;
  Result.File = File;
  Result.Directory = WorkingDirectory;

  const Database::Entry *Listed = Commands ? Commands->find(File) : nullptr;
  const std::string Root = Listed ? "" : projectRoot(File, Named, WorkingDirectory);
  std::string NoFlags;
  if (Listed) {
    Result.Database = Commands->path();
    if (sys::fs::is_directory(Listed->Directory))
      Result.Directory = Listed->Directory;
    if (Error Failure = Listed->flags().moveInto(Flags))
      Result.Problem = "in its compile command: " + toString(std::move(Failure));
  } else if (Error Failure = guessFlags(Result, Commands, Root).moveInto(Flags)) {
    NoFlags = toString(std::move(Failure));
  }
  if (Error Failure = addConfiguredFlags(File, Flags))
    NoFlags = toString(std::move(Failure));
  if (Error Failure = addNvccFlags(ExtraFlags, WorkingDirectory, Flags))
    return Failure;
  if (Error Failure = toolkitFor(Flags, Commands).moveInto(Result.Cuda))
    return Failure;

  Graph.markLibraries(File, Flags);
  IncludeGraph::Reach Reach = Listed ? Graph.follow(File, Flags) : infer(Result, Root, Flags);
  Flags.Lang = languageOf(File, Flags.Lang);
  // A guessed -x cu says how to read a file, not that there is anything in it to check. A command
  // that could not be read may hide the headers through which a file uses CUDA.
  Product.UsesCuda = Reach.UsesCuda || !Result.Problem.empty() || isHeader(File) ||
                     (Listed ? Flags.Lang : languageOf(File)) == Language::Cuda;
  if (!NoFlags.empty())
    Result.Problem = NoFlags;
  if (Commands)
    Result.BuildFiles.push_back(Commands->path());
  append_range(Result.BuildFiles, Flags.ReadFrom);
  // Only nvcc lets a file use the API without including it.
  bool NeedsNvcc =
      Reach.HasCudaSyntax || (Flags.Lang == Language::Cxx && Reach.UsesCuda && !Reach.IncludesCuda);
  if (Flags.Lang == Language::Unknown || (!Listed && NeedsNvcc))
    Flags.Lang = Language::Cuda;
  Product.CertainHeaders = std::move(Reach.CertainHeaders);
  Product.Headers = std::move(Reach.Headers);
  translate(Flags, Result);
  return Product;
}

/// The likeliest first.
Words UnitMaker::possibleIncluders(const std::string &File, const Database *Commands,
                                   StringRef Root) {
  Words Files;
  if (!isHeader(File)) {
    // Few source files are included, so the search must cost next to nothing.
    for (const std::string &Sibling : Tree.filesIn(sys::path::parent_path(File).str()))
      if (languageOf(Sibling) == Language::Cuda &&
          Graph.mentions(Sibling, sys::path::filename(File)))
        Files.push_back(Sibling);
    return Files;
  }
  if (Commands)
    for (const Database::Entry &Entry : Commands->entries())
      if (isWithin(Entry.File, Root))
        Files.push_back(Entry.File);
  append_range(Files, expectedToOptional(Tree.filesBelow(Root.str())).value_or(Words()));
  erase_if(Files, [](StringRef Other) { return languageOf(Other) == Language::Unknown; });
  std::ranges::sort(Files, {}, [&](StringRef Other) {
    return std::tuple(languageOf(Other) != Language::Cuda, -sharedLength(File, Other), Other);
  });
  return Files;
}

Expected<UnitMaker::Made> UnitMaker::makeInContext(const std::string &File,
                                                   const Database *Commands,
                                                   const std::string &Named) {
  Expected<Made> Product = make(File, Commands, Named);
  if (!Product || !Product->Result.Database.empty())
    return Product;
  const std::string Root = projectRoot(File, Named, WorkingDirectory);
  for (const std::string &Other : possibleIncluders(File, Commands, Root)) {
    auto [Position, IsNew] = Includers.try_emplace(Other);
    Made &Includer = Position->second;
    if (IsNew)
      if (Error Failure = make(Other, Commands, Root).moveInto(Includer))
        return Failure;
    if (!Includer.Headers.contains(File))
      continue;
    CompileFlags &Flags = Product->Flags = Includer.Flags;
    Unit &Result = Product->Result;
    Product->Includer = Other;
    Result.Cuda = Includer.Result.Cuda;
    Result.Packages = Includer.Result.Packages;
    append_range(Result.BuildFiles, Includer.Result.BuildFiles);
    Result.BuildFiles.push_back(Other);
    append_range(Flags.PreIncludes, Graph.includedBefore(File, Other, Flags, Result.Cuda));
    if (StringRef(File).ends_with(".cuh"))
      Flags.Lang = Language::Cuda;
    translate(Flags, Result);
    break;
  }
  return Product;
}

} // namespace cutidy
