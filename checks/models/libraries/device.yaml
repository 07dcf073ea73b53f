# What library functions do for the thread that calls them. docs/models.md has the words.

# Arithmetic

- function: [min, umin, llmin, ullmin, fmin, fminf, std::min, cuda::std::min]
  in_kernel: minimum

- function: [max, umax, llmax, ullmax, fmax, fmaxf, std::max, cuda::std::max]
  in_kernel: maximum

- function: [__mul24, __umul24]
  in_kernel: product

- function: [abs, labs, llabs, std::abs]
  in_kernel: magnitude

- function: [ceil, ceilf, std::ceil]
  in_kernel: ceiling

- function: [floor, floorf, std::floor]
  in_kernel: floor

- function: [__popc, __popcll, __builtin_popcount]
  in_kernel: count-bits

- function: [__ffs, __ffsll]
  in_kernel: lowest-bit

- function: [__clz, __clzll]
  in_kernel: leading-zeros

- function: [make_*1, make_*2, make_*3, make_*4, dim3::dim3]
  in_kernel: members

- function: [std::move, std::forward, cuda::std::move, cuda::std::forward, __builtin_expect,
             __builtin_assume_aligned]
  in_kernel: first

# Control

- function: __builtin_assume
  in_kernel: assumes

- function: [__trap, __assert_fail, __assertfail]
  in_kernel: stop

- function: [printf, __nanosleep]
  in_kernel: nothing

# Memory

- function: [__ldg, __ldca, __ldcg, __ldcs, __ldlu]
  in_kernel: load

- function: [__stcg, __stcs, __stwb, __stwt]
  in_kernel: store

- function: [atomicAdd*, atomicSub*, atomicInc*, atomicDec*, atomicAnd*, atomicXor*]
  in_kernel: atomic

# A plain read before one of these only spares the atomic, and is right even if it is stale.
- function: [atomicMin*, atomicMax*, atomicOr*]
  in_kernel: improving-atomic

# These may also be the first to write their cell.
- function: [atomicCAS*, atomicExch*]
  in_kernel: optimistic-atomic

- function: __threadfence*
  in_kernel: fence

# Blocks and warps

- function: [__syncthreads, __syncthreads_and, __syncthreads_or, __syncthreads_count]
  in_kernel: barrier

- function: __syncwarp
  in_kernel: warp-barrier

- function: [__shfl_sync, __shfl, cooperative_groups::*::shfl]
  in_kernel: shuffle

- function: [__shfl_up_sync, __shfl_up, cooperative_groups::*::shfl_up]
  in_kernel: shuffle-up

- function: [__shfl_down_sync, __shfl_down, cooperative_groups::*::shfl_down]
  in_kernel: shuffle-down

- function: [__shfl_xor_sync, __shfl_xor, cooperative_groups::*::shfl_xor]
  in_kernel: shuffle-xor

- function: [__ballot_sync, __ballot, cooperative_groups::*::ballot]
  in_kernel: ballot

- function: [__all_sync, __all, cooperative_groups::*::all]
  in_kernel: all

- function: [__any_sync, __any, cooperative_groups::*::any]
  in_kernel: any

- function: [__reduce_*_sync, __match_*_sync, __uni_sync, cooperative_groups::*::match_*,
             cooperative_groups::reduce, cooperative_groups::*clusive_scan*]
  in_kernel: warp-combine

# Cooperative groups

- function: [cooperative_groups::sync, cooperative_groups::*::sync]
  in_kernel: barrier

- function: [cooperative_groups::thread_rank, cooperative_groups::*::thread_rank]
  in_kernel: group-rank

- function: [cooperative_groups::*::size, cooperative_groups::*::num_threads,
             cooperative_groups::group_size]
  in_kernel: group-size

- function: cooperative_groups::*::meta_group_rank
  in_kernel: tile-rank

- function: cooperative_groups::*::meta_group_size
  in_kernel: tile-count

- function: cooperative_groups::*::thread_index
  in_kernel: thread-index

- function: cooperative_groups::*::group_index
  in_kernel: block-index

- function: [cooperative_groups::*::group_dim, cooperative_groups::*::dim_threads]
  in_kernel: block-size

- function: [cooperative_groups::this_*, cooperative_groups::tiled_partition]
  in_kernel: nothing

# CUB's collectives

- function: [cub::BlockReduce::*, cub::BlockRadixSort::*, cub::BlockExchange::*,
             cub::BlockDiscontinuity::*, cub::BlockAdjacentDifference::*, cub::BlockShuffle::*]
  in_kernel: collective

- function: cub::BlockScan::*
  in_kernel: scan

- function: [cub::BlockLoad::*, cub::BlockStore::*]
  in_kernel: transfer

# Other ways to order threads or to move data between them

- function: [cub::Warp*::*, cub::BlockHistogram::*, cub::BlockMergeSort*::*,
             cub::BlockRadixRank*::*,
             cub::BlockRunLengthDecode::*, cooperative_groups::memcpy_async,
             cooperative_groups::wait*, cooperative_groups::*::barrier_*, cuda::*memcpy_async*,
             cuda::pipeline*, cuda::*barrier*::*, cuda::ptx::*, nvcuda::wmma::*_sync, __pipeline_*,
             __mbarrier_*, __nvvm_bar*]
  in_kernel: may-wait

- function: [cuda::*atomic*::*, cuda::*atomic_thread_fence, cuda::*semaphore*::*]
  in_kernel: fence
