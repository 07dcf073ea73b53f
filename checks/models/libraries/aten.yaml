# PyTorch's tensors. Its namespaces are not declared a library, since extensions put their own code
# in at::native. An operation with no entry may write and keep the tensors that it is given.

# Questions

- function: [at::TensorBase::defined, at::TensorBase::get_device,
             at::TensorBase::element_size, at::TensorBase::itemsize, at::TensorBase::nbytes,
             at::TensorBase::is_floating_point, at::TensorBase::is_sparse, at::TensorBase::layout,
             at::TensorBase::requires_grad, at::device_of]
  tensor: reads

- function: [at::TensorBase::scalar_type, at::Tensor::type,
             at::DeprecatedTypeProperties::scalarType]
  tensor: type

- function: at::TensorBase::is_cuda
  tensor: is-on-gpu

- function: at::TensorBase::is_cpu
  tensor: is-on-cpu

- function: at::TensorBase::is_contiguous
  tensor: is-contiguous

- function: [at::TensorBase::numel, at::numel]
  tensor: count

- function: [at::TensorBase::dim, at::TensorBase::ndimension]
  tensor: rank

- function: [at::TensorBase::size, at::size]
  tensor: size

- function: at::TensorBase::sizes
  tensor: sizes

- function: [at::TensorBase::stride, at::TensorBase::strides, at::stride,
             at::TensorBase::is_non_overlapping_and_dense]
  tensor: strides

- function: [at::TensorBase::data_ptr, at::TensorBase::const_data_ptr,
             at::TensorBase::mutable_data_ptr, at::TensorBase::*accessor*,
             at::Tensor::data, at::cuda::detail::getTensorInfo]
  tensor: data

- function: [at::TensorBase::options, at::TensorBase::device, at::TensorBase::dtype]
  tensor: options

# New tensors

- function: [at::empty, at::empty_like, torch::empty, torch::empty_like, at::Tensor::new_empty]
  tensor: unwritten

- function: [at::zeros, at::zeros_like, at::ones, at::ones_like, at::full, at::full_like, at::rand,
             at::rand_like, at::randn, at::randn_like, at::arange, at::clone, torch::zeros,
             torch::zeros_like, torch::ones, torch::ones_like, torch::full, torch::full_like,
             torch::rand, torch::rand_like, torch::randn, torch::randn_like, torch::arange,
             torch::tensor, at::Tensor::new_zeros, at::Tensor::new_ones, at::Tensor::new_full,
             at::Tensor::clone]
  tensor: written

- function: [at::Tensor::contiguous, at::TensorBase::contiguous]
  tensor: contiguous

- function: [at::Tensor::to, at::Tensor::toType, at::Tensor::type_as]
  tensor: converted

- function: at::Tensor::cuda
  tensor: on-gpu

- function: at::Tensor::cpu
  tensor: on-cpu

# Views

- function: [at::Tensor::view, at::Tensor::reshape, at::Tensor::flatten, at::Tensor::squeeze,
             at::Tensor::unsqueeze, at::reshape, at::flatten]
  tensor: reshaped

- function: [at::Tensor::t, at::Tensor::transpose, at::Tensor::permute, at::Tensor::mT, at::t,
             at::transpose, at::permute]
  tensor: transposed

- function: [at::Tensor::narrow, at::Tensor::select, at::Tensor::slice, at::Tensor::expand,
             at::Tensor::expand_as, at::Tensor::diagonal, at::narrow, at::select, at::slice]
  tensor: part

- function: [at::Tensor::resize_, at::Tensor::resize_as_, at::Tensor::set_, at::Tensor::t_,
             at::Tensor::transpose_, at::Tensor::squeeze_, at::Tensor::unsqueeze_,
             at::Tensor::as_strided_]
  tensor: changes

# Streams

- function: at::Tensor::item
  waits: unknown
  source: ATen/core/TensorBody.h; it waits for the current stream if the tensor is on the GPU

- function: [at::cuda::CUDAEvent::record*, at::cuda::CUDAEvent::block]
  tensor: orders

# Helpers for kernels and their launches

- function: [at::cuda::ATenCeilDiv, at::cuda::detail::GET_BLOCKS]
  sets: {return: ($1 + $2 - 1) / $2}
  waits: nothing
  source: ATen/cuda/ApplyGridUtils.cuh and ATen/cuda/detail/KernelUtils.h

- function: at::cuda::warp_size
  sets: {return: 32}
  waits: nothing
  source: ATen/cuda/CUDAContextLight.h

- function: [gpuAtomicAdd*, gpuAtomicMul]
  in_kernel: atomic

- function: [gpuAtomicMin, gpuAtomicMax]
  in_kernel: improving-atomic
