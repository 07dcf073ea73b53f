// cuda-migrate-removed-api

#include "checks/ast/DevicePass.h"
#include "checks/ast/UnitExchange.h"
#include "checks/framework/UnitCheck.h"
#include "checks/rules/migrate/Libraries.h"
#include "checks/rules/migrate/removed/Repairs.h"
#include "checks/rules/migrate/removed/Traps.h"
#include "checks/rules/migrate/textures/Rewrite.h"

using namespace clang;

namespace cutidy {
namespace {

std::string describe(const RemovedUse &Use) {
  const RemovedApi &Api = *Use.Api;
  std::string Name = Api.Name.str();
  if (Api.Is == RemovedApi::Kind::Spelled && Api.By == RemovedApi::Repair::AddInclude)
    return "the way to '" + Name + "' through other headers";
  switch (Api.Is) {
  case RemovedApi::Kind::Overload:
    return "'" + Name + "' with a device number";
  case RemovedApi::Kind::Signature:
    return "'" + Name + "' without " + Api.Replacement.str();
  case RemovedApi::Kind::Argument:
    return "the argument '" + Name + "' of '" + Use.Callee.str() + "'";
  case RemovedApi::Kind::OnDevice:
    return "'" + Name + "' in device code";
  case RemovedApi::Kind::Fetch:
    return "'" + Use.Callee.str() + "' through a " + (Name == "tex*" ? "texture" : "surface") +
           " reference";
  case RemovedApi::Kind::Include:
    return "the way to 'thrust::" + Name + "' through CUB's headers";
  case RemovedApi::Kind::Property:
    return "'" + Api.Of.str() + "::" + Name + "'";
  case RemovedApi::Kind::Cub:
    return "'cub::" + Name + "'";
  case RemovedApi::Kind::Thrust:
    return "'thrust::" + Name + "'";
  case RemovedApi::Kind::Header:
    return "<" + Name + ">";
  case RemovedApi::Kind::Cuda:
  case RemovedApi::Kind::Type:
  case RemovedApi::Kind::Constant:
  case RemovedApi::Kind::Spelled:
  case RemovedApi::Kind::Warp:
  case RemovedApi::Kind::Macro:
    break;
  }
  return "'" + Name + "'";
}

class RemovedApiCheck : public UnitCheck {
public:
  using UnitCheck::UnitCheck;

  void registerPPCallbacks(const SourceManager &SM, Preprocessor *PP,
                           Preprocessor *ModuleExpander) override {
    UnitCheck::registerPPCallbacks(SM, PP, ModuleExpander);
    watchDirectives(*PP, Seen);
    watchMacroClashes(*PP, Clashes);
  }

private:
  void checkUnit() override {
    std::vector<RemovedUse> Uses = findRemovedNames(ast());
    append_range(Uses, Seen.Uses);
    append_range(Uses, findSpelledNames(preprocessor(), ast(), Seen));
    const std::vector<const FunctionDecl *> Redefined = findRedefinitions(ast());
    DevicePass *Pass = DevicePass::Current;
    const bool IsDevicePass = Pass && Pass->Reads == DevicePass::Device;
    const bool Defers = Pass && !IsDevicePass && needsDevicePass(Uses);
    // A repair must suit both sides' uses, so old code is read for each.
    if (Defers || (Pass && Pass->Reads == DevicePass::Both && !Uses.empty() && testsArchitecture()))
      Pass->IsWanted = true;
    erase_if(Uses, [&](const RemovedUse &Use) {
      const bool IsWarp = Use.Api->Is == RemovedApi::Kind::Warp;
      return sources().isInSystemHeader(sources().getSpellingLoc(Use.Name.getEnd())) ||
             isKeptForOldBuilds(Use, IsDevicePass) || (Defers && IsWarp) ||
             (IsDevicePass && !IsWarp &&
              !(isOfDeviceCode(*Use.Api) && liesIn(Seen.ArchitectureTests, Use))) ||
             any_of(Redefined, [&](const FunctionDecl *Own) {
               return liesIn(sources().getExpansionRange(Own->getSourceRange()).getAsRange(), Use);
             });
    });
    Masks = addMasks(*this, Uses);
    llvm::DenseSet<SourceLocation> Reported;
    const TextureRewrite Textures(*this, Uses);
    for (const RemovedUse &Use : Uses)
      if (Reported.insert(sources().getSpellingLoc(Use.Name.getEnd())).second) {
        Diagnosis D = diagnose(Use, Uses);
        Textures.addTo(D, Use);
        emit(D);
      }
    if (IsDevicePass)
      return;

    for (const FunctionDecl *Own : Redefined)
      emit(diagnoseRedefinition(*this, Own));
    for (const std::vector<Diagnosis> &Traps :
         {findSymbolNames(*this), findSyncDepthLimits(*this), findRejectedArguments(*this),
          diagnoseMacroClashes(*this, Clashes)})
      for (const Diagnosis &D : Traps)
        emit(D);
    if (UnitExchange::Current && needsCpp17())
      UnitExchange::Current->Exported.try_emplace(NeedsCpp17Key.str());
  }

  bool needsCpp17() const {
    return ccclVersion(*this) >= 300000 &&
           preprocessor().isMacroDefined("_LIBCUDACXX_CUDA_ABI_VERSION") &&
           !preprocessor().isMacroDefined("CCCL_IGNORE_DEPRECATED_CPP_DIALECT");
  }

  static bool isOfDeviceCode(const RemovedApi &Api) {
    using Kind = RemovedApi::Kind;
    return is_contained({Kind::Warp, Kind::OnDevice, Kind::Cub, Kind::Macro}, Api.Is) ||
           (Api.Is == Kind::Cuda && Api.By == RemovedApi::Repair::Same);
  }

  bool testsArchitecture() const {
    return !Seen.ArchitectureTests.empty() && ast().getLangOpts().CUDA;
  }

  /// Whether the branches of a test of __CUDA_ARCH__ may hide a use, or bear on a mask.
  bool needsDevicePass(ArrayRef<RemovedUse> Uses) const {
    if (!testsArchitecture())
      return false;
    bool Needs = any_of(Uses, [](auto &Use) { return Use.Api->Is == RemovedApi::Kind::Warp; });
    for (SourceRange Test : Seen.ArchitectureTests)
      forEachToken(sourceText(Test, ast()), [&](const Token &, StringRef Spelling) {
        const RemovedApi *Api = findRemovedApi(Spelling);
        Needs |= Api && isOfDeviceCode(*Api);
      });
    return Needs;
  }

  /// Whether __CUDA_ARCH__ stands for a GPU that CUDA 13 builds for, in the device's pass.
  bool targetsNewGpu() const {
    const MacroInfo *List = preprocessor().getMacroInfo(&ast().Idents.get("__CUDA_ARCH_LIST__"));
    unsigned Newest = 0;
    return List && !List->tokens_empty() &&
           llvm::to_integer(preprocessor().getSpelling(List->tokens().back()), Newest) &&
           Newest >= 750;
  }

  bool isKeptForOldBuilds(const RemovedUse &Use, bool IsDevicePass) const {
    if (Use.Api->Is == RemovedApi::Kind::OnDevice &&
        preprocessor().isMacroDefined("CUDA_FORCE_CDP1_IF_SUPPORTED"))
      return true;
    // Clang declares these whatever the toolkit is.
    bool IsWarp = Use.Api->Is == RemovedApi::Kind::Warp;
    if ((IsWarp || Use.Api->Is == RemovedApi::Kind::OnDevice) &&
        !(IsDevicePass && targetsNewGpu()) && liesIn(Seen.ArchitectureTests, Use))
      return true;
    return !(IsWarp ? macroNumber("CUDART_VERSION") >= 13000 : Use.IsGone) &&
           liesIn(Seen.VersionTests, Use);
  }

  bool liesIn(ArrayRef<SourceRange> Tests, const RemovedUse &Use) const {
    const SourceManager &SM = sources();
    SourceLocation Name = Use.Name.getEnd();
    return any_of(Tests, [&](SourceRange Test) {
      return SM.isPointWithin(SM.getSpellingLoc(Name), Test.getBegin(), Test.getEnd()) ||
             SM.isPointWithin(SM.getExpansionLoc(Name), Test.getBegin(), Test.getEnd());
    });
  }

  Diagnosis diagnose(const RemovedUse &Use, ArrayRef<RemovedUse> All) const {
    const RemovedApi &Api = *Use.Api;
    const SourceManager &SM = sources();
    Diagnosis D{Use.Name, describe(Use) + " was removed in " + Api.Release.str()};
    // In a macro, the definition is what has to change.
    SourceRange Spelled(SM.getSpellingLoc(Use.Name.getBegin()),
                        SM.getSpellingLoc(Use.Name.getEnd()));
    if (SM.getFileEntryRefForID(SM.getFileID(Spelled.getBegin())))
      D.Where = Spelled;

    std::string Replacement = Api.Replacement.ltrim(':').str();
    if (!Use.IsGone && Api.Since == RemovedApi::OnlyAfter) {
      D.Notes.push_back({{}, "its replacement does not build yet: fix it after the upgrade"});
      return D;
    }
    if (!Use.IsGone && ccclVersion(*this) < Api.Since) {
      D.Notes.push_back({{},
                         llvm::formatv("its replacement, {0}, needs CCCL {1}.{2}: fix it after the "
                                       "upgrade",
                                       Replacement, Api.Since / 100000, Api.Since / 100 % 1000)});
      return D;
    }
    auto Masked = Masks.find(SM.getSpellingLoc(Use.Name.getEnd()));
    D.Fix = Masked != Masks.end() ? Masked->second : repairRemovedUse(*this, Use, All);
    // A header's advice is about the build, which no edit here mends.
    if (!D.Fix || (Api.Is == RemovedApi::Kind::Header && !Api.Advice.empty()))
      D.Notes.push_back({{},
                         Use.IsUsingDeclaration
                             ? "delete the using-declaration once nothing needs it"
                         : Api.Advice.empty() ? "use " + Replacement
                                              : Api.Advice.str()});
    return D;
  }

  Directives Seen;
  std::vector<MacroClash> Clashes;
  llvm::DenseMap<SourceLocation, Repair> Masks;
};

} // namespace

CUTIDY_DEFINE_CHECK(RemovedApiCheck)

} // namespace cutidy
