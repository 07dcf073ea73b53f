# cutidy-static: the same objects as cutidy, linked against LLVM's archives and stripped. It needs
# only the C library, so it runs on a machine with no LLVM. Built on request.

# Debian's CMake targets for these archives name the shared libraries as their dependencies, so
# the archives are named by path. The linker takes only the members that are used.
file(GLOB archives ${LLVM_LIBRARY_DIR}/libclang[A-Z]*.a ${LLVM_LIBRARY_DIR}/libLLVM*.a)
list(FILTER archives EXCLUDE REGEX "/libclang(Daemon.*|Tidy.*Module|TidyMain|TidyPlugin)\\.a$")

# clang-tidy links the Static Analyzer, which can call Z3. cutidy never runs it. These are all the
# names that it takes from the one member of LLVM that needs libz3, which thus stays out.
file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/WithoutZ3.cpp CONTENT [[
#include <llvm/Support/ErrorHandling.h>
#include <llvm/Support/SMTAPI.h>
namespace llvm {
SMTSolverRef CreateZ3Solver() { report_fatal_error("cutidy is built without Z3"); }
void SMTSort::dump() const {}
void SMTExpr::dump() const {}
void SMTSolver::dump() const {}
void SMTSolverStatistics::dump() const {}
}
]])

add_executable(cutidy-static EXCLUDE_FROM_ALL
  ${PROJECT_SOURCE_DIR}/tool/cli/Main.cpp ${PROJECT_BINARY_DIR}/WithoutZ3.cpp)
target_precompile_headers(cutidy-static REUSE_FROM cutidy_support_pch)
target_link_libraries(cutidy-static PRIVATE cutidy_tool cutidy_parse cutidy_checks
  -Wl,--start-group ${archives} -Wl,--end-group -l:libz.a -l:libzstd.a)
target_link_options(cutidy-static PRIVATE
  -static-libstdc++ -static-libgcc LINKER:--gc-sections LINKER:--strip-all)
