// The toolkit's header, followed by what was removed from it.

#include_next <cuda_runtime.h>

// A CUDA file gets here from the middle of Clang's own wrapper, and is given the header later.
#ifndef __CUDA__
#include "../removed_api.h"
#endif
