// nvcc's command line.

#include "tool/commands/CompileFlags.h"
#include "tool/commands/Files.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/Process.h"

using namespace llvm;

namespace cutidy {
namespace {

enum class Arity { None, One, List };

enum class Effect {
  Ignore,
  Architecture,
  Code,
  CompileRdc,
  DefaultStream,
  Define,
  DeviceDebug,
  Ewp,
  ExtendedLambda,
  GenerateCode,
  HostCompiler,
  HostOptions,
  IncludeDir,
  Language,
  NoExceptions,
  OptionsFile,
  PreInclude,
  Rdc,
  Rebuild,
  RebuildPath,
  RelaxedConstexpr,
  Standard,
  SystemDir,
  Undefine,
};

struct Option {
  StringRef Long, Short;
  Arity Values;
  Effect Does;
};

constexpr Option Options[] = {
#define NVCC_OPTION(Long, Short, Values, Does) {Long, Short, Arity::Values, Effect::Does},
#include "tool/commands/NvccOptions.def"
};

const Option *optionSpelled(StringRef Spelling) {
  static const StringMap<const Option *> BySpelling = [] {
    StringMap<const Option *> Map;
    for (const Option &Known : Options)
      Map[("--" + Known.Long).str()] = Map[("-" + Known.Short).str()] = &Known;
    return Map;
  }();
  return BySpelling.lookup(Spelling);
}

struct Use {
  const Option *Of = nullptr;
  std::optional<std::string> Value;
};

/// Reads `-name`, `-name=value` or `-Ivalue`.
Use recognize(StringRef Arg) {
  auto [Name, Value] = Arg.split('=');
  if (const Option *Known = optionSpelled(Name))
    return {Known, Name == Arg ? std::nullopt : std::optional(Value.str())};
  // -m, -t, -e and -x could be joined too, but so begin many of the host compiler's options.
  if (Arg.size() > 2 && Arg[0] == '-' && StringRef("DUILlO").contains(Arg[1]))
    return {optionSpelled(Arg.take_front(2)), Arg.drop_front(2).str()};
  return {};
}

std::string unquoted(StringRef Text) {
  std::string Plain = Text.str();
  erase(Plain, '"');
  return Plain;
}

/// Code for link-time optimization may yet become PTX.
bool namesPtx(StringRef Codes) { return Codes.contains("compute_") || Codes.contains("lto_"); }

class Reader {
public:
  Reader(StringRef Directory, CompileFlags &Flags) : Directory(Directory), Flags(Flags) {}

  Error read(ArrayRef<std::string> Args) {
    if (Error Failure = collect(Args))
      return Failure;
    // nvcc puts the host compiler's options before its own.
    if (Error Failure = addHostFlags(HostArgs, Directory, Files, Flags))
      return Failure;
    for (const Use &Each : Uses)
      apply(*Each.Of, Each.Value.value_or(""));
    return Error::success();
  }

private:
  Error collect(ArrayRef<std::string> Args) {
    for (size_t At = 0; At < Args.size(); ++At) {
      Use Next = recognize(Args[At]);
      if (!Next.Of) {
        HostArgs.push_back(Args[At]);
        continue;
      }
      if (Next.Of->Values != Arity::None && !Next.Value) {
        // The host compiler's bare -O has no value.
        if (Args[At] == "-O" && (At + 1 == Args.size() || !all_of(Args[At + 1], isDigit)))
          continue;
        if (At + 1 == Args.size())
          return createStringError("the option " + Args[At] + " has no value");
        Next.Value = Args[++At];
      }
      if (Next.Of->Values != Arity::List)
        Uses.push_back(Next);
      else
        for (const std::string &Item : splitCommaList(*Next.Value))
          if (Error Failure = collectItem(*Next.Of, Item))
            return Failure;
    }
    return Error::success();
  }

  Error collectItem(const Option &Of, const std::string &Item) {
    if (Of.Does == Effect::OptionsFile) {
      Flags.ReadFrom.push_back(pathOf(Item));
      return Files.read(pathOf(Item), splitNvccFile,
                        [&](const Words &Inner) { return collect(Inner); });
    }
    if (Of.Does != Effect::HostOptions) {
      Uses.push_back({&Of, Item});
      return Error::success();
    }
    // nvcc pastes these into a shell command.
    Expected<Words> Split = splitShellWords(Item);
    if (!Split)
      return createStringError("in -Xcompiler " + Item + ", " + toString(Split.takeError()));
    append_range(HostArgs, *Split);
    return Error::success();
  }

  std::string pathOf(StringRef Value) const { return absoluteFrom(Directory, unquoted(Value)); }

  void keep(const Option &Of, StringRef Value) {
    // Without its '=', an option whose value is empty would take the next word.
    const bool IsBare = Of.Values == Arity::None && Value.empty();
    Flags.OnlyForNvcc.push_back(("--" + Of.Long + (IsBare ? "" : "=") + Value).str());
  }

  void apply(const Option &Of, StringRef Value) {
    switch (Of.Does) {
    case Effect::Ignore:
    case Effect::HostOptions:
    case Effect::OptionsFile:
      break;
    case Effect::Architecture:
      addArchitecture(Value, Flags);
      Flags.HasArchOption = true;
      break;
    case Effect::Code:
      Flags.HasCodeOption = true;
      Flags.ListsPtx |= namesPtx(Value);
      break;
    case Effect::NoExceptions:
      Flags.Dialect.emplace_back("-fno-exceptions");
      break;
    case Effect::GenerateCode:
      addArchitecture(unquoted(Value.split("arch=").second), Flags);
      Flags.ListsPtx |= namesPtx(Value.split("code=").second.split("arch=").first);
      break;
    case Effect::CompileRdc:
    case Effect::Rdc:
      Flags.RelocatableDeviceCode = Value != "false";
      break;
    case Effect::DefaultStream:
      Flags.PerThreadStream = Value == "per-thread";
      break;
    case Effect::Define:
    case Effect::Undefine:
      if (!Value.starts_with("="))
        Flags.Macros.push_back(("-" + Of.Short + Value).str());
      break;
    case Effect::DeviceDebug:
      Flags.DeviceDebug = true;
      break;
    case Effect::Ewp:
      Flags.ExtensibleWholeProgram = true;
      break;
    case Effect::ExtendedLambda:
      Flags.ExtendedLambda = true;
      break;
    case Effect::RelaxedConstexpr:
      Flags.RelaxedConstexpr = true;
      break;
    case Effect::IncludeDir:
      Flags.IncludeDirs.push_back(pathOf(Value));
      break;
    case Effect::SystemDir:
      Flags.SystemDirs.push_back(pathOf(Value));
      break;
    case Effect::PreInclude:
      Flags.PreIncludes.push_back(preIncludeFrom(Directory, unquoted(Value)));
      break;
    case Effect::Language:
      Flags.Lang = languageNamed(Value);
      break;
    case Effect::Standard:
      Flags.Standard = Value;
      break;
    case Effect::HostCompiler:
      keep(Of, Value.contains('/') ? pathOf(Value) : Value.str());
      break;
    case Effect::RebuildPath:
      keep(Of, pathOf(Value));
      break;
    case Effect::Rebuild:
      keep(Of, Value);
      break;
    }
  }

  StringRef Directory;
  CompileFlags &Flags;
  OptionsFiles Files;
  std::vector<Use> Uses;
  Words HostArgs;
};

} // namespace

Error addNvccFlags(ArrayRef<std::string> Args, StringRef Directory, CompileFlags &Flags) {
  return Reader(Directory, Flags).read(Args);
}

Error addNvccCommand(ArrayRef<std::string> Args, StringRef Directory, CompileFlags &Flags) {
  Words All;
  for (StringRef Variable : {"NVCC_PREPEND_FLAGS", "NVCC_APPEND_FLAGS"}) {
    Expected<Words> Added = splitShellWords(sys::Process::GetEnv(Variable).value_or(""));
    if (!Added)
      return createStringError("in " + Variable + ", " + toString(Added.takeError()));
    append_range(All, *Added);
    append_range(All, std::exchange(Args, {}));
  }
  return addNvccFlags(All, Directory, Flags);
}

} // namespace cutidy
