find_program(CUTIDY_NVCC nvcc HINTS ENV CUDA_HOME ENV CUDA_PATH PATH_SUFFIXES bin
             PATHS /usr/local/cuda)
find_program(CUTIDY_LIT lit HINTS ${LLVM_TOOLS_BINARY_DIR})
find_package(GTest)
if(NOT CUTIDY_NVCC OR NOT CUTIDY_LIT OR NOT GTest_FOUND)
  message(STATUS "Tests are left out: they need nvcc, lit and GoogleTest")
  return()
endif()

file(GLOB_RECURSE sources CONFIGURE_DEPENDS unit/*.cpp)
add_executable(unit-tests EXCLUDE_FROM_ALL ${sources})
target_link_libraries(unit-tests PRIVATE
  cutidy_tool cutidy_parse cutidy_checks cutidy_llvm_libraries GTest::gtest_main)
target_precompile_headers(unit-tests PRIVATE
  <gtest/gtest.h> <llvm/Support/Error.h> <llvm/Support/FileSystem.h> <llvm/Support/JSON.h>)
add_test(NAME unit COMMAND unit-tests --gtest_brief=1)

include(../runtime/cmake/Nvcc.cmake)
file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/bin/cutidy-lit CONTENT [[
#!/bin/sh
exec "@CUTIDY_LIT@" -D build="@PROJECT_BINARY_DIR@" -D llvm="@LLVM_TOOLS_BINARY_DIR@" \
  -D nvcc="@CUTIDY_NVCC@" -D toolkit="@CUTIDY_CUDA_ROOT@" "$@"
]] @ONLY)
file(CHMOD ${PROJECT_BINARY_DIR}/bin/cutidy-lit PERMISSIONS
     OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
add_test(NAME lit COMMAND ${PROJECT_BINARY_DIR}/bin/cutidy-lit -sv ${CMAKE_CURRENT_SOURCE_DIR})
set_tests_properties(lit PROPERTIES RUN_SERIAL ON TIMEOUT 3600)

add_custom_target(tests)
add_subdirectory(runtime)
add_dependencies(tests cutidy cutidy-plugin unit-tests runtime-tests)

option(CUTIDY_FUZZ "Define the libFuzzer targets" OFF)
if(CUTIDY_FUZZ)
  add_subdirectory(fuzz)
  # They list their own sources and use no precompiled header, so only a build shows that they fit.
  add_dependencies(tests fuzzers)
endif()
