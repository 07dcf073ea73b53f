# libFuzzer targets for the parsers, one for each NameFuzzer.cpp. See docs/builds.md.

if(NOT CMAKE_CXX_COMPILER_ID STREQUAL "Clang")
  message(FATAL_ERROR "CUTIDY_FUZZ needs Clang as the C++ compiler")
endif()

set(tool ${PROJECT_SOURCE_DIR}/tool)
file(GLOB sources CONFIGURE_DEPENDS ${tool}/baseline/Baseline.cpp ${tool}/baseline/CodeKeys.cpp
     ${tool}/buildfiles/Read*.cpp ${tool}/buildfiles/Script.cpp ${tool}/commands/*.cpp ${tool}/core/*.cpp)
add_library(cutidy_fuzzed STATIC EXCLUDE_FROM_ALL ${sources} ${tool}/parse/Respell.cpp
            ${PROJECT_SOURCE_DIR}/checks/ast/RawTokens.cpp ${PROJECT_SOURCE_DIR}/checks/models/YamlReader.cpp)
target_compile_definitions(cutidy_fuzzed PRIVATE "CUTIDY_VERSION=\"${PROJECT_VERSION}\"")
target_compile_options(cutidy_fuzzed PUBLIC
  -fsanitize=fuzzer-no-link,address,undefined -fno-sanitize=vptr -fno-sanitize-recover=all -UNDEBUG)
target_link_options(cutidy_fuzzed PUBLIC -fsanitize=fuzzer,address,undefined)
target_link_libraries(cutidy_fuzzed PUBLIC cutidy_llvm clang-cpp LLVM)

add_custom_target(fuzzers)
file(GLOB fuzzers CONFIGURE_DEPENDS *Fuzzer.cpp)
foreach(source IN LISTS fuzzers)
  cmake_path(GET source STEM name)
  string(REPLACE Fuzzer "" name ${name})
  string(TOLOWER fuzz-${name} name)
  add_executable(${name} EXCLUDE_FROM_ALL ${source})
  target_link_libraries(${name} PRIVATE cutidy_fuzzed)
  add_dependencies(fuzzers ${name})
endforeach()
