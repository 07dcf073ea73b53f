// The toolkit no longer has this header; NVTX 3 declares the same functions.

#include <nvtx3/nvToolsExtCudaRt.h>
