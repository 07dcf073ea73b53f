// What calls into libraries do to a path. Libraries are modelled, and never entered.

#pragma once

#include "checks/analysis/Interpreter.h"

namespace cutidy {

void applyLibraryCall(Interpreter &Machine, State &S, Call &C);

/// Forgets whatever the callee could write through its arguments. With `Escape`, it may also have
/// kept them.
void forgetArguments(Interpreter &Machine, State &S, Call &C, bool Escape, size_t From = 0);

// Each of these returns whether it knew the call.
bool applyCuda(Interpreter &Machine, State &S, Call &C);
bool applyCub(Interpreter &Machine, State &S, Call &C);
bool applyThrustAlgorithm(Interpreter &Machine, State &S, Call &C);
bool applyIterator(Interpreter &Machine, State &S, Call &C);
bool applyContainer(Interpreter &Machine, State &S, Call &C);
bool applySmartPointer(Interpreter &Machine, State &S, Call &C);
bool applyUtility(Interpreter &Machine, State &S, Call &C);
bool applyCLibrary(Interpreter &Machine, State &S, Call &C);

/// `kernel<<<...>>>(...)`.
void launchKernel(Interpreter &Machine, State &S, Call &C);
/// cudaLaunchKernel and its kin.
void launchThroughApi(Interpreter &Machine, State &S, Call &C, bool HasConfig);

/// The status of this call: zero, unless a branch finds otherwise.
Value newStatus(Store &Values);
/// Stores a new number whose producer is this call.
void produceNumber(Interpreter &Machine, State &S, const Call &C, const Value &Address,
                   clang::QualType Type);
/// Device work may write all that these arguments lead to.
void forgetDeviceArguments(Interpreter &Machine, State &S, llvm::ArrayRef<Argument> Arguments);
void queueWrite(Interpreter &Machine, State &S, const Value &Pointer, const QueuedWork &Work);

/// The pointer that an argument is, or that it wraps as an iterator or a device_ptr does.
Value pointerOf(Interpreter &Machine, State &S, const Argument &A);
/// Gives the call this pointer as its result, wrapped if the result is a class.
void returnPointer(Interpreter &Machine, State &S, Call &C, const Value &Pointer);

} // namespace cutidy
