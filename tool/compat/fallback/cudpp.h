// Stands in for CUDPP's header on a machine that has none, so that its clients parse and
// cuda-migrate-cudpp can follow their plans. It accepts calls written for 1.1 and for 2.x.

#pragma once
#pragma clang system_header

#include <stdlib.h>

typedef size_t CUDPPHandle;
#define CUDPP_INVALID_HANDLE 0xC0DABAD1

typedef enum CUDPPResult {
  CUDPP_SUCCESS,
  CUDPP_ERROR_INVALID_HANDLE,
  CUDPP_ERROR_ILLEGAL_CONFIGURATION,
  CUDPP_ERROR_INVALID_PLAN,
  CUDPP_ERROR_INSUFFICIENT_RESOURCES,
  CUDPP_ERROR_UNKNOWN = 9999
} CUDPPResult;

typedef enum CUDPPOption {
  CUDPP_OPTION_FORWARD = 1 << 0,
  CUDPP_OPTION_BACKWARD = 1 << 1,
  CUDPP_OPTION_EXCLUSIVE = 1 << 2,
  CUDPP_OPTION_INCLUSIVE = 1 << 3,
  CUDPP_OPTION_CTA_LOCAL = 1 << 4,
  CUDPP_OPTION_KEYS_ONLY = 1 << 5,
  CUDPP_OPTION_KEY_VALUE_PAIRS = 1 << 6
} CUDPPOption;

typedef enum CUDPPDatatype {
  CUDPP_CHAR,
  CUDPP_UCHAR,
  CUDPP_SHORT,
  CUDPP_USHORT,
  CUDPP_INT,
  CUDPP_UINT,
  CUDPP_FLOAT,
  CUDPP_DOUBLE,
  CUDPP_LONGLONG,
  CUDPP_ULONGLONG,
  CUDPP_DATATYPE_INVALID
} CUDPPDatatype;

typedef enum CUDPPOperator {
  CUDPP_ADD,
  CUDPP_MULTIPLY,
  CUDPP_MIN,
  CUDPP_MAX,
  CUDPP_OPERATOR_INVALID
} CUDPPOperator;

typedef enum CUDPPAlgorithm {
  CUDPP_SCAN,
  CUDPP_SEGMENTED_SCAN,
  CUDPP_COMPACT,
  CUDPP_REDUCE,
  CUDPP_SORT_RADIX,
  CUDPP_SORT_MERGE,
  CUDPP_SORT_STRING,
  CUDPP_SPMVMULT,
  CUDPP_RAND_MD5,
  CUDPP_TRIDIAGONAL,
  CUDPP_COMPRESS,
  CUDPP_LISTRANK,
  CUDPP_BWT,
  CUDPP_MTF,
  CUDPP_SA,
  CUDPP_MULTISPLIT,
  CUDPP_ALGORITHM_INVALID
} CUDPPAlgorithm;

typedef enum CUDPPBucketMapper {
  CUDPP_LSB_BUCKET_MAPPER,
  CUDPP_MSB_BUCKET_MAPPER,
  CUDPP_DEFAULT_BUCKET_MAPPER,
  CUDPP_CUSTOM_BUCKET_MAPPER
} CUDPPBucketMapper;
typedef unsigned (*BucketMappingFunc)(unsigned);

typedef struct CUDPPConfiguration {
  CUDPPAlgorithm algorithm;
  CUDPPOperator op;
  CUDPPDatatype datatype;
  unsigned options;
  CUDPPBucketMapper bucket_mapper;
} CUDPPConfiguration;

#ifdef __cplusplus
// Version 1.1 has no library handle.
CUDPPResult cudppPlan(CUDPPHandle *planHandle, CUDPPConfiguration config, size_t n, size_t rows,
                      size_t rowPitch);
CUDPPResult cudppSparseMatrix(CUDPPHandle *matrix, CUDPPConfiguration config, size_t n, size_t rows,
                              const void *values, const unsigned *rowStarts,
                              const unsigned *columns);
#define __CUTIDY_CUDPP extern "C" CUDPPResult
#else
#define __CUTIDY_CUDPP CUDPPResult
#endif

__CUTIDY_CUDPP cudppCreate(CUDPPHandle *library);
__CUTIDY_CUDPP cudppDestroy(CUDPPHandle library);
__CUTIDY_CUDPP cudppPlan(CUDPPHandle library, CUDPPHandle *planHandle, CUDPPConfiguration config,
                         size_t n, size_t rows, size_t rowPitch);
__CUTIDY_CUDPP cudppDestroyPlan(CUDPPHandle plan);

__CUTIDY_CUDPP cudppRadixSort(CUDPPHandle plan, void *keys, void *values, size_t n);
__CUTIDY_CUDPP cudppMergeSort(CUDPPHandle plan, void *keys, void *values, size_t n);
#ifdef __cplusplus
// The radix sort's name in 2.0, and with a number of key bits in 1.1.
CUDPPResult cudppSort(CUDPPHandle plan, void *keys, void *values, size_t n);
#endif
__CUTIDY_CUDPP cudppSort(CUDPPHandle plan, void *keys, void *values, int keybits, size_t n);
__CUTIDY_CUDPP cudppScan(CUDPPHandle plan, void *out, const void *in, size_t n);
__CUTIDY_CUDPP cudppReduce(CUDPPHandle plan, void *out, const void *in, size_t n);
__CUTIDY_CUDPP cudppCompact(CUDPPHandle plan, void *out, size_t *count, const void *in,
                            const unsigned *flags, size_t n);

__CUTIDY_CUDPP cudppMultiScan(CUDPPHandle plan, void *out, const void *in, size_t n, size_t rows);
__CUTIDY_CUDPP cudppSegmentedScan(CUDPPHandle plan, void *out, const void *in,
                                  const unsigned *flags, size_t n);
__CUTIDY_CUDPP cudppStringSort(CUDPPHandle plan, unsigned char *text, unsigned *starts,
                               unsigned char terminator, size_t n, size_t length);
__CUTIDY_CUDPP cudppStringSortAligned(CUDPPHandle plan, unsigned *keys, unsigned *values,
                                      unsigned *text, size_t n, size_t length);
__CUTIDY_CUDPP cudppSparseMatrix(CUDPPHandle library, CUDPPHandle *matrix,
                                 CUDPPConfiguration config, size_t n, size_t rows,
                                 const void *values, const unsigned *rowStarts,
                                 const unsigned *columns);
__CUTIDY_CUDPP cudppDestroySparseMatrix(CUDPPHandle matrix);
__CUTIDY_CUDPP cudppSparseMatrixVectorMultiply(CUDPPHandle matrix, void *y, const void *x);
__CUTIDY_CUDPP cudppRand(CUDPPHandle plan, void *out, size_t n);
__CUTIDY_CUDPP cudppRandSeed(CUDPPHandle plan, unsigned seed);
__CUTIDY_CUDPP cudppTridiagonal(CUDPPHandle plan, void *a, void *b, void *c, void *d, void *x,
                                int size, int systems);
__CUTIDY_CUDPP cudppCompress(CUDPPHandle plan, unsigned char *in, int *index, unsigned *histSize,
                             unsigned *hist, unsigned *offsets, unsigned *outSize, unsigned *out,
                             size_t n);
__CUTIDY_CUDPP cudppBurrowsWheelerTransform(CUDPPHandle plan, unsigned char *in, unsigned char *out,
                                            int *index, size_t n);
__CUTIDY_CUDPP cudppMoveToFrontTransform(CUDPPHandle plan, unsigned char *in, unsigned char *out,
                                         size_t n);
__CUTIDY_CUDPP cudppListRank(CUDPPHandle plan, void *out, void *in, void *next, size_t head,
                             size_t n);
__CUTIDY_CUDPP cudppSuffixArray(CUDPPHandle plan, unsigned char *text, unsigned *out, size_t n);
__CUTIDY_CUDPP cudppMultiSplit(CUDPPHandle plan, unsigned *keys, unsigned *values, size_t n,
                               size_t buckets);
__CUTIDY_CUDPP cudppMultiSplitCustomBucketMapper(CUDPPHandle plan, unsigned *keys, unsigned *values,
                                                 size_t n, size_t buckets, BucketMappingFunc map);
#undef __CUTIDY_CUDPP
