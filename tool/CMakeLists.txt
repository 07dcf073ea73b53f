file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "/tool/(editors/|cli/Main.cpp)")
set(clang_sources ${sources})
list(FILTER clang_sources INCLUDE REGEX "/tool/parse/")
list(FILTER sources EXCLUDE REGEX "/tool/parse/")

cutidy_object_library(cutidy_parse cutidy_pch ${clang_sources})
cutidy_object_library(cutidy_tool cutidy_support_pch ${sources})
set_source_files_properties(core/Installation.cpp PROPERTIES COMPILE_DEFINITIONS
  "CUTIDY_VERSION=\"${PROJECT_VERSION}\"")

add_executable(cutidy cli/Main.cpp)
target_link_libraries(cutidy PRIVATE cutidy_tool cutidy_parse cutidy_checks cutidy_program_libraries)
target_precompile_headers(cutidy REUSE_FROM cutidy_support_pch)

# The build tree has the layout of an installation, so the program finds its data one way.
set(data ${PROJECT_BINARY_DIR}/share/cutidy)
file(MAKE_DIRECTORY ${data}/clang)
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/runtime/include ${PROJECT_BINARY_DIR}/include SYMBOLIC)
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/tool/compat ${data}/compat SYMBOLIC)
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/docs/checks ${data}/checks SYMBOLIC)
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/tool/verify/driver ${data}/verify SYMBOLIC)
file(CREATE_LINK ${LLVM_LIBRARY_DIR}/clang/${LLVM_VERSION_MAJOR}/include ${data}/clang/include
     SYMBOLIC)
