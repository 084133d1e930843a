#define _POSIX_C_SOURCE 200809L

#include "interrupt.h"

#include <sched.h>
#include <signal.h>
#include <stdatomic.h>

static struct sigaction displaced;
static _Atomic(nestrel_token *) watched;
// A signal may arrive on any thread, so the token is freed only while this is 0.
static atomic_int cancelling;

static void on_interrupt(int number, siginfo_t *info, void *machine) {
    // Python must know of the signal by the time that the call returns.
    if (displaced.sa_flags & SA_SIGINFO) {
        displaced.sa_sigaction(number, info, machine);
    } else {
        displaced.sa_handler(number);
    }
    ++cancelling;
    nestrel_token_cancel(watched);
    --cancelling;
}

void nestrel_python_cancel_on_interrupt(const nestrel_context *context) {
    nestrel_token *token = NULL;
    if (context) nestrel_context_token(context, &token);
    nestrel_token *previous = atomic_exchange(&watched, token);
    while (cancelling) sched_yield();
    nestrel_token_free(previous);

    // A callback may have installed a handler since the last time.
    struct sigaction present;
    sigaction(SIGINT, NULL, &present);
    if (present.sa_sigaction == on_interrupt) {
        if (!token) sigaction(SIGINT, &displaced, NULL);
    } else if (token && present.sa_handler != SIG_IGN && present.sa_handler != SIG_DFL) {
        displaced = present;
        present.sa_sigaction = on_interrupt;
        present.sa_flags |= SA_SIGINFO;
        sigaction(SIGINT, &present, NULL);
    }
}
