# Builds the runtime's own tests and benchmarks by calling nvcc, so that the project that includes
# them need not enable CMake's CUDA language. Their targets stay out of `all`.
include_guard()

if(NOT CUTIDY_NVCC)
  find_program(CUTIDY_NVCC nvcc HINTS ENV CUDA_HOME ENV CUDA_PATH /usr/local/cuda PATH_SUFFIXES bin)
endif()

# The nvcc on the PATH may be a wrapper script or ccache, far from the toolkit; the real one says
# where it is.
if(CUTIDY_NVCC)
  execute_process(COMMAND ${CUTIDY_NVCC} --dryrun -E -x cu /dev/null
                  ERROR_VARIABLE cutidy_nvcc_steps OUTPUT_QUIET)
  if(NOT cutidy_nvcc_steps MATCHES "#\\$ _HERE_=([^\n]+)")
    message(FATAL_ERROR "${CUTIDY_NVCC} does not run:\n${cutidy_nvcc_steps}")
  endif()
  file(REAL_PATH "${CMAKE_MATCH_1}/.." cutidy_cuda_root)
  set(CUTIDY_CUDA_ROOT ${cutidy_cuda_root} CACHE INTERNAL "The toolkit that CUTIDY_NVCC runs")
endif()

execute_process(COMMAND nvidia-smi -L RESULT_VARIABLE cutidy_no_gpu OUTPUT_QUIET ERROR_QUIET)
if(cutidy_no_gpu EQUAL 0)
  set(cutidy_arch native)
else()
  set(cutidy_arch sm_80)
endif()
set(CUTIDY_CUDA_ARCH ${cutidy_arch} CACHE STRING "nvcc's -arch for the runtime's programs")
set(CUTIDY_CCCL_DIR "" CACHE PATH "Folder of cub/ and thrust/ to use in place of the toolkit's")

cmake_path(GET CMAKE_CURRENT_LIST_DIR PARENT_PATH cutidy_runtime_dir)
set(CUTIDY_NVCC_COMMAND ${CUTIDY_NVCC} -std=c++17 -O2 --extended-lambda -Werror all-warnings
    -Xcompiler=-Wall,-Wextra,-Werror -I${cutidy_runtime_dir}/include)
if(CUTIDY_CCCL_DIR)
  list(APPEND CUTIDY_NVCC_COMMAND -I${CUTIDY_CCCL_DIR})
endif()

# cutidy_nvcc_object(LIST SOURCE [NAME name] [ARCH flag] [FLAGS flag...]) appends an object to LIST.
function(cutidy_nvcc_object list source)
  cmake_parse_arguments(PARSE_ARGV 2 arg "" "NAME;ARCH" "FLAGS")
  if(NOT arg_NAME)
    string(MAKE_C_IDENTIFIER ${source} arg_NAME)
  endif()
  if(NOT arg_ARCH)
    set(arg_ARCH -arch=${CUTIDY_CUDA_ARCH})
  endif()
  set(object ${CMAKE_CURRENT_BINARY_DIR}/${arg_NAME}.o)
  add_custom_command(OUTPUT ${object}
    COMMAND ${CUTIDY_NVCC_COMMAND} ${arg_ARCH} ${arg_FLAGS} -I${CMAKE_CURRENT_SOURCE_DIR}
            -MMD -MF ${object}.d -c ${CMAKE_CURRENT_SOURCE_DIR}/${source} -o ${object}
    DEPENDS ${source} DEPFILE ${object}.d COMMENT "nvcc ${arg_NAME}" VERBATIM)
  set(${list} ${${list}} ${object} PARENT_SCOPE)
endfunction()

# cutidy_nvcc_program(NAME OBJECT...) links NAME in the binary folder; its target is NAME-program.
function(cutidy_nvcc_program name)
  set(program ${CMAKE_CURRENT_BINARY_DIR}/${name})
  add_custom_command(OUTPUT ${program}
    COMMAND ${CUTIDY_NVCC} -arch=${CUTIDY_CUDA_ARCH} --no-device-link ${ARGN} -o ${program}
    DEPENDS ${ARGN} COMMENT "nvcc ${name}" VERBATIM)
  add_custom_target(${name}-program DEPENDS ${program})
endfunction()
