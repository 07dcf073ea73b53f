cmake_minimum_required(VERSION 3.20)
project(cutidy_runtime LANGUAGES NONE)

add_library(cutidy_runtime INTERFACE)
add_library(cutidy::runtime ALIAS cutidy_runtime)
target_include_directories(cutidy_runtime INTERFACE
  $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
