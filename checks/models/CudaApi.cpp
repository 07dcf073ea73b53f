#include "checks/models/CudaApi.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/StringSwitch.h"

namespace cutidy {

using F = CudaFunction;

static F allocates(Space Where, unsigned Bytes) {
  return {.Does = F::Allocates,
          .To = 0,
          .Bytes = Bytes,
          .Where = Where,
          .Family = Where == Space::Pinned ? Allocator::CudaMallocHost : Allocator::CudaMalloc};
}

const CudaFunction *findCudaFunction(llvm::StringRef Name) {
  static const llvm::StringMap<F> Table = {
      {"cudaMalloc", allocates(Space::Device, 1)},
      {"cudaMallocAsync", allocates(Space::Device, 1)},
      {"cudaMallocPitch", allocates(Space::Device, F::None)},
      {"cudaMallocFromPoolAsync", allocates(Space::DeviceAccessible, 1)},
      {"cudaMallocManaged", allocates(Space::Managed, 1)},
      {"cudaMallocHost", allocates(Space::Pinned, 1)},
      {"cudaHostAlloc", allocates(Space::Pinned, 1)},
      {"cudaFree", {.Does = F::Frees, .Family = Allocator::CudaMalloc}},
      {"cudaFreeAsync", {.Does = F::Frees, .Family = Allocator::CudaMalloc}},
      {"cudaFreeHost", {.Does = F::Frees, .Family = Allocator::CudaMallocHost}},
      //                                  to, from, bytes, direction, stream
      {"cudaMemcpy", {F::Copies, 0, 1, 2, 3}},
      {"cudaMemcpyAsync", {F::Copies, 0, 1, 2, 3, 4}},
      {"cudaMemcpy2D", {F::Copies, 0, 2, F::None, 6}},
      {"cudaMemcpy2DAsync", {F::Copies, 0, 2, F::None, 6, 7}},
      {"cudaMemcpyPeer", {F::Copies, 0, 2, 4}},
      {"cudaMemcpyPeerAsync", {F::Copies, 0, 2, 4, F::None, 5}},
      {"cudaMemcpyToSymbol", {F::Copies, F::None, 1, 2, 4}},
      {"cudaMemcpyToSymbolAsync", {F::Copies, F::None, 1, 2, 4, 5}},
      {"cudaMemcpyFromSymbol", {F::Copies, 0, F::None, 2, 4}},
      {"cudaMemcpyFromSymbolAsync", {F::Copies, 0, F::None, 2, 4, 5}},
      {"cudaMemset", {F::Copies, 0, F::None, 2}},
      {"cudaMemsetAsync", {F::Copies, 0, F::None, 2, F::None, 3}},
      {"cudaHostRegister", {F::Registers}},
      {"cudaLaunchKernel", {F::Launches}},
      {"cudaLaunchCooperativeKernel", {F::Launches}},
      {"cudaLaunchKernelEx", {F::LaunchesWithConfig}},
      {"cudaLaunchKernelExC", {F::LaunchesWithConfig}},
      {"cudaFuncSetAttribute", {F::SetsKernelAttribute}},
      {"cudaStreamCreate", {F::CreatesStream}},
      {"cudaStreamCreateWithFlags", {F::CreatesStream}},
      {"cudaStreamCreateWithPriority", {F::CreatesStream}},
      {"cudaStreamSynchronize", {F::WaitsForStream}},
      {"cudaDeviceSynchronize", {F::Waits}},
      {"cudaThreadSynchronize", {F::Waits}},
      {"cudaEventSynchronize", {F::Waits}},
      {"cudaStreamQuery", {F::Polls}},
      {"cudaEventQuery", {F::Polls}},
      {"cudaGetLastError", {F::ReadsError}},
      {"cudaPeekAtLastError", {F::ReadsError}},
      {"cudaPointerGetAttributes", {F::ProbesPointer}},
      {"cudaHostGetDevicePointer", {F::MapsPointer}},
      {"cudaGetDeviceProperties", {F::DescribesDevice}},
      {"cudaGetDeviceProperties_v2", {F::DescribesDevice}},
      {"cudaGraphLaunch", {F::LaunchesGraph}},
      {"cudaEventCreate", {F::Harmless}},
      {"cudaEventCreateWithFlags", {F::Harmless}},
      {"cudaEventRecord", {F::Harmless}},
      {"cudaEventElapsedTime", {F::Harmless}},
      {"cudaGetDevice", {F::Harmless}},
      {"cudaGetErrorName", {F::Harmless}},
      {"cudaGetErrorString", {F::Harmless}},
      {"cudaMemAdvise", {F::Harmless}},
      {"cudaMemPrefetchAsync", {F::Harmless}},
      {"cudaSetDevice", {F::Harmless}},
  };
  auto Found = Table.find(Name);
  return Found == Table.end() ? nullptr : &Found->second;
}

std::optional<int64_t> fixedDeviceProperty(llvm::StringRef Member) {
  return llvm::StringSwitch<std::optional<int64_t>>(Member)
      .Case("maxThreadsPerBlock", 1024)
      .Case("warpSize", 32)
      .Case("sharedMemPerBlock", 48 * 1024)
      .Default(std::nullopt);
}

} // namespace cutidy
