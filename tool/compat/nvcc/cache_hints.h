// Loads and stores with a cache hint, of which Clang declares only some. An error in a kernel would
// be harmless, but would keep the checks from reading the statement that it lies in.

#pragma once

template <class __T> __device__ __T __ldca(const __T *);
template <class __T> __device__ __T __ldcg(const __T *);
template <class __T> __device__ __T __ldcs(const __T *);
template <class __T> __device__ __T __ldcv(const __T *);
template <class __T> __device__ __T __ldlu(const __T *);

template <class __T, class __Value> __device__ void __stcg(__T *, __Value);
template <class __T, class __Value> __device__ void __stcs(__T *, __Value);
template <class __T, class __Value> __device__ void __stwb(__T *, __Value);
template <class __T, class __Value> __device__ void __stwt(__T *, __Value);
