# The CUDA runtime. docs/models.md has the keys.
#
# A source that is a header means the comment on each function there. The two pages that are named
# are chapters of NVIDIA's manual of the runtime API.

- function: cuda*
  status: error

# Nothing that is written of these has them wait for queued work.
- function: [cudaMalloc, cudaMallocPitch, cudaMallocManaged, cudaMallocHost, cudaHostAlloc,
             cudaMalloc3D, cudaHostRegister, cudaHostGetDevicePointer,
             cudaPointerGetAttributes, cudaGetSymbolAddress, cudaGetSymbolSize, cudaMemAdvise,
             cudaMemGetInfo, cudaFuncSetAttribute, cudaFuncGetAttributes, cudaOccupancy*,
             cudaStreamCreate*, cudaStreamGetFlags, cudaStreamGetPriority, cudaEventCreate*,
             cudaEventElapsedTime, cudaGraphInstantiate*, cudaGetDevice, cudaGetDeviceCount,
             cudaGetDeviceProperties, cudaDeviceGetAttribute, cudaDeviceCanAccessPeer,
             cudaDeviceGetStreamPriorityRange, cudaDriverGetVersion, cudaRuntimeGetVersion,
             cudaGetLastError, cudaPeekAtLastError, cudaGetErrorName, cudaGetErrorString]
  waits: nothing
  source: cuda_runtime_api.h

# Allocation

- function: cudaMalloc
  allocates: {into: devPtr, bytes: size, space: device, freed_by: cudaFree}

- function: cudaMallocPitch
  allocates: {into: devPtr, pitch: pitch, rows: height, row_bytes: width, space: device,
              freed_by: cudaFree}

- function: cudaMalloc3D
  allocates: {into: pitchedDevPtr.ptr, pitch: pitchedDevPtr.pitch, row_bytes: extent.width,
              rows: extent.height * extent.depth, space: device, freed_by: cudaFree}
  sets: {pitchedDevPtr.xsize: extent.width, pitchedDevPtr.ysize: extent.height}

- function: cudaMallocManaged
  allocates: {into: devPtr, bytes: size, space: managed, freed_by: cudaFree}

- function: [cudaMallocHost, cudaHostAlloc]
  allocates: {into: [ptr, pHost], bytes: size, space: pinned, freed_by: cudaFreeHost}

- function: cudaMallocAsync
  allocates: {into: [devPtr, ptr], bytes: size, space: device, freed_by: cudaFree}
  stream: [hStream, stream]
  source: cuda_runtime_api.h, Stream Ordered Memory Allocator

# A pool's memory may be the host's.
- function: [cudaMallocAsync, cudaMallocFromPoolAsync]
  overload: {with: memPool}
  allocates: {into: ptr, bytes: size, space: device-accessible, freed_by: cudaFree}
  stream: stream
  source: cuda_runtime_api.h, Stream Ordered Memory Allocator

- function: [cudaFree, cudaFreeHost]
  frees: {pointer: $1}
  waits: unknown
  source: cuda_runtime_api.h, where cudaFree may synchronize implicitly

- function: cudaFreeAsync
  frees: {pointer: devPtr, like: cudaFree}
  stream: hStream
  waits: nothing
  source: cuda_runtime_api.h

- function: cudaHostRegister
  registers: $1

- function: cudaHostUnregister
  unregisters: $1

- function: cudaPointerGetAttributes
  probes: ptr

- function: cudaHostGetDevicePointer
  maps: {pointer: pHost, into: pDevice}

- function: cudaMemAdvise
  needs_reach: devPtr

- function: cudaMemPrefetchAsync
  needs_reach: devPtr
  stream: stream
  source: cuda_runtime_api.h

# Copies and fills

- function: [cudaMemcpy, cudaMemcpyAsync]
  copies: {to: dst, from: src, bytes: count, direction: kind}

- function: [cudaMemcpy2D, cudaMemcpy2DAsync]
  copies: {to: dst, to_pitch: dpitch, from: src, from_pitch: spitch, width: width, height: height,
           direction: kind}

- function: [cudaMemcpy2DToArray, cudaMemcpy2DToArrayAsync]
  copies: {from: src, from_pitch: spitch, width: width, height: height, direction: kind}

# With an array on either side the width counts its elements, and is then no less in bytes.
- function: [cudaMemcpy3D, cudaMemcpy3DAsync]
  copies:
    to: p.dstPtr.ptr
    to_pitch: p.dstPtr.pitch
    to_rows: p.dstPtr.ysize
    to_offset: p.dstPos.x + p.dstPtr.pitch * (p.dstPos.y + p.dstPtr.ysize * p.dstPos.z)
    from: p.srcPtr.ptr
    from_pitch: p.srcPtr.pitch
    from_rows: p.srcPtr.ysize
    from_offset: p.srcPos.x + p.srcPtr.pitch * (p.srcPos.y + p.srcPtr.ysize * p.srcPos.z)
    width: p.extent.width
    height: p.extent.height
    depth: p.extent.depth
    direction: p.kind

- function: [cudaMemcpyPeer, cudaMemcpyPeerAsync]
  copies: {to: dst, from: src, bytes: count}

- function: [cudaMemcpyToSymbol, cudaMemcpyToSymbolAsync]
  symbol: symbol
  copies: {to: symbol, offset: offset, from: src, bytes: count, direction: kind}

- function: [cudaMemcpyFromSymbol, cudaMemcpyFromSymbolAsync]
  symbol: symbol
  copies: {to: dst, from: symbol, offset: offset, bytes: count, direction: kind}

- function: cudaGetSymbolAddress
  symbol: symbol
  maps: {pointer: symbol, into: devPtr}

- function: cudaGetSymbolSize
  symbol: symbol

- function: [cudaMemset, cudaMemsetAsync]
  copies: {to: devPtr, byte: value, bytes: count}

- function: [cudaMemset2D, cudaMemset2DAsync]
  copies: {to: devPtr, byte: value, to_pitch: pitch, width: width, height: height}

- function: [cudaMemset3D, cudaMemset3DAsync]
  copies: {to: pitchedDevPtr.ptr, byte: value, to_pitch: pitchedDevPtr.pitch,
           to_rows: pitchedDevPtr.ysize, width: extent.width, height: extent.height,
           depth: extent.depth}

- function: [cudaMemcpy, cudaMemcpy2D, cudaMemcpy2DToArray, cudaMemcpy3D, cudaMemcpyToSymbol,
             cudaMemcpyFromSymbol, cudaMemset, cudaMemset2D, cudaMemset3D]
  stream: default
  waits: like-memcpy
  source: API synchronization behavior

- function: [cudaMemcpyAsync, cudaMemcpy2DAsync, cudaMemcpyPeerAsync, cudaMemcpyToSymbolAsync,
             cudaMemcpyFromSymbolAsync, cudaMemcpy2DToArrayAsync, cudaMemcpy3DAsync,
             cudaMemsetAsync, cudaMemset2DAsync, cudaMemset3DAsync]
  stream: stream
  waits: like-memcpy-async
  source: API synchronization behavior

- function: cudaMemcpyPeer
  stream: default
  waits: like-memcpy
  serializes: true
  source: cuda_runtime_api.h

# Textures

- function: [cudaCreateTextureObject, cudaCreateSurfaceObject]
  creates_handle: $1

- function: [cudaDestroyTextureObject, cudaDestroySurfaceObject]
  destroys: $1

# Kernels

- function: [cudaLaunchKernel, cudaLaunchCooperativeKernel]
  launches: {kernel: func, grid: gridDim, block: blockDim, shared: sharedMem, arguments: args}
  stream: stream
  source: cuda_runtime_api.h

- function: [cudaLaunchKernelEx, cudaLaunchKernelExC]
  launches: {kernel: [kernel, func], grid: config.gridDim, block: config.blockDim,
             shared: config.dynamicSmemBytes, arguments: args}
  stream: config.stream
  source: cuda_runtime_api.h

- function: cudaFuncSetAttribute
  allows_shared: {kernel: $1, bytes: value,
                  when: attr == cudaFuncAttributeMaxDynamicSharedMemorySize}

- function: [cudaOccupancyMaxPotentialBlockSize, cudaOccupancyMaxPotentialBlockSizeWithFlags]
  suggests_block: {kernel: func, into: blockSize, limit: blockSizeLimit}

# Streams

- function: [cudaLaunchHostFunc, cudaStreamAddCallback]
  calls_back: {function: [fn, callback], data: userData}
  stream: stream
  source: cuda_runtime_api.h

# Its graph may be launched on any stream.
- function: cudaGraphAddHostNode
  calls_back: {function: pNodeParams.fn, data: pNodeParams.userData}
  source: cuda_runtime_api.h

- function: cudaStreamCreate
  creates_stream: {into: pStream, non_blocking: 0}
  source: Stream synchronization behavior

- function: [cudaStreamCreateWithFlags, cudaStreamCreateWithPriority]
  creates_stream: {into: pStream, non_blocking: flags % 2}
  source: Stream synchronization behavior

- function: [cudaStreamSynchronize, cudaStreamQuery]
  stream: stream
  waits: stream
  source: cuda_runtime_api.h

- function: [cudaStreamDestroy, cudaEventDestroy, cudaGraphDestroy, cudaGraphExecDestroy]
  destroys: $1
  waits: nothing
  source: cuda_runtime_api.h

- function: cuda::stream*::*
  waits: unknown
  source: cuda/stream_ref, whose wait() synchronizes

- function: cuda::stream_ref::stream_ref
  wraps_stream: $1
  waits: nothing
  source: cuda/stream_ref

# Events

- function: [cudaEventCreate, cudaEventCreateWithFlags]
  creates_event: event
  sets: {event.timed: flags / 2 % 2 == 0}

- function: cudaEventElapsedTime
  needs_done: end
  requires:
    condition: start.timed && end.timed
    because: an event that was created with cudaEventDisableTiming has no time
  source: cuda_runtime_api.h

- function: [cudaEventRecord, cudaEventRecordWithFlags]
  records: event
  stream: stream
  source: cuda_runtime_api.h

- function: cudaStreamWaitEvent
  awaits: event
  stream: stream
  source: cuda_runtime_api.h

- function: [cudaEventSynchronize, cudaEventQuery]
  event: event
  waits: event
  source: cuda_runtime_api.h

# Graphs

- function: cudaStreamBeginCapture*
  begins_capture: true
  relaxes_capture: mode == cudaStreamCaptureModeRelaxed
  stream: stream
  source: cuda_runtime_api.h

- function: cudaThreadExchangeStreamCaptureMode
  relaxes_capture: 1

- function: [cudaMalloc, cudaMallocPitch, cudaMalloc3D, cudaMallocManaged, cudaMallocHost,
             cudaHostAlloc, cudaFree, cudaFreeHost]
  unsafe_in_capture: true
  source: cuda_runtime_api.h, cudaThreadExchangeStreamCaptureMode

- function: cudaStreamEndCapture
  ends_capture: pGraph
  stream: stream
  source: cuda_runtime_api.h, and cudaErrorStreamCaptureUnjoined in driver_types.h

- function: cudaGraphInstantiate*
  instantiates: {graph: graph, into: pGraphExec}

- function: cudaGraphLaunch
  launches_graph: graphExec
  stream: stream
  source: cuda_runtime_api.h

# Devices

- function: [cudaDeviceSynchronize, cudaThreadSynchronize]
  waits: device
  source: cuda_runtime_api.h

- function: [cudaDeviceReset, cudaThreadExit]
  resets_device: true

- function: cudaSetDevice
  sets_device: device
  waits: nothing
  source: cuda_runtime_api.h

- function: cudaGetDevice
  gets_device: device

- function: cudaDeviceEnablePeerAccess
  enables_peer: true

- function: cudaGetDeviceProperties
  # These are the same on every GPU.
  sets: {prop.maxThreadsPerBlock: 1024, prop.warpSize: 32, prop.sharedMemPerBlock: 48 * 1024}

# Statuses

- function: [cudaGetLastError, cudaPeekAtLastError]
  reads_last_error: true
  status: ignorable

- function: [cudaMemAdvise*, cudaMemPrefetch*, cudaDeviceEnablePeerAccess,
             cudaDeviceDisablePeerAccess, cudaGetDeviceCount, cudaPointerGetAttributes,
             cudaSetDeviceFlags]
  status: advisory

- function: [cuda*Free*, cuda*Destroy*, cuda*Unregister*, cudaDeviceReset, cudaThreadExit,
             cudaIpcCloseMemHandle, cudaUnbindTexture]
  status: ignorable

- function: [cudaStreamQuery, cudaEventQuery]
  status: poll
