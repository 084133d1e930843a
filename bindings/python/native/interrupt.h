// Ctrl-C during a call. Python runs its handlers only once the call has returned, so this one stops the call.
#pragma once

#include <nestrel.h>

// From now on SIGINT goes to the handler that it has, and then cancels the token of `context`. NULL ends that, and puts
// the handler back. A SIGINT that is ignored, or that kills the process, is left alone. Only one thread may call this.
void nestrel_python_cancel_on_interrupt(const nestrel_context *context);
