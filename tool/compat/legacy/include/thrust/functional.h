// Thrust's header, followed by what was removed from it.

#include_next <thrust/functional.h>

#include "../../removed_thrust.h"
