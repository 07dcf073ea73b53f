// What nvcc gives a CUDA file, and Clang's own CUDA wrapper does not. Force-included after it.

#pragma once
#pragma clang system_header

#include "nvcc/cache_hints.h"
#include "nvcc/host_math.h"
#include "nvcc/identity.h"

// nvcc's implicit headers bring these in.
#include <assert.h>
#include <ctype.h>
#include <math.h>
#include <new>
#include <stdio.h>
#include <time.h>

// Clang knows the managed attribute only in HIP, and would take such a variable for the host's.
#undef __managed__
#define __managed__ __attribute__((device, annotate("managed")))
