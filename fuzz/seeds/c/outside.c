#if 0
#include "../outside.h"
#include "link.h"
#endif
int f(void) { return 0; }
