// Makes the project's `#ifdef __NVCC__` true. A build that uses Clang defines no nvcc version.

#pragma once

// Clang's wrapper leaves it empty, which `#if __CUDACC__` cannot read.
#undef __CUDACC__
#define __CUDACC__ 1

#ifdef __CUDACC_VER_MAJOR__

// CCCL must find out which compiler it really has before it can see __NVCC__.
#if __has_include(<cuda/std/__cccl/compiler.h>)
#include <cuda/std/__cccl/compiler.h>
#endif

// CCCL 3.2 marks deduction guides __host__, which Clang rejects. No mark means the same.
#if __has_include(<cuda/std/string_view>)
#include <cuda/std/__cccl/execution_space.h>
#undef _CCCL_HOST
#define _CCCL_HOST
#endif

#define __NVCC__ 1

// To Clang every lambda is an ordinary one.
#define __nv_is_extended_device_lambda_closure_type(...) false
#define __nv_is_extended_host_device_lambda_closure_type(...) false
#define __nv_is_extended_device_lambda_with_preserved_return_type(...) false

#endif
