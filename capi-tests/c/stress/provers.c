// A YES and a NO for each prover, and their certificates.
#include <stdlib.h>

#include "stress.h"

static nestrel_status append(void *data, const char *bytes, size_t length) {
    char **text = data;
    const size_t old = *text ? strlen(*text) : 0;
    CHECK(*text = realloc(*text, old + length + 1));
    memcpy(*text + old, bytes, length);
    (*text)[old + length] = '\0';
    return NESTREL_STATUS_OK;
}

static nestrel_status discard(void *data, const char *bytes, size_t length) {
    (void)data, (void)bytes, (void)length;
    return NESTREL_STATUS_OK;
}

static nestrel_status compare(const struct task *task, nestrel_problem **out) {
    nestrel_question *question;
    nestrel_source *reference, *other;
    OK(nestrel_question_new(TEXT("f"), &question));
    OK(nestrel_source_new(TEXT(task->job->text), TEXT("reference.c"), &reference));
    OK(nestrel_source_new(TEXT(task->job->other), TEXT("other.c"), &other));
    const nestrel_status status = nestrel_question_compare(question, reference, other, task->context, out);
    nestrel_question_free(question);
    nestrel_source_free(reference);
    nestrel_source_free(other);
    return status;
}

static nestrel_status read_problem(const struct task *task, nestrel_problem **out) {
    const struct job *job = task->job;
    switch (job->engine) {
    case FUNCTIONS: return compare(task, out);
    case LOGIC: return nestrel_problem_parse_prolog(TEXT(job->text), TEXT("job"), NULL, 0, task->context, out);
    default: return nestrel_problem_parse(TEXT(job->text), TEXT("job"), job->format, task->context, out);
    }
}

static bool prove(struct task *task) {
    if (!task->problem) STEP(read_problem(task, &task->problem));
    if (!task->outcome) STEP(nestrel_problem_prove(task->problem, task->options, task->context, &task->outcome));
    GIVES(nestrel_verdict, task->job->verdict, nestrel_outcome_verdict(task->outcome, &out));
    STEP(nestrel_outcome_write_proof(task->outcome, NESTREL_PROOF_FORMAT_HTML, task->context, discard, NULL));
    return true;
}

static bool confirm(struct task *task) {
    STEP(nestrel_certificate_check(TEXT(task->job->text), TEXT("job"), task->context, &task->problem, &task->outcome));
    GIVES(nestrel_verdict, task->job->verdict, nestrel_outcome_verdict(task->outcome, &out));
    return true;
}

static bool reject(struct task *task) {
    STEP_GIVES(NESTREL_STATUS_INVALID_WITNESS,
               nestrel_certificate_check(TEXT(task->job->text), TEXT("job"), task->context, &task->problem,
                                         &task->outcome));
    return true;
}

struct job certificate_job(const struct task *proved, bool is_forged) {
    char *text = NULL;
    OK(nestrel_outcome_write_certificate(proved->outcome, append, &text));
    if (is_forged) memcpy(strstr(text, "\"YES\""), "\"NO\" ", 5);
    return (struct job){CERTIFICATES, is_forged ? reject : confirm, proved->job->verdict, text, NULL, 0};
}

#define YES NESTREL_VERDICT_YES
#define NO NESTREL_VERDICT_NO

#define DIVISION                                                                                      \
    "(VAR x y) (RULES minus(x, 0) -> x  minus(s(x), s(y)) -> minus(x, y)  div(0, s(y)) -> 0\n"
#define HALVING                                                                                       \
    "half(0, 0). half(s(0), 0). half(s(s(X)), s(Y)) :- half(X, Y).\n"                                 \
    "log(s(0), 0). log(s(s(X)), s(N)) :- half(X, Y), log(s(Y), N).\n"
#define SUMS                                                                                          \
    "SIGNATURE sum ; loop ; RULES sum(n) -> 0 [n <= 0] ; sum(n) -> n + sum(n - 1) [n > 0] ;\n"        \
    "loop(n, i, s) -> loop(n, i + 1, s + i) [i <= n] ; loop(n, i, s) -> s [i > n] ;\n"
#define COUNTING "int f(int n) { int s = 0; for (int i = 0; i < n; i++) s += 2; return s; }"

const struct job PROOFS[] = {
    {TRS, prove, YES, DIVISION "div(s(x), s(y)) -> s(div(minus(x, y), s(y))))", NULL, NESTREL_FORMAT_TRS},
    {TRS, prove, NO, DIVISION "div(s(x), y) -> s(div(minus(s(x), y), y)))", NULL, NESTREL_FORMAT_TRS},
    {LOGIC, prove, YES, "%query: log(i,o).\n" HALVING, NULL, 0},
    {LOGIC, prove, NO, "%query: log(o,o).\n" HALVING, NULL, 0},
    {PTRS, prove, YES, "(VAR x) (RULES w(s(x)) -> 1 : w(x) || 1 : w(s(s(x))))", NULL, NESTREL_FORMAT_PTRS},
    {PTRS, prove, NO, "(VAR x) (RULES w(s(x)) -> 1 : w(x) || 2 : w(s(s(x))))", NULL, NESTREL_FORMAT_PTRS},
    {LCTRS, prove, YES, SUMS "QUERY termination", NULL, NESTREL_FORMAT_CTRS},
    {LCTRS, prove, NO, SUMS "QUERY equivalence sum(n) -><- loop(n, 2, 0)", NULL, NESTREL_FORMAT_CTRS},
    {FUNCTIONS, prove, YES, COUNTING, "int f(int n) { return n > 0 ? n + n : 0; }", 0},
    {FUNCTIONS, prove, NO, COUNTING, "int f(int n) { return n > 0 && n != 7 ? n + n : 0; }", 0},
};
const size_t PROOF_COUNT = COUNT(PROOFS);
