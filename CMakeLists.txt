cmake_minimum_required(VERSION 3.25)
project(cutidy VERSION 0.1.0 DESCRIPTION "A linter for CUDA host code" LANGUAGES CXX)

option(CUTIDY_BUILD_TOOL "Build the linter; without it only the runtime is defined"
       ${PROJECT_IS_TOP_LEVEL})
option(CUTIDY_BUILD_TESTS "Define the test targets" ${PROJECT_IS_TOP_LEVEL})

include(GNUInstallDirs)
if(EXISTS ${PROJECT_SOURCE_DIR}/runtime/CMakeLists.txt)
  add_subdirectory(runtime)
endif()
if(NOT CUTIDY_BUILD_TOOL)
  return()
endif()

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)

include(cmake/Llvm.cmake)
include(cmake/Precompiled.cmake)
add_subdirectory(checks)
add_subdirectory(tool)

if(CUTIDY_BUILD_TESTS)
  enable_testing()
  add_subdirectory(test)
endif()
