// Jobs with known answers, which a cancellation may interrupt at any point and which then start again.
#ifndef STRESS_H
#define STRESS_H

#include "check.h"

enum engine { AUTOMATA, TRS, LOGIC, PTRS, LCTRS, FUNCTIONS, CERTIFICATES, ENGINES };

/// What one thread owns for one job. The handles outlive a cancellation, so the next attempt uses them again.
struct task {
    const struct job *job;
    nestrel_context *context;
    nestrel_token *token;
    nestrel_options *options;
    nestrel_automaton *automata[3];
    nestrel_provider *providers[3];
    nestrel_run *run;
    nestrel_problem *problem;
    nestrel_outcome *outcome;
    /// Whether the token was set during a call, and whether that very call then stopped.
    bool was_hit, was_stopped;
};

struct job {
    enum engine engine;
    /// Checks every answer that it gets. It gives false if a call is cancelled.
    bool (*attempt)(struct task *task);
    nestrel_verdict verdict;
    const char *text, *other;
    nestrel_format format;
};

/// Ends the attempt if the call is cancelled. Any other status must be `expected`.
#define STEP_GIVES(expected, call)                                      \
    do {                                                                \
        const bool was_early = is_cancelled(task);                      \
        if (!carries_on(task, was_early, call, expected)) return false; \
    } while (0)
#define STEP(call) STEP_GIVES(NESTREL_STATUS_OK, call)

bool is_cancelled(const struct task *task);
bool carries_on(struct task *task, bool was_early, nestrel_status status, nestrel_status expected);
/// Frees what the attempts have made.
void clear(struct task *task);

bool determinize_and_minimize(struct task *task);
bool search_a_tower_of_calls(struct task *task);

extern const struct job PROOFS[];
extern const size_t PROOF_COUNT;
/// The job of checking the certificate of a proof. A forged one claims the other verdict. Free its text.
struct job certificate_job(const struct task *proved, bool is_forged);

#endif
