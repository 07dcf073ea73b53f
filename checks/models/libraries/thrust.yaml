# Thrust's algorithms. Which arguments are policies, iterators and callables is read from their
# types. A range has a length here only if the algorithm needs all of it to exist.

# This much also holds for the algorithms of later releases.
- function: thrust::*
  overload: {iterators: true}
  runs: dispatched

- function: [thrust::make_*, thrust::distance, thrust::advance, thrust::next, thrust::prev,
             thrust::retag, thrust::reinterpret_tag]
  runs: none

# The other algorithms take temporary storage, and may wait for the whole device as they free it.
- function: [thrust::copy, thrust::copy_n, thrust::uninitialized_*, thrust::fill*, thrust::sequence,
             thrust::generate*, thrust::tabulate, thrust::for_each*, thrust::transform,
             thrust::transform_if, thrust::gather*, thrust::scatter*, thrust::replace*,
             thrust::reverse, thrust::reverse_copy, thrust::swap_ranges]
  waits: policy
  source: thrust/system/cuda/detail/par.h, par_nosync

- function: thrust::cuda_cub::*::on
  wraps_stream: $1
  waits: nothing
  source: thrust/system/cuda/detail/par.h

# Copies and fills

- function: [thrust::copy, thrust::uninitialized_copy]
  reads: {first: last - first}
  writes: {result: last - first}
  transfers: true

- function: [thrust::copy_n, thrust::uninitialized_copy_n]
  reads: {first: n}
  writes: {result: n}
  transfers: true

- function: [thrust::fill, thrust::uninitialized_fill, thrust::sequence, thrust::generate,
             thrust::tabulate]
  writes: {first: last - first}

- function: [thrust::fill_n, thrust::uninitialized_fill_n, thrust::generate_n]
  writes: {first: n}

- function: [thrust::reverse_copy, thrust::shuffle_copy, thrust::replace_copy,
             thrust::adjacent_difference]
  reads: {first: last - first}
  writes: {result: last - first}

- function: thrust::replace_copy_if
  reads: {first: last - first, stencil: last - first}
  writes: {result: last - first}

- function: thrust::swap_ranges
  updates: {first1: last1 - first1, first2: last1 - first1}

- function: thrust::gather
  reads: {map_first: map_last - map_first, input_first: unknown}
  writes: {result: map_last - map_first}

- function: thrust::gather_if
  reads: {map_first: map_last - map_first, stencil: map_last - map_first, input_first: unknown}
  writes: {result: unknown}

- function: thrust::scatter
  reads: {first: last - first, map: last - first}
  writes: {result: unknown}

- function: thrust::scatter_if
  reads: {first: last - first, map: unknown, stencil: last - first}
  writes: {output: unknown}

# Transformations

- function: [thrust::for_each, thrust::reverse, thrust::shuffle, thrust::replace, thrust::remove,
             thrust::unique]
  updates: {first: last - first}

- function: thrust::for_each_n
  updates: {first: n}

- function: [thrust::replace_if, thrust::remove_if, thrust::partition, thrust::stable_partition]
  reads: {stencil: last - first}
  updates: {first: last - first}

- function: thrust::transform
  reads: {first: last - first}
  writes: {result: last - first}

- function: thrust::transform
  overload: {with: first1}
  reads: {first1: last1 - first1, first2: last1 - first1}
  writes: {result: last1 - first1}

- function: thrust::transform_if
  reads: {first: last - first, first1: last1 - first1, first2: unknown, stencil: unknown}
  writes: {result: unknown}

# Selections

- function: [thrust::copy_if, thrust::remove_copy_if]
  reads: {first: last - first, stencil: last - first}
  writes: {result: unknown}

- function: [thrust::remove_copy, thrust::unique_copy]
  reads: {first: last - first}
  writes: {result: unknown}

- function: [thrust::partition_copy, thrust::stable_partition_copy]
  reads: {first: last - first, stencil: last - first}
  writes: {out_true: unknown, out_false: unknown}

- function: thrust::unique_by_key
  updates: {keys_first: keys_last - keys_first, values_first: keys_last - keys_first}

- function: thrust::unique_by_key_copy
  reads: {keys_first: keys_last - keys_first, values_first: keys_last - keys_first}
  writes: {keys_result: unknown, values_result: unknown}

# Reductions and searches

- function: [thrust::reduce, thrust::transform_reduce, thrust::count, thrust::count_if,
             thrust::unique_count, thrust::all_of, thrust::any_of, thrust::none_of, thrust::find,
             thrust::find_if, thrust::find_if_not, thrust::is_sorted, thrust::is_sorted_until,
             thrust::is_partitioned, thrust::partition_point, thrust::equal_range]
  reads: {first: last - first}

- function: thrust::reduce
  accumulates: {init: init, items: first, combine: binary_op}

- function: thrust::transform_reduce
  accumulates: {init: init, items: first, transform: unary_op, combine: binary_op}

- function: [thrust::min_element, thrust::max_element, thrust::minmax_element]
  reads: {first: last - first}
  orders: {keys: first, by: comp, as: extremum}

- function: thrust::inner_product
  reads: {first1: last1 - first1, first2: last1 - first1}
  accumulates: {init: init, items: first1, factors: first2, transform: binary_op2,
                combine: binary_op1}

- function: [thrust::equal, thrust::mismatch]
  reads: {first1: last1 - first1, first2: unknown}

- function: [thrust::lower_bound, thrust::upper_bound, thrust::binary_search]
  reads: {first: last - first, values_first: values_last - values_first}
  writes: {result: values_last - values_first}

- function: thrust::reduce_by_key
  reads: {keys_first: keys_last - keys_first, values_first: keys_last - keys_first}
  writes: {keys_output: unknown, values_output: unknown}

# Scans

- function: [thrust::inclusive_scan, thrust::exclusive_scan, thrust::transform_inclusive_scan,
             thrust::transform_exclusive_scan]
  reads: {first: last - first}
  writes: {result: last - first}

- function: [thrust::inclusive_scan_by_key, thrust::exclusive_scan_by_key]
  reads: {first1: last1 - first1, first2: last1 - first1}
  writes: {result: last1 - first1}

# An inclusive scan accumulates in the type that its operator gives, whatever it starts from.
- function: thrust::inclusive_scan
  accumulates: {items: first, combine: binary_op, into: result}

- function: thrust::transform_inclusive_scan
  accumulates: {items: first, transform: unary_op, combine: binary_op, into: result}

- function: thrust::exclusive_scan
  accumulates: {init: init, items: first, combine: binary_op, into: result}

- function: thrust::transform_exclusive_scan
  accumulates: {init: init, items: first, transform: unary_op, combine: binary_op, into: result}

- function: thrust::exclusive_scan_by_key
  accumulates: {init: init, items: first2, combine: binary_op, into: result}

# Sorts, merges and sets

- function: [thrust::sort, thrust::stable_sort]
  updates: {first: last - first}
  orders: {keys: first, by: comp}
  runtime: {function: cutidy::sort}

- function: [thrust::sort_by_key, thrust::stable_sort_by_key]
  updates: {keys_first: keys_last - keys_first, values_first: keys_last - keys_first}
  orders: {keys: keys_first, by: comp}
  runtime: {function: cutidy::sort_by_key}

- function: thrust::merge
  reads: {first1: last1 - first1, first2: last2 - first2}
  writes: {result: (last1 - first1) + (last2 - first2)}
  orders: {keys: first1, by: comp, as: merge}

- function: thrust::merge_by_key
  reads: {keys_first1: keys_last1 - keys_first1, keys_first2: keys_last2 - keys_first2,
          values_first1: keys_last1 - keys_first1, values_first2: keys_last2 - keys_first2}
  writes: {keys_result: (keys_last1 - keys_first1) + (keys_last2 - keys_first2),
           values_result: (keys_last1 - keys_first1) + (keys_last2 - keys_first2)}
  orders: {keys: keys_first1, by: comp, as: merge}

- function: [thrust::set_difference, thrust::set_intersection, thrust::set_symmetric_difference,
             thrust::set_union]
  reads: {first1: last1 - first1, first2: last2 - first2}
  writes: {result: unknown}

- function: thrust::set_*_by_key
  reads: {keys_first1: keys_last1 - keys_first1, keys_first2: keys_last2 - keys_first2,
          values_first1: unknown, values_first2: unknown}
  writes: {keys_result: unknown, values_result: unknown}

# These take every item of their first range, as a search does not.

- function: [thrust::for_each, thrust::for_each_n, thrust::transform, thrust::transform_reduce,
             thrust::count_if]
  takes_each: {first: first, until: [last, n], calls: true}

- function: thrust::tabulate
  takes_each: {until: last, calls: true}

- function: [thrust::copy, thrust::copy_n, thrust::reduce, thrust::inclusive_scan,
             thrust::exclusive_scan]
  takes_each: {first: first, until: [last, n]}

# Overlap, as the preconditions in Thrust's headers have it

- function: [thrust::copy, thrust::copy_n, thrust::transform, thrust::adjacent_difference,
             thrust::inclusive_scan*, thrust::exclusive_scan*, thrust::transform_*_scan,
             thrust::uninitialized_copy*, thrust::replace_copy*, thrust::transform_if]
  disjoint: unless-equal

- function: [thrust::reverse_copy, thrust::shuffle_copy, thrust::swap_ranges, thrust::merge*,
             thrust::set_*, thrust::copy_if, thrust::remove_copy*, thrust::unique_copy,
             thrust::*partition_copy, thrust::gather*, thrust::scatter*, thrust::reduce_by_key,
             thrust::unique_by_key*, thrust::*sort_by_key]
  disjoint: writes

# Each thread reads its own value before it writes.
- function: [thrust::lower_bound, thrust::upper_bound, thrust::binary_search]
  disjoint: writes
  disjoint_among: [first, result]

# Each thread reads its own entry of the map before it writes.
- function: thrust::gather*
  disjoint_among: [input_first, result]
