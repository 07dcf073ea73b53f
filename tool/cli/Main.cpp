#include "tool/core/Installation.h"
#include "llvm/Support/raw_ostream.h"

int main() { llvm::outs() << "cutidy " << cutidy::version() << "\n"; }
