# Host programs in .cu files: cutidy reads them as CUDA, and they build and run with no GPU.
cmake_minimum_required(VERSION 3.20)
project(host CXX)
enable_testing()
foreach(name count sum status broken overrun)
  set_source_files_properties(${name}.cu PROPERTIES LANGUAGE CXX)
  add_executable(${name} ${name}.cu)
  add_test(NAME ${name} COMMAND ${name})
endforeach()
