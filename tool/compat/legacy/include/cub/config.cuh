// Every CUB header starts by including this one, so what CUB lost is declared after it.

#include_next <cub/config.cuh>

#include "../../removed_cub.h"
