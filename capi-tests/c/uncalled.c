// The control of `require_calls`: it must name each function but the one that was called, and fail.
#include "check.h"

int main(void) {
    CHECK(nestrel_version() >= NESTREL_VERSION);
    require_calls("");
    return 0;
}
