#include "tool/parse/Respell.h"
