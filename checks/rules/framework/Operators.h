// What the checks of PyTorch extensions need to know of the function that they are in.

#pragma once

#include "checks/domains/Blame.h"
#include "checks/domains/tensors/Tensors.h"
#include "checks/domains/timeline/Work.h"
#include "checks/fixes/FixBuilder.h"

namespace cutidy {

/// Whether this file hands it to pybind11 or to torch::Library.
bool isRegistered(const clang::FunctionDecl *Function);

/// Whether the function is where a call from Python arrives, so that no caller has seen to its
/// tensors: this file registers it, or it tests their device itself, and no call of it and no
/// header that declares it is in sight.
bool isOperator(const clang::FunctionDecl *Root, const Tensor &Given, const PathView &P);

/// "'x'" for `x.data_ptr()`, or else "a tensor".
std::string nameOfTensor(const Tensor &Owner, const clang::Expr *Pointer);

/// The call of `data_ptr` or its kin that an expression is, or that its variable starts as.
const clang::CXXMemberCallExpr *dataCallIn(const clang::Expr *Pointer);

/// `at::cuda::getCurrentCUDAStream()`, with the #include that it needs there.
std::string currentStream(FixBuilder &Fix, clang::SourceLocation At);
/// The same as one of Thrust's policies.
std::string currentStreamPolicy(FixBuilder &Fix, clang::SourceLocation At);

} // namespace cutidy
