// Clang's CUDA wrapper includes this header of cuRAND's, which a toolkit need not have. This one
// comes after the toolkit's on the include path.

#pragma once
