// The harness of the C tests. A test that passes prints nothing, and the first failed check ends the program.
#ifndef CHECK_H
#define CHECK_H

#include <nestrel.h>
#include <string.h>

// Generated from the header: wraps each function in a macro that calls `note_call`.
#include "counted_calls.h"

#define COUNT(array) (sizeof(array) / sizeof *(array))
#define TEXT(literal) literal, NESTREL_NUL_TERMINATED

#define CHECK(condition) ((condition) ? (void)0 : fail(__FILE__, __LINE__, #condition))
#define OK(call) expect_status(__FILE__, __LINE__, #call, call, NESTREL_STATUS_OK, "")
/// The call gives NESTREL_STATUS_`status`, with a message that contains `words`.
#define FAILS(status, words, call) expect_status(__FILE__, __LINE__, #call, call, NESTREL_STATUS_##status, words)

/// The call writes `expected` to `out`.
#define GIVES(type, expected, call)                                         \
    do {                                                                    \
        type out = (type) !(expected);                                      \
        expect_status(__FILE__, __LINE__, #call, call, NESTREL_STATUS_OK, ""); \
        CHECK(out == (expected));                                           \
    } while (0)

/// The call writes a view of the listed items to `items` and `count`.
#define VIEWS(type, call, ...)                                              \
    do {                                                                    \
        const type expected[] = {__VA_ARGS__}, *items = NULL;               \
        size_t count = 0;                                                   \
        OK(call);                                                           \
        CHECK(count == COUNT(expected) && !memcmp(items, expected, sizeof expected)); \
    } while (0)

/// The call writes a view of the text to `name` and `length`.
#define NAMES(expected, call)                                               \
    do {                                                                    \
        const char *name = NULL;                                            \
        size_t length = 0;                                                  \
        OK(call);                                                           \
        CHECK(length == strlen(expected) && !memcmp(name, expected, length)); \
    } while (0)

/// The call passes `expected` to the write callback `collect`, with the data `&text`.
#define WRITES(expected, call)                                              \
    do {                                                                    \
        struct text text = {0};                                             \
        OK(call);                                                           \
        CHECK(!strcmp(text.bytes, expected));                               \
    } while (0)

/// Declares a handle, which the call makes and the end of the test frees.
#define NEW(type, name, call)    \
    nestrel_##type *name = NULL; \
    OK(call);                    \
    keep(name, free_##type)

#define RUN(test) (begin_test(), test(), end_test())

#define HANDLE_TYPES(X)                                                                                     \
    X(added_states) X(pairs)                                                                                \
    X(alphabet) X(automaton) X(buchi_inclusion) X(builder) X(constrained) X(context) X(counterexample)      \
    X(definitions) X(evidence) X(exercise) X(grading) X(inclusion) X(lasso) X(loader) X(model) X(options)   \
    X(outcome) X(preorder) X(problem) X(provider) X(pruner) X(question) X(report) X(rewriting) X(run)       \
    X(script) X(source) X(state_map) X(token) X(traps)
#define DECLARE_FREE(type) void free_##type(void *handle);
HANDLE_TYPES(DECLARE_FREE)

/// Each test gets a fresh context, and an alphabet with these letters: `a`, `b`, `c<` and `>r`.
extern nestrel_context *context;
extern nestrel_alphabet *alphabet;
enum { A, B, CALL, RETURN };

#define OPEN NESTREL_SEMANTICS_OPEN
#define CLOSED NESTREL_SEMANTICS_CLOSED
#define BOTTOM NESTREL_BOTTOM

void begin_test(void);
void end_test(void);

void keep(void *handle, void (*release)(void *));
/// Frees the handles kept so far, in an order that differs from test to test. `survivor` is kept on.
void free_all_but(const void *survivor);

void fail(const char *file, int line, const char *what);
void expect_status(const char *file, int line, const char *call, nestrel_status got, nestrel_status expected,
                   const char *words);

struct text {
    size_t length;
    char bytes[16384];
};
nestrel_status collect(void *text, const char *bytes, size_t length);

void note_call(const char *function);
void forget_calls(void);
/// Fails unless each function of the header whose declaration starts with `result` has been called.
void require_calls(const char *result);

#endif
