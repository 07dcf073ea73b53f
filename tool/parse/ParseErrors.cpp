#include "tool/parse/ParseErrors.h"
#include "checks/ast/Directives.h"
#include "tool/parse/RemovedApi.h"
#include "tool/parse/RuntimeCalls.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/ASTLambda.h"
#include "clang/AST/Attr.h"
#include "clang/AST/DynamicRecursiveASTVisitor.h"
#include "clang/AST/ExprCXX.h"
#include "clang/Basic/DiagnosticLex.h"
#include "clang/Basic/DiagnosticParse.h"
#include "clang/Basic/DiagnosticSema.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Sema/Sema.h"
#include <bit>

using namespace clang;

namespace cutidy {
namespace {

/// Rules of Clang's that nvcc does not have, and whose breach leaves the host code in place.
bool isAcceptedByNvcc(unsigned Id) {
  static constexpr unsigned Ids[] = {
      // What may be named or declared on which side.
      diag::err_ref_bad_target,
      diag::err_ref_bad_target_global_initializer,
      diag::err_cannot_find_suitable_accessor, // Follows the above for threadIdx.x.
      diag::err_capture_bad_target,
      diag::err_cuda_ovl_target,
      diag::err_deduction_guide_target_attr,
      diag::err_cuda_extern_shared,
      diag::err_cuda_host_shared,
      diag::err_cuda_nonstatic_constdev,
      diag::err_dynamic_var_init,
      diag::err_shared_var_init,
      // Follows an error in the body of a kernel that takes a lambda.
      diag::err_undefined_internal_type,
      // PTX in a function for both sides.
      diag::err_asm_invalid_input_constraint,
      diag::err_asm_invalid_output_constraint,
      // #pragma unroll.
      diag::err_pragma_loop_precedes_nonloop,
      diag::err_pragma_loop_invalid_argument_type,
      diag::err_pragma_loop_compatibility,
  };
  return llvm::is_contained(Ids, Id);
}

/// Clang has built-in operators for SIMD vectors that compete with a wrapper's own, where GCC takes
/// the wrapper's. The operands stay in the tree, and no check follows a vector's value.
bool isAmbiguousForVectors(const Diagnostic &Info) {
  return Info.getID() == diag::err_ovl_ambiguous_oper_binary &&
         llvm::any_of(llvm::seq(Info.getNumArgs()), [&](unsigned Index) {
           return Info.getArgKind(Index) == DiagnosticsEngine::ak_qualtype &&
                  QualType::getFromOpaquePtr(std::bit_cast<void *>(Info.getRawArg(Index)))
                      ->isVectorType();
         });
}

/// Whether the error can lose code far from where it lies.
bool spillsOver(const Diagnostic &Info) {
  unsigned Id = Info.getID();
  if (Id == diag::err_expected)
    return Info.getArgKind(0) == DiagnosticsEngine::ak_tokenkind &&
           Info.getRawArg(0) == tok::r_brace;
  return Id == diag::err_function_definition_not_allowed ||
         (Id >= diag::DIAG_START_LEX && Id < diag::DIAG_START_PARSE);
}

bool isMarkedDeviceOnly(const FunctionDecl &Function) {
  return Function.hasAttr<CUDAGlobalAttr>() ||
         (Function.hasAttr<CUDADeviceAttr>() && !Function.hasAttr<CUDAHostAttr>());
}

bool declaresForDevice(const DeclContext &Scope, DeclarationName Name, QualType Type = {}) {
  return llvm::any_of(Scope.getRedeclContext()->lookup(Name), [&](const NamedDecl *Found) {
    const FunctionDecl *Other = Found->getAsFunction();
    return Other && isMarkedDeviceOnly(*Other) &&
           (Type.isNull() || ASTContext::hasSameType(Type, Other->getType()));
  });
}

/// To nvcc, a definition need not repeat the __device__ or __global__ of its declaration. Clang
/// takes it for another function, which is for the host.
bool isDeviceOnly(const FunctionDecl &Function) {
  return isMarkedDeviceOnly(Function) ||
         (!Function.hasAttr<CUDAHostAttr>() && Function.getDeclName() &&
          !Function.getType().isNull() && !isLambdaCallOperator(&Function) &&
          declaresForDevice(*Function.getDeclContext(), Function.getDeclName(),
                            Function.getType()));
}

/// The error that such a definition of a member causes.
bool definesDeviceMember(const Diagnostic &Info) {
  return Info.getID() == diag::err_member_decl_does_not_match &&
         Info.getArgKind(0) == DiagnosticsEngine::ak_declarationname &&
         Info.getArgKind(1) == DiagnosticsEngine::ak_declcontext &&
         declaresForDevice(*std::bit_cast<const DeclContext *>(Info.getRawArg(1)),
                           DeclarationName::getFromOpaqueInteger(Info.getRawArg(0)));
}

/// Whether no check needs the function's body. Libraries are modelled and never entered, but a
/// body that gives the return type matters to every caller.
bool hasUnneededBody(const FunctionDecl &Function, bool ErrorIsInLibrary) {
  return isDeviceOnly(Function) ||
         (ErrorIsInLibrary && !Function.getDeclaredReturnType()->getContainedDeducedType() &&
          Function.getASTContext().getSourceManager().isInSystemHeader(Function.getLocation()));
}

bool isInUnneededBody(const Sema &Semantics, SourceLocation Where) {
  bool InLibrary = Where.isValid() && Semantics.getSourceManager().isInSystemHeader(Where);
  auto IsUnneeded = [&](const Decl *Entity) {
    const auto *Function = dyn_cast_or_null<FunctionDecl>(Entity);
    return Function && !Function->getType().isNull() && hasUnneededBody(*Function, InLibrary);
  };
  for (const DeclContext *Scope = Semantics.CurContext; Scope; Scope = Scope->getParent())
    if (IsUnneeded(cast<Decl>(Scope)))
      return true;
  return llvm::any_of(Semantics.CodeSynthesisContexts, [&](const Sema::CodeSynthesisContext &Step) {
    return Step.Kind == Sema::CodeSynthesisContext::TemplateInstantiation &&
           IsUnneeded(Step.Entity);
  });
}

/// The bodies of the project's device-only functions and lambdas.
class DeviceBodies : DynamicRecursiveASTVisitor {
public:
  explicit DeviceBodies(ASTContext &Context) : Sources(Context.getSourceManager()) {
    for (Decl *Top : Context.getTranslationUnitDecl()->noload_decls())
      if (Top->getLocation().isValid() && !Sources.isInSystemHeader(Top->getLocation()))
        TraverseDecl(Top);
  }

  bool contains(SourceLocation Where) const {
    return Where.isValid() && llvm::any_of(Bodies, [&](SourceRange Body) {
             return Sources.isPointWithin(Where, Body.getBegin(), Body.getEnd());
           });
  }

private:
  bool VisitFunctionDecl(FunctionDecl *Function) override {
    if (isDeviceOnly(*Function) && Function->doesThisDeclarationHaveABody())
      if (const Stmt *Body = Function->getBody(); Body && Body->getSourceRange().isValid())
        Bodies.push_back(Body->getSourceRange());
    return true;
  }

  bool VisitLambdaExpr(LambdaExpr *Lambda) override {
    return VisitFunctionDecl(Lambda->getCallOperator());
  }

  const SourceManager &Sources;
  std::vector<SourceRange> Bodies;
};

} // namespace

void ParseErrors::attach(CompilerInstance &Instance, RuntimeCalls *Calls) {
  Compiler = &Instance;
  Runtime = Calls;
  Instance.getDiagnostics().setFatalsAsError(true);
  supplyRemovedNames(Instance);
}

void ParseErrors::add(DiagnosticsEngine::Level Level, const Diagnostic &Info) {
  if (Level == DiagnosticsEngine::Note) {
    // A call that found its function on the other side. Where it would run, a statement is lost.
    if (NotesBelongToError && Info.getID() == diag::note_ovl_candidate_bad_target && Compiler &&
        (Compiler->getSema().isUnevaluatedContext() ||
         !Compiler->getSema().CurContext->isFunctionOrMethod()))
      Errors.back().Harmless = true;
    return;
  }
  NotesBelongToError = Level >= DiagnosticsEngine::Error;
  if (!NotesBelongToError)
    return;

  llvm::SmallString<128> Message;
  Info.FormatDiagnostic(Message);
  Entry &New = Errors.emplace_back(Entry{{Info.getLocation(), Message.str().str(), Info.getID()}});
  LacksConfiguration |=
      Info.getID() == diag::err_pp_file_not_found && Message.str().contains_insensitive("config");
  New.Harmless = isAcceptedByNvcc(Info.getID()) || isAmbiguousForVectors(Info) ||
                 definesDeviceMember(Info) || isRemovedApiError(Info);
  if (Runtime && (!New.Harmless || Info.getID() == diag::err_ref_bad_target))
    Runtime->noteError(New.Error.Message);
  if (New.Harmless || spillsOver(Info) || isMissingFromCccl(Info) || !Compiler ||
      !Compiler->hasSema())
    return;
  const Sema &Semantics = Compiler->getSema();
  New.Harmless = isInUnneededBody(Semantics, Info.getLocation());
  New.Causes.push_back(Info.getLocation());
  for (const Sema::CodeSynthesisContext &Step : Semantics.CodeSynthesisContexts)
    New.Causes.push_back(Step.PointOfInstantiation);
}

void ParseErrors::spoilGuessedValues(TagDecl &Defined) const {
  if (Errors.empty() || Compiler->getSema().inTemplateInstantiation() ||
      !hasAnyIn(Defined.getSourceRange()))
    return;
  bool IsCountedOn = false;
  for (Decl *Member : Defined.decls()) {
    if (const auto *Enumerator = dyn_cast<EnumConstantDecl>(Member))
      IsCountedOn |= !Enumerator->getInitExpr() || Enumerator->getInitExpr()->containsErrors();
    const auto *Constant = dyn_cast<VarDecl>(Member);
    if (IsCountedOn || (Constant && isa_and_nonnull<ImplicitValueInitExpr>(Constant->getInit())))
      Member->setInvalidDecl();
  }
}

bool ParseErrors::hasAnyIn(SourceRange Code) const {
  const SourceManager &SM = Compiler->getSourceManager();
  const CharSourceRange Whole = SM.getExpansionRange(Code);
  auto IsInside = [&](SourceLocation Where) {
    return Where.isValid() &&
           SM.isPointWithin(SM.getExpansionLoc(Where), Whole.getBegin(), Whole.getEnd());
  };
  // A variable that Clang refuses to put in shared memory, or a pragma, costs no statement.
  return llvm::any_of(Errors, [&](const Entry &Each) {
    return !isAcceptedByNvcc(Each.Error.Id) &&
           (IsInside(Each.Error.Where) || llvm::any_of(Each.Causes, IsInside));
  });
}

bool ParseErrors::isInGuessedBranch(SourceLocation Where) const {
  return LacksConfiguration && Compiler->hasASTContext() &&
         isConditional(Where, Compiler->getASTContext());
}

std::vector<ParseError> ParseErrors::harmful(ASTContext *Context) const {
  if (Runtime && Context)
    return Runtime->errors();
  std::vector<ParseError> Harmful;
  std::optional<DeviceBodies> Device;
  std::vector<SourceRange> Removed;
  for (const Entry &Each : Errors) {
    if (Each.Harmless)
      continue;
    if (Context && !Device) {
      Device.emplace(*Context);
      Removed = removedCalls(*Context);
    }
    if (Each.Error.Where.isValid() && llvm::any_of(Removed, [&](SourceRange Call) {
          return Context->getSourceManager().isPointWithin(Each.Error.Where, Call.getBegin(),
                                                           Call.getEnd());
        }))
      continue;
    if (!Device || llvm::none_of(Each.Causes, [&](auto Cause) { return Device->contains(Cause); }))
      Harmful.push_back(Each.Error);
  }
  return Harmful;
}

} // namespace cutidy
