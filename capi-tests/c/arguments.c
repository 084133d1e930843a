// Every argument of every fallible function, spoiled in turn: null pointers, ids out of range, unknown enum
// values, invalid UTF-8, mismatched alphabets and a cancelled context. Each must give its status and a message,
// and leave the results untouched. The same call with nothing spoiled must then succeed.
#include <stdio.h>
#include <stdlib.h>

#include "samples.h"

/// Each argument macro offers some ways to spoil it. A round takes the way numbered `chosen`.
static int chosen, offered;
static nestrel_status expected;

static bool spoils(nestrel_status status) {
    if (offered++ != chosen) return false;
    expected = status;
    return true;
}

enum { UNTOUCHED = 0xA5 };
static struct result {
    union {
        void *handle;
        uint64_t number;
        nestrel_transition transitions[8];
    } value;
    void (*release)(void *);
} results[3];
static size_t result_count;

static void *result(void (*release)(void *)) {
    CHECK(result_count < COUNT(results));
    struct result *next = &results[result_count++];
    next->release = release;
    return memset(&next->value, UNTOUCHED, sizeof next->value);
}

static void begin_round(void) {
    offered = 0;
    result_count = 0;
    expected = NESTREL_STATUS_OK;
    (nestrel_error_raise)(NESTREL_STATUS_IO, TEXT(""));
}

/// Says whether another round is due.
static bool end_round(int line, const char *call, nestrel_status status) {
    if (status != expected) printf("in round %d\n", chosen);
    expect_status(__FILE__, line, call, status, expected, "");
    for (struct result *next = results; next < results + result_count; next++) {
        if (status == NESTREL_STATUS_OK) {
            if (next->release) next->release(next->value.handle);
            continue;
        }
        const unsigned char *bytes = (const unsigned char *)&next->value;
        for (size_t i = 0; i < sizeof next->value; i++) {
            if (bytes[i] != UNTOUCHED) fail(__FILE__, line, "a failed call wrote a result");
        }
    }
    if (status != NESTREL_STATUS_OK && !*nestrel_error_message()) fail(__FILE__, line, "there is no message");
    return status != NESTREL_STATUS_OK;
}

#define SWEEP(call) \
    for (chosen = 0; begin_round(), end_round(__LINE__, #call, call); chosen++) {}

#define SPOILED(status, bad, good) (spoils(NESTREL_STATUS_##status) ? (bad) : (good))
#define P(pointer) SPOILED(NULL_POINTER, NULL, pointer)
#define ID(id) SPOILED(INVALID_ID, 1000, id)
#define ENUM(value) SPOILED(INVALID_ENUM, 1000, NESTREL_##value)
#define NAME(literal) P(SPOILED(INVALID_UTF8, "\xC3(", literal)), NESTREL_NUL_TERMINATED
#define WORD(letter) P(&(nestrel_letter){ID(letter)}), 1
#define OPERAND(provider) P(SPOILED(ALPHABET_MISMATCH, foreign_provider, provider))
#define CONTEXT P(SPOILED(CANCELLED, cancelled, context))
#define SEMANTICS ENUM(SEMANTICS_OPEN)
#define FINITE ENUM(ACCEPTANCE_FINITE)
#define GAME ENUM(SIMULATION_DIRECT), FINITE, SEMANTICS
#define SINK P(discard), NULL
#define OUT P(result(NULL))
#define MADE(type) P(result(free_##type))
#define MAPPED MADE(automaton), result(free_state_map)

static nestrel_context *cancelled;
static nestrel_automaton *automaton, *foreign_automaton;
static nestrel_provider *provider, *foreign_provider;
static nestrel_run *run, *foreign_run;
static nestrel_lasso *lasso;

static nestrel_status discard(void *data, const char *bytes, size_t length) {
    (void)data, (void)bytes, (void)length;
    return NESTREL_STATUS_OK;
}

static void sweep_contexts(void) {
    NEW(token, token, (nestrel_token_new)(&token));
    SWEEP(nestrel_context_new(MADE(context)));
    SWEEP(nestrel_context_clone(P(context), MADE(context)));
    SWEEP(nestrel_context_token(P(context), MADE(token)));
    SWEEP(nestrel_context_set_token(P(context), P(token)));
    SWEEP(nestrel_context_set_timeout(P(context), NESTREL_NO_TIMEOUT));
    SWEEP(nestrel_context_limit(P(context), ENUM(LIMIT_STATES), OUT));
    SWEEP(nestrel_context_set_limit(P(context), ENUM(LIMIT_STATES), 5000));
    SWEEP(nestrel_context_set_observer(P(context), NULL, NULL, NULL));
    SWEEP(nestrel_context_set_z3_helper(P(context), NAME("")));
    SWEEP(nestrel_context_check(CONTEXT));
    SWEEP(nestrel_token_new(MADE(token)));
    SWEEP(nestrel_token_reset(P(token)));
    SWEEP(nestrel_token_is_cancelled(P(token), OUT));

    // These leave no message, or never succeed.
    CHECK(nestrel_token_cancel(NULL) == NESTREL_STATUS_NULL_POINTER);
    FAILS(INVALID_ENUM, "1000", nestrel_error_raise(1000, TEXT("")));
    FAILS(NULL_POINTER, "NULL", nestrel_error_raise(NESTREL_STATUS_IO, NULL, 1));
    FAILS(INVALID_UTF8, "utf-8", nestrel_error_raise(NESTREL_STATUS_IO, TEXT("\xFF")));
    FAILS(INTERNAL_ERROR, "panic", nestrel_force_panic());
    CHECK(!nestrel_phase_name(1000) && !nestrel_status_is_resource(1000));
}

static void sweep_building(void) {
    SWEEP(nestrel_alphabet_new(MADE(alphabet)));
    SWEEP(nestrel_alphabet_share(P(alphabet), MADE(alphabet)));
    SWEEP(nestrel_alphabet_intern(P(alphabet), NAME("a"), ENUM(KIND_INTERNAL), OUT));
    SWEEP(nestrel_alphabet_find(P(alphabet), NAME("a"), ENUM(KIND_INTERNAL), OUT));
    SWEEP(nestrel_alphabet_size(P(alphabet), OUT));
    SWEEP(nestrel_alphabet_name(P(alphabet), ID(A), OUT, OUT));
    SWEEP(nestrel_alphabet_kind(P(alphabet), ID(A), OUT));
    SWEEP(nestrel_alphabet_copy_letters(P(alphabet), ENUM(KIND_INTERNAL), 0, 2, OUT, OUT));

    NEW(builder, builder, (nestrel_builder_from_automaton)(automaton, &builder));
    SWEEP(nestrel_builder_new(P(alphabet), MADE(builder)));
    SWEEP(nestrel_builder_from_automaton(P(automaton), MADE(builder)));
    SWEEP(nestrel_builder_clone(P(builder), MADE(builder)));
    SWEEP(nestrel_builder_alphabet(P(builder), MADE(alphabet)));
    SWEEP(nestrel_builder_state_count(P(builder), OUT));
    SWEEP(nestrel_builder_add_states(P(builder), 1, OUT));
    SWEEP(nestrel_builder_add_named_state(P(builder), NAME("q"), OUT));
    GIVES(size_t, 5, nestrel_builder_state_count(builder, &out));
    SWEEP(nestrel_builder_set_initial(P(builder), ID(0), true));
    SWEEP(nestrel_builder_set_final(P(builder), ID(0), true));
    SWEEP(nestrel_builder_add_internal(P(builder), ID(0), ID(A), ID(0)));
    SWEEP(nestrel_builder_add_epsilon(P(builder), ID(0), ID(0)));
    SWEEP(nestrel_builder_add_call(P(builder), ID(0), ID(CALL), ID(0)));
    SWEEP(nestrel_builder_add_return(P(builder), ID(0), ID(0), ID(RETURN), ID(0)));
    SWEEP(nestrel_builder_add_transitions(P(builder), P((&(nestrel_transition){ID(0), ID(0), ID(RETURN), ID(0)})), 1));
    SWEEP(nestrel_builder_build(P(builder), CONTEXT, MADE(automaton)));

    SWEEP(nestrel_automaton_share(P(automaton), MADE(automaton)));
    SWEEP(nestrel_automaton_provider(P(automaton), MADE(provider)));
    SWEEP(nestrel_automaton_alphabet(P(automaton), MADE(alphabet)));
    SWEEP(nestrel_automaton_state_count(P(automaton), OUT));
    SWEEP(nestrel_automaton_transition_count(P(automaton), OUT));
    SWEEP(nestrel_automaton_initial_states(P(automaton), OUT, OUT));
    SWEEP(nestrel_automaton_is_final(P(automaton), ID(0), OUT));
    SWEEP(nestrel_automaton_state_name(P(automaton), ID(0), OUT, OUT));
    SWEEP(nestrel_automaton_copy_transitions(P(automaton), SPOILED(INVALID_ARGUMENT, 2, 3), OUT));
    SWEEP(nestrel_automaton_with_classes(P(automaton), P(((uint32_t[]){7, 7, 8})), SPOILED(INVALID_ARGUMENT, 2, 3),
                                         MADE(automaton)));
    SWEEP(nestrel_automaton_classes(P(automaton), OUT, OUT));
    SWEEP(nestrel_automaton_concatenate(P(automaton), P(SPOILED(ALPHABET_MISMATCH, foreign_automaton, automaton)),
                                        SEMANTICS, CONTEXT, MADE(automaton)));
    SWEEP(nestrel_automaton_star(P(automaton), SEMANTICS, CONTEXT, MADE(automaton)));
    SWEEP(nestrel_automaton_reverse(P(automaton), CONTEXT, MADE(automaton)));
}

static void sweep_queries(void) {
    SWEEP(nestrel_provider_share(P(provider), MADE(provider)));
    SWEEP(nestrel_provider_alphabet(P(provider), MADE(alphabet)));
    SWEEP(nestrel_provider_initial_states(P(provider), CONTEXT, OUT, OUT));
    SWEEP(nestrel_provider_is_final(P(provider), ID(0), OUT));
    SWEEP(nestrel_provider_transitions(P(provider), ID(0), ENUM(KIND_RETURN), ID(0), CONTEXT, OUT, OUT, OUT));
    SWEEP(nestrel_provider_enabled_letters(P(provider), ID(0), ENUM(KIND_RETURN), ID(0), CONTEXT, OUT, OUT));
    SWEEP(nestrel_provider_successors(P(provider), ID(0), ENUM(KIND_RETURN), ID(0), ID(RETURN), CONTEXT, OUT, OUT));
    SWEEP(nestrel_provider_origin(P(provider), ID(0), OUT, OUT));
    SWEEP(nestrel_provider_origin_relation(P(provider), ID(0), OUT, OUT));
}

static void sweep_operators(void) {
    static struct counter counter;
    const nestrel_provider_callbacks callbacks = counter_callbacks();
    counter.releases = 0;
    SWEEP(nestrel_provider_new(P(alphabet), P(&callbacks), &counter, P(context), MADE(provider)));
    CHECK(counter.releases == 1);
    FAILS(NULL_POINTER, "NULL", nestrel_output_add(NULL, &(nestrel_state){0}, 1));

    SWEEP(nestrel_provider_assume_deterministic(P(provider), MADE(provider)));
    SWEEP(nestrel_provider_determinize(P(provider), CONTEXT, MADE(provider)));
    SWEEP(nestrel_provider_totalize(P(provider), CONTEXT, MADE(provider)));
    SWEEP(nestrel_provider_complement(P(provider), CONTEXT, MADE(provider)));
    SWEEP(nestrel_provider_intersection(OPERAND(provider), OPERAND(provider), CONTEXT, MADE(provider)));
    SWEEP(nestrel_provider_buchi_intersection(OPERAND(provider), OPERAND(provider), CONTEXT, MADE(provider)));
    SWEEP(nestrel_provider_union(OPERAND(provider), OPERAND(provider), CONTEXT, MADE(provider)));
    SWEEP(nestrel_provider_difference(OPERAND(provider), OPERAND(provider), CONTEXT, MADE(provider)));
    SWEEP(nestrel_provider_materialize(P(provider), SEMANTICS, CONTEXT, MAPPED));
    SWEEP(nestrel_provider_remove_dead_ends(P(provider), SEMANTICS, CONTEXT, MAPPED));
    SWEEP(nestrel_provider_remove_non_live(P(provider), SEMANTICS, CONTEXT, MAPPED));
}

static void sweep_searches(void) {
    const nestrel_guide guide = {.size = sizeof guide};
    SWEEP(nestrel_provider_is_empty(P(provider), SEMANTICS, CONTEXT, OUT));
    SWEEP(nestrel_provider_buchi_is_empty(P(provider), SEMANTICS, CONTEXT, OUT));
    SWEEP(nestrel_provider_is_deterministic(P(provider), SEMANTICS, CONTEXT, OUT));
    SWEEP(nestrel_provider_accepting_run(P(provider), ENUM(STRATEGY_FIFO), SEMANTICS, CONTEXT, MADE(run)));
    SWEEP(nestrel_provider_guided_run(P(provider), P(&guide), NULL, SEMANTICS, CONTEXT, MADE(run)));
    SWEEP(nestrel_run_cost(P(run), P(&guide), NULL, CONTEXT, OUT));
    SWEEP(nestrel_provider_is_finite(P(provider), SEMANTICS, CONTEXT, OUT));
    SWEEP(nestrel_provider_cache_size(P(provider), CONTEXT, OUT, OUT));
    SWEEP(nestrel_provider_assume_final_traps(P(provider), MADE(provider)));
    SWEEP(nestrel_provider_keep_names(P(provider), MADE(provider)));
    NEW(pairs, pairs, (nestrel_provider_reachable_pairs)(provider, OPEN, context, &pairs));
    SWEEP(nestrel_provider_reachable_pairs(P(provider), SEMANTICS, CONTEXT, MADE(pairs)));
    SWEEP(nestrel_pairs_items(P(pairs), OUT, OUT));
    SWEEP(nestrel_pairs_callers(P(pairs), 0, OUT, OUT));
    SWEEP(nestrel_provider_accepting_lasso(P(provider), SEMANTICS, CONTEXT, MADE(lasso)));
    SWEEP(nestrel_provider_accepts(P(provider), WORD(A), SEMANTICS, CONTEXT, OUT));
    SWEEP(nestrel_provider_buchi_accepts(P(provider), WORD(A), WORD(CALL), SEMANTICS, CONTEXT, OUT));
    SWEEP(nestrel_provider_validate_run(P(provider), P(run), SEMANTICS, CONTEXT));
    SWEEP(nestrel_provider_validate_lasso(P(provider), P(lasso), SEMANTICS, CONTEXT));
    SWEEP(nestrel_provider_is_included_in(OPERAND(provider), OPERAND(provider), SEMANTICS, CONTEXT, OUT));
    SWEEP(nestrel_provider_is_equivalent(OPERAND(provider), OPERAND(provider), SEMANTICS, CONTEXT, OUT));
    SWEEP(nestrel_provider_distinction(OPERAND(provider), OPERAND(provider), SEMANTICS, CONTEXT, OUT, MADE(run)));
    SWEEP(nestrel_provider_inclusion_counterexample(OPERAND(provider), OPERAND(provider), SEMANTICS, CONTEXT,
                                                    MADE(run)));
}

static void sweep_witnesses(void) {
    const nestrel_state path[] = {0, 1};
    const int64_t matching[] = {NESTREL_UNMATCHED};
    SWEEP(nestrel_run_new(P(alphabet), WORD(A), P(path), SPOILED(INVALID_ARGUMENT, 1, 2), CONTEXT, MADE(run)));
    SWEEP(nestrel_run_from_parts(P(alphabet), WORD(A), P(path), SPOILED(INVALID_ARGUMENT, 1, 2), P(matching),
                                 SPOILED(INVALID_ARGUMENT, 0, 1), MADE(run)));
    SWEEP(nestrel_run_alphabet(P(run), MADE(alphabet)));
    SWEEP(nestrel_run_letters(P(run), OUT, OUT));
    SWEEP(nestrel_run_states(P(run), OUT, OUT));
    SWEEP(nestrel_run_matching(P(run), OUT, OUT));
    SWEEP(nestrel_run_write(P(run), SINK));
    SWEEP(nestrel_lasso_new(P(run), P(run), MADE(lasso)));
    SWEEP(nestrel_lasso_stem(P(lasso), MADE(run)));
    SWEEP(nestrel_lasso_cycle(P(lasso), MADE(run)));
    SWEEP(nestrel_lasso_stack_growth(P(lasso), OUT));
    SWEEP(nestrel_lasso_write(P(lasso), SINK));

    // A witness is read by the names of its letters, so it suits an alphabet with fewer.
    OK(nestrel_provider_validate_run(provider, foreign_run, OPEN, context));
}

static void sweep_buchi(void) {
    const nestrel_guide guide = {.size = sizeof guide};
    SWEEP(nestrel_provider_buchi_complement(P(provider), CONTEXT, MADE(provider)));
    SWEEP(nestrel_provider_buchi_difference(OPERAND(provider), OPERAND(provider), CONTEXT, MADE(provider)));
    SWEEP(nestrel_provider_buchi_is_included_in(OPERAND(provider), OPERAND(provider), SEMANTICS, CONTEXT, OUT));
    SWEEP(nestrel_provider_buchi_inclusion_counterexample(OPERAND(provider), OPERAND(provider), SEMANTICS, CONTEXT,
                                                          MADE(lasso)));
    SWEEP(nestrel_provider_buchi_is_equivalent(OPERAND(provider), OPERAND(provider), SEMANTICS, CONTEXT, OUT));
    SWEEP(nestrel_provider_buchi_distinction(OPERAND(provider), OPERAND(provider), SEMANTICS, CONTEXT, OUT,
                                             MADE(lasso)));
    SWEEP(nestrel_provider_accepting_lasso_by(P(provider), ENUM(STRATEGY_SHORTEST), SEMANTICS, CONTEXT, MADE(lasso)));
    SWEEP(nestrel_provider_guided_lasso(P(provider), P(&guide), NULL, SEMANTICS, CONTEXT, MADE(lasso)));
    SWEEP(nestrel_provider_is_semi_deterministic(P(provider), SEMANTICS, CONTEXT, OUT));
    SWEEP(nestrel_automaton_buchi_closure(P(automaton), CONTEXT, MADE(automaton)));

    NEW(buchi_inclusion, rounds, (nestrel_buchi_inclusion_new)(provider, OPEN, context, &rounds));
    SWEEP(nestrel_buchi_inclusion_new(P(provider), SEMANTICS, CONTEXT, MADE(buchi_inclusion)));
    SWEEP(nestrel_buchi_inclusion_counterexample(P(rounds), MADE(lasso)));
    SWEEP(nestrel_buchi_inclusion_remainder(P(rounds), MADE(automaton)));
    SWEEP(nestrel_buchi_inclusion_add(P(rounds), OPERAND(provider), CONTEXT, MADE(lasso)));

    struct text hoa = {0};
    NEW(automaton, flat, (nestrel_automaton_read_ba)(TEXT("a,p->p"), TEXT("f"), context, &flat));
    OK((nestrel_automaton_write_hoa)(flat, TEXT("flat"), context, collect, &hoa));
    SWEEP(nestrel_automaton_read_ba(P("a,p->p"), 6, NAME("f"), CONTEXT, MADE(automaton)));
    SWEEP(nestrel_definitions_read_hoa(P(hoa.bytes), hoa.length, NAME("f"), CONTEXT, MADE(definitions)));
    SWEEP(nestrel_definitions_read(P(hoa.bytes), hoa.length, NAME("f"), CONTEXT, MADE(definitions)));
    SWEEP(nestrel_automaton_write_ba(P(flat), CONTEXT, SINK));
    SWEEP(nestrel_automaton_write_mata(P(flat), CONTEXT, SINK));
    SWEEP(nestrel_definitions_read_mata(P("@NFA"), 4, NAME("f"), CONTEXT, MADE(definitions)));
    SWEEP(nestrel_automaton_write_hoa(P(flat), NAME("flat"), CONTEXT, SINK));
    SWEEP(nestrel_automaton_unite_alphabets(P(flat), P(automaton), CONTEXT, MADE(automaton), MADE(automaton)));
}

static void sweep_subtraction(void) {
    NEW(pruner, pruner, (nestrel_pruner_new)(provider, &pruner));
    SWEEP(nestrel_pruner_new(P(provider), MADE(pruner)));
    SWEEP(nestrel_pruner_stage(P(pruner), FINITE, SEMANTICS, CONTEXT));
    SWEEP(nestrel_pruner_is_live(P(pruner), ID(0), OUT));
    SWEEP(nestrel_pruner_view(P(pruner), CONTEXT, MADE(provider)));
    SWEEP(nestrel_pruner_commit(P(pruner), CONTEXT, MAPPED));

    NEW(traps, traps, (nestrel_traps_new)(provider, OPEN, context, &traps));
    SWEEP(nestrel_traps_new(P(provider), SEMANTICS, CONTEXT, MADE(traps)));
    SWEEP(nestrel_traps_provider(P(traps), MADE(provider)));
    SWEEP(nestrel_traps_is_trap(P(traps), ID(0), OUT));
    SWEEP(nestrel_traps_is_dead(P(traps), ID(0), OUT));
    SWEEP(nestrel_provider_difference_with_traps(OPERAND(provider), P(traps), CONTEXT, MADE(provider)));

    NEW(inclusion, inclusion, (nestrel_inclusion_new)(provider, OPEN, context, &inclusion));
    NEW(counterexample, first, (nestrel_inclusion_counterexample)(inclusion, &first));
    SWEEP(nestrel_counterexample_run(P(first), MADE(run)));
    SWEEP(nestrel_inclusion_new(P(provider), SEMANTICS, CONTEXT, MADE(inclusion)));
    SWEEP(nestrel_inclusion_check_candidate(P(inclusion), OPERAND(provider), CONTEXT, MADE(run)));
    SWEEP(nestrel_inclusion_counterexample(P(inclusion), MADE(counterexample)));
    SWEEP(nestrel_inclusion_remainder(P(inclusion), MADE(provider)));
    SWEEP(nestrel_inclusion_set_automatic_compaction(P(inclusion), true));
    NEW(provider, left, (nestrel_inclusion_remainder)(inclusion, &left));
    NEW(added_states, added, (nestrel_provider_origin_in_added)(left, 0, context, &added));
    SWEEP(nestrel_provider_origin_in_added(P(SPOILED(INVALID_ARGUMENT, provider, left)), ID(0), CONTEXT,
                                           MADE(added_states)));
    SWEEP(nestrel_added_states_items(P(added), OUT, OUT));
    SWEEP(nestrel_provider_lift_run(P(SPOILED(INVALID_ARGUMENT, provider, left)), P(run), CONTEXT, MADE(run)));
    SWEEP(nestrel_inclusion_add(P(inclusion), OPERAND(provider), CONTEXT, MADE(counterexample)));
    SWEEP(nestrel_inclusion_compact(P(inclusion), CONTEXT));
}

static void sweep_reducers(const nestrel_automaton *dfa) {
    const nestrel_simulation direct = NESTREL_SIMULATION_DIRECT;
    NEW(preorder, preorder,
        (nestrel_automaton_simulation_game)(dfa, direct, NESTREL_ACCEPTANCE_FINITE, OPEN, context, &preorder));
    SWEEP(nestrel_automaton_simulation_preorder(P(automaton), GAME, CONTEXT, MADE(preorder)));
    SWEEP(nestrel_automaton_simulation_game(P(automaton), GAME, CONTEXT, MADE(preorder)));
    SWEEP(nestrel_automaton_is_simulated_by(P(automaton), P(SPOILED(ALPHABET_MISMATCH, foreign_automaton, dfa)), GAME,
                                            CONTEXT, OUT));
    SWEEP(nestrel_preorder_contains(P(preorder), ID(0), ID(0), OUT));
    SWEEP(nestrel_preorder_state_count(P(preorder), OUT));
    SWEEP(nestrel_preorder_pair_count(P(preorder), OUT));

    SWEEP(nestrel_automaton_minimize_dfa(P(SPOILED(INVALID_ARGUMENT, automaton, dfa)), CONTEXT, MAPPED));
    SWEEP(nestrel_automaton_bisimulation_quotient(P(automaton), SEMANTICS, CONTEXT, MAPPED));
    SWEEP(nestrel_automaton_simulation_quotient(P(automaton), GAME, CONTEXT, MAPPED));
    SWEEP(nestrel_automaton_game_quotient(P(automaton), GAME, CONTEXT, MAPPED));
    SWEEP(nestrel_automaton_reduce(P(automaton), FINITE, SEMANTICS, 1000, CONTEXT, MAPPED));

    nestrel_state_map *map;
    NEW(automaton, minimal, (nestrel_automaton_minimize_dfa)(dfa, context, &minimal, &map));
    keep(map, free_state_map);
    SWEEP(nestrel_state_map_images(P(map), OUT, OUT));
}

static void sweep_provers(void) {
    nestrel_symbol f;
    nestrel_term x;
    NEW(rewriting, system, (nestrel_rewriting_new)(&system));
    OK((nestrel_rewriting_symbol)(system, TEXT("f"), 2, &f));
    OK((nestrel_rewriting_variable)(system, TEXT("x"), &x));
    SWEEP(nestrel_rewriting_new(MADE(rewriting)));
    SWEEP(nestrel_rewriting_symbol(P(system), NAME("g"), 1, OUT));
    SWEEP(nestrel_rewriting_variable(P(system), NAME("y"), OUT));
    SWEEP(nestrel_rewriting_apply(P(system), ID(f), P(((nestrel_term[]){x, ID(x)})), 2, OUT));
    SWEEP(nestrel_rewriting_add_rule(P(system), ID(x), ID(x), OUT));
    SWEEP(nestrel_rewriting_add_weak_rule(P(system), ID(x), ID(x), OUT));
    nestrel_term fxx;
    OK((nestrel_rewriting_apply)(system, f, (nestrel_term[]){x, x}, 2, &fxx));
    SWEEP(nestrel_rewriting_add_probabilistic_rule(P(system), ID(fxx), P(&(uint64_t){1}), P(&(nestrel_term){ID(x)}), 1));
    SWEEP(nestrel_rewriting_add_oriented_condition(P(system), ID(0), ID(x), ID(x)));
    SWEEP(nestrel_rewriting_add_join_condition(P(system), ID(0), ID(x), ID(x)));
    SWEEP(nestrel_rewriting_add_equation(P(system), ID(x), ID(x)));
    SWEEP(nestrel_rewriting_add_theory(P(system), ID(f), ENUM(THEORY_C)));
    SWEEP(nestrel_rewriting_set_replacement_map(P(system), ID(f), P(&(size_t){1}), 1));
    SWEEP(nestrel_rewriting_set_constructor_based(P(system), true));
    SWEEP(nestrel_rewriting_build(P(system), ENUM(REDEXES_ALL), MADE(problem)));

    NEW(options, options, (nestrel_options_new)(&options));
    SWEEP(nestrel_options_new(MADE(options)));
    SWEEP(nestrel_options_set_jobs(P(options), SPOILED(INVALID_ARGUMENT, 0, 2)));
    SWEEP(nestrel_options_set_work_limit(P(options), UINT64_MAX));
    SWEEP(nestrel_options_set_certifiable(P(options), false));
    SWEEP(nestrel_options_add_only(P(options), NAME("pairs")));
    SWEEP(nestrel_options_add_without(P(options), NAME("loops")));

    struct text certificate = {0};
    NEW(problem, problem, (nestrel_problem_load)(TEXT(SAMPLE_PROBLEM), context, &problem));
    NEW(outcome, outcome, (nestrel_problem_prove)(problem, NULL, context, &outcome));
    OK((nestrel_outcome_write_certificate)(outcome, collect, &certificate));
    SWEEP(nestrel_problem_load(NAME(SAMPLE_PROBLEM), CONTEXT, MADE(problem)));
    SWEEP(nestrel_problem_parse(P("(RULES a -> b)"), 14, NAME("f"), ENUM(FORMAT_TRS), CONTEXT, MADE(problem)));
    SWEEP(nestrel_problem_parse_prolog(P("p(a)."), 5, NAME("f"), NAME("p(i)"), CONTEXT, MADE(problem)));
    SWEEP(nestrel_problem_with_strategy(P(problem), ENUM(REDEXES_INNERMOST), MADE(problem)));
    SWEEP(nestrel_problem_with_goal(P(problem), ENUM(GOAL_AST), MADE(problem)));
    SWEEP(nestrel_problem_is_same(P(problem), P(problem), OUT));
    SWEEP(nestrel_problem_write_difference(P(problem), P(problem), SINK));
    SWEEP(nestrel_problem_family(P(problem), OUT));
    SWEEP(nestrel_problem_goal(P(problem), OUT));
    SWEEP(nestrel_problem_strategy(P(problem), OUT));
    SWEEP(nestrel_problem_write_warnings(P(problem), SINK));
    NEW(problem, logic, (nestrel_problem_parse_prolog)(TEXT("p(a)."), TEXT("f"), TEXT("p(i)"), context, &logic));
    SWEEP(nestrel_problem_write_query(P(SPOILED(INVALID_ARGUMENT, problem, logic)), SINK));
    SWEEP(nestrel_problem_write(P(problem), ENUM(FORMAT_ARI), CONTEXT, SINK));
    SWEEP(nestrel_problem_prove(P(problem), options, CONTEXT, MADE(outcome)));
    SWEEP(nestrel_outcome_verdict(P(outcome), OUT));
    SWEEP(nestrel_outcome_stop_reason(P(outcome), OUT));
    SWEEP(nestrel_outcome_technique_count(P(outcome), OUT));
    SWEEP(nestrel_outcome_write_technique_name(P(outcome), ID(0), SINK));
    SWEEP(nestrel_outcome_write_technique_fault(P(outcome), ID(0), SINK));
    SWEEP(nestrel_outcome_technique_figure(P(outcome), ID(0), ENUM(TECHNIQUE_FIGURE_WORK), OUT));
    SWEEP(nestrel_outcome_write_proof(P(outcome), ENUM(PROOF_FORMAT_HTML), CONTEXT, SINK));
    SWEEP(nestrel_outcome_write_certificate(P(outcome), SINK));
    SWEEP(nestrel_certificate_check(P(certificate.bytes), certificate.length, NAME("f"), CONTEXT, MADE(problem),
                                    MADE(outcome)));
    SWEEP(nestrel_certificate_write_queries(P(certificate.bytes), certificate.length, NAME("f"), CONTEXT, SINK));
}

static void sweep_evidence(void) {
    const char *loop = "(VAR x) (RULES f(x) -> g(f(x)))";
    NEW(problem, problem, (nestrel_problem_parse)(TEXT(loop), TEXT("loop"), NESTREL_FORMAT_TRS, context, &problem));
    NEW(outcome, outcome, (nestrel_problem_prove)(problem, NULL, context, &outcome));
    NEW(evidence, evidence, (nestrel_outcome_evidence)(outcome, context, &evidence));
    SWEEP(nestrel_outcome_evidence(P(outcome), CONTEXT, MADE(evidence)));
    SWEEP(nestrel_outcome_write_evidence(P(outcome), CONTEXT, SINK));
    SWEEP(nestrel_evidence_item_count(P(evidence), OUT));
    SWEEP(nestrel_evidence_item_kind(P(evidence), ID(0), OUT));
    SWEEP(nestrel_evidence_item_at(P(evidence), ID(0), OUT, OUT));
    SWEEP(nestrel_evidence_item_goal(P(evidence), ID(0), OUT));
    SWEEP(nestrel_evidence_item_order(P(evidence), ID(0), OUT));
    SWEEP(nestrel_evidence_item_terms(P(evidence), ID(0), OUT, OUT));
    SWEEP(nestrel_evidence_item_when(P(evidence), ID(0), OUT));
    SWEEP(nestrel_evidence_parameter_count(P(evidence), ID(0), OUT));
    SWEEP(nestrel_evidence_parameter_name(P(evidence), ID(0), ID(0), OUT, OUT));
    SWEEP(nestrel_evidence_parameter_sort(P(evidence), ID(0), ID(0), OUT, OUT));
    SWEEP(nestrel_evidence_term_head(P(evidence), ID(0), OUT));
    SWEEP(nestrel_evidence_term_name(P(evidence), ID(0), OUT, OUT));
    SWEEP(nestrel_evidence_term_arguments(P(evidence), ID(0), OUT, OUT));
    SWEEP(nestrel_evidence_write_term(P(evidence), ID(0), SINK));
}

static void sweep_constrained(void) {
    nestrel_term x, call, truth;
    NEW(constrained, system, (nestrel_constrained_new)(&system));
    OK((nestrel_constrained_term)(system, TEXT("x"), NULL, 0, &x));
    OK((nestrel_constrained_term)(system, TEXT("f"), &x, 1, &call));
    OK((nestrel_constrained_term)(system, TEXT("true"), NULL, 0, &truth));
    SWEEP(nestrel_constrained_new(MADE(constrained)));
    SWEEP(nestrel_constrained_declare(P(system), NAME("f"), NAME("Bool Bool")));
    SWEEP(nestrel_constrained_term(P(system), NAME("not"), P(&(nestrel_term){ID(x)}), 1, OUT));
    SWEEP(nestrel_constrained_parse_term(P(system), NAME("(not x)"), OUT));
    SWEEP(nestrel_constrained_add_rule(P(system), ID(call), ID(x), ID(truth)));
    SWEEP(nestrel_constrained_add_equation(P(system), ID(call), ID(truth), ID(truth)));
    SWEEP(nestrel_constrained_set_entry_point(P(system), NAME("f")));
    SWEEP(nestrel_constrained_build(P(system), MADE(problem)));

    NEW(problem, problem, (nestrel_constrained_build)(system, &problem));
    NEW(outcome, outcome, (nestrel_problem_prove)(problem, NULL, context, &outcome));
    SWEEP(nestrel_outcome_counterexample_size(P(outcome), OUT));
    SWEEP(nestrel_outcome_write_counterexample_name(P(outcome), ID(0), SINK));
    SWEEP(nestrel_outcome_write_counterexample_value(P(outcome), ID(0), SINK));

    nestrel_verdict verdict;
    NEW(model, model, (nestrel_formula_check)(TEXT("p"), context, &verdict, &model));
    SWEEP(nestrel_formula_check(NAME("p"), CONTEXT, OUT, MADE(model)));
    SWEEP(nestrel_model_size(P(model), OUT));
    SWEEP(nestrel_model_name(P(model), ID(0), OUT, OUT));
    SWEEP(nestrel_model_value(P(model), ID(0), OUT, OUT));
}

static void sweep_functions(void) {
    NEW(question, question, (nestrel_question_new)(TEXT("halve"), &question));
    NEW(source, reference, (nestrel_source_load)(TEXT(SAMPLE_FUNCTION), &reference));
    NEW(source, other, (nestrel_source_new)(TEXT("int halve(int x) { return x; }"), TEXT("other.c"), &other));
    SWEEP(nestrel_source_new(P("int x;"), 6, NAME("f.c"), MADE(source)));
    SWEEP(nestrel_source_load(NAME(SAMPLE_FUNCTION), MADE(source)));
    SWEEP(nestrel_source_include(P(other), P("int x;"), 6, NAME("f.h")));
    NEW(source, more, (nestrel_source_new)(TEXT("int unused;"), TEXT("more.c"), &more));
    SWEEP(nestrel_source_header(P(other), P("int x;"), 6, NAME("f.h")));
    SWEEP(nestrel_source_define(P(other), NAME("N=1")));
    SWEEP(nestrel_source_link(P(other), P(more)));
    NEW(loader, loader, (nestrel_loader_new)(&loader));
    SWEEP(nestrel_loader_new(MADE(loader)));
    SWEEP(nestrel_loader_add_folder(P(loader), NAME(SAMPLE_FOLDER)));
    SWEEP(nestrel_loader_define(P(loader), NAME("N=1")));
    SWEEP(nestrel_loader_load(P(loader), NAME(SAMPLE_FUNCTION), MADE(source)));
    SWEEP(nestrel_question_new(NAME("f"), MADE(question)));
    SWEEP(nestrel_question_set_assumption(P(question), NAME("x > 0")));
    SWEEP(nestrel_question_set_integer_model(P(question), ENUM(INTEGER_MODEL_UNBOUNDED)));
    SWEEP(nestrel_question_write_function(P(question), SINK));
    SWEEP(nestrel_question_write_assumption(P(question), SINK));
    SWEEP(nestrel_question_integer_model(P(question), OUT));
    SWEEP(nestrel_question_set_other_function(P(question), NAME("halve")));
    SWEEP(nestrel_question_write_other_function(P(question), SINK));
    SWEEP(nestrel_question_set_ignored(P(question), NAME("null")));
    SWEEP(nestrel_question_write_ignored(P(question), SINK));
    SWEEP(nestrel_question_set_edge_ignored(P(question), ENUM(EDGE_SPACING), true));
    SWEEP(nestrel_question_is_edge_ignored(P(question), ENUM(EDGE_SPACING), OUT));
    SWEEP(nestrel_question_set_meaning(P(question), ENUM(MEANING_COMPILED)));
    SWEEP(nestrel_question_meaning(P(question), OUT));
    SWEEP(nestrel_question_set_input(P(question), NAME("")));
    SWEEP(nestrel_question_write_input(P(question), SINK));
    SWEEP(nestrel_question_set_ignores_prompts(P(question), false));
    SWEEP(nestrel_question_ignores_prompts(P(question), OUT));
    SWEEP(nestrel_question_compare(P(question), P(reference), P(other), CONTEXT, MADE(problem)));
    SWEEP(nestrel_question_translate(P(question), P(other), CONTEXT, MADE(problem)));

    NEW(problem, problem, (nestrel_question_compare)(question, reference, other, context, &problem));
    NEW(outcome, outcome, (nestrel_problem_prove)(problem, NULL, context, &outcome));
    NEW(problem, rules, (nestrel_problem_load)(TEXT(SAMPLE_PROBLEM), context, &rules));
    SWEEP(nestrel_problem_question(P(SPOILED(INVALID_ARGUMENT, rules, problem)), MADE(question)));
    SWEEP(nestrel_problem_sources(P(SPOILED(INVALID_ARGUMENT, rules, problem)), MADE(source), MADE(source)));
    SWEEP(nestrel_outcome_write_finding(P(outcome), SINK));
    SWEEP(nestrel_outcome_write_remarks(P(outcome), SINK));
    SWEEP(nestrel_outcome_write_witness(P(outcome), ENUM(WITNESS_PART_CALL), SINK));
    SWEEP(nestrel_outcome_failing_line(P(outcome), OUT));

    NEW(grading, grading, (nestrel_grading_new)(question, reference, context, &grading));
    SWEEP(nestrel_grading_new(P(question), P(reference), CONTEXT, MADE(grading)));
    SWEEP(nestrel_grading_set_time_limit(P(grading), NESTREL_NO_TIMEOUT));
    SWEEP(nestrel_grading_add(P(grading), P(other)));
    SWEEP(nestrel_grading_add_file(P(grading), NAME(SAMPLE_FUNCTION)));
    SWEEP(nestrel_grading_add_unreadable(P(grading), NAME("f.c"), NAME("it is lost")));
    SWEEP(nestrel_grading_progress(P(grading), OUT, OUT));
    SWEEP(nestrel_grading_is_complete(P(grading), OUT));
    SWEEP(nestrel_grading_write_name(P(grading), ID(0), SINK));
    SWEEP(nestrel_grading_run(P(grading), NULL, CONTEXT, NULL, NULL));
    SWEEP(nestrel_grading_outcome(P(grading), ID(0), MADE(outcome)));
    SWEEP(nestrel_grading_write_warnings(P(grading), SINK));
    SWEEP(nestrel_grading_write_report(P(grading), ENUM(GRADES_FORMAT_CSV), SINK));
    SWEEP(nestrel_grading_write_advice(P(grading), SINK));
    SWEEP(nestrel_grading_set_mark(P(grading), NAME("right"), 2.5));
    SWEEP(nestrel_grading_mark(P(grading), ID(0), OUT, OUT));
    SWEEP(nestrel_grading_write_feedback(P(grading), ID(0), ENUM(FEEDBACK_FORMAT_TEXT), SINK));

    NEW(exercise, exercise, (nestrel_exercise_load)(TEXT(SAMPLE_EXERCISE "/exercise.toml"), &exercise));
    NEW(grading, course, (nestrel_grading_of_exercise)(exercise, context, &course));
    SWEEP(nestrel_exercise_load(NAME(SAMPLE_EXERCISE "/exercise.toml"), MADE(exercise)));
    SWEEP(nestrel_exercise_question(P(exercise), MADE(question)));
    SWEEP(nestrel_exercise_load_submission(P(exercise), NAME(SAMPLE_FUNCTION), MADE(source)));
    SWEEP(nestrel_grading_of_exercise(P(exercise), CONTEXT, MADE(grading)));
    SWEEP(nestrel_grading_add_test(P(course), NAME("one"), P("1\n5\n"), 4, P("5"), 1, CONTEXT));
}

static void sweep_texts(void) {
    struct text source = {0};
    OK((nestrel_automaton_write_ats)(automaton, TEXT("sample"), context, collect, &source));
    NEW(definitions, list, (nestrel_definitions_read_ats)(TEXT(source.bytes), TEXT("f"), NULL, context, &list));
    SWEEP(nestrel_definitions_read_ats(P(source.bytes), source.length, NAME("f"), NULL, CONTEXT, MADE(definitions)));
    SWEEP(nestrel_definitions_count(P(list), OUT));
    SWEEP(nestrel_definitions_name(P(list), ID(0), OUT, OUT));
    SWEEP(nestrel_definitions_automaton(P(list), ID(0), MADE(automaton)));
    SWEEP(nestrel_automaton_write_ats(P(automaton), NAME("sample"), CONTEXT, SINK));
    SWEEP(nestrel_automaton_write_dot(P(automaton), NAME("sample"), CONTEXT, SINK));
    SWEEP(nestrel_run_write_ats(P(run), CONTEXT, SINK));
    SWEEP(nestrel_lasso_write_ats(P(lasso), CONTEXT, SINK));

    NEW(script, script, (nestrel_script_load)(TEXT(SAMPLE_SCRIPT), context, &script));
    NEW(report, report, (nestrel_report_new)(&report));
    SWEEP(nestrel_script_load(NAME(SAMPLE_SCRIPT), CONTEXT, MADE(script)));
    SWEEP(nestrel_script_parse(P(source.bytes), source.length, NAME("f"), CONTEXT, MADE(script)));
    SWEEP(nestrel_script_write_warnings(P(script), SINK));
    SWEEP(nestrel_script_run(P(script), CONTEXT, SINK, P(report)));
    SWEEP(nestrel_report_new(MADE(report)));
    SWEEP(nestrel_report_assertions(P(report), OUT, OUT));
    SWEEP(nestrel_report_failure_count(P(report), OUT));
    SWEEP(nestrel_report_failure(P(report), ID(0), OUT, OUT, OUT));
    SWEEP(nestrel_report_operation_count(P(report), OUT));
    SWEEP(nestrel_report_operation_name(P(report), ID(0), OUT, OUT));
    SWEEP(nestrel_report_operation_figure(P(report), ID(0), ENUM(FIGURE_LINE), OUT));
}

/// Makes the operands over an alphabet with one more letter.
static void make_foreign_operands(void) {
    GIVES(nestrel_letter, 4, nestrel_alphabet_intern(alphabet, TEXT("extra"), NESTREL_KIND_CALL, &out));
    foreign_automaton = descent();
    foreign_provider = provider_of(foreign_automaton);
    OK(nestrel_provider_accepting_run(foreign_provider, NESTREL_STRATEGY_FIFO, OPEN, context, &foreign_run));
    keep(foreign_run, free_run);

    NEW(token, token, nestrel_context_token(context, &token));
    OK(nestrel_token_cancel(token));
    cancelled = context;
}

static void sweep(bool is_lazy) {
    begin_test();
    make_foreign_operands();
    begin_test();
    automaton = descent();
    provider = is_lazy ? determinized(automaton) : provider_of(automaton);
    const nestrel_automaton *dfa = diamond();
    OK(nestrel_provider_accepting_run(provider, NESTREL_STRATEGY_FIFO, OPEN, context, &run));
    keep(run, free_run);
    OK(nestrel_provider_accepting_lasso(provider, OPEN, context, &lasso));
    keep(lasso, free_lasso);

    // From here on, a call that only prepares a sweep has its name in parentheses, and so is not counted.
    forget_calls();
    sweep_contexts();
    sweep_building();
    sweep_queries();
    sweep_operators();
    sweep_searches();
    sweep_witnesses();
    sweep_subtraction();
    sweep_buchi();
    sweep_reducers(dfa);
    sweep_texts();
    sweep_provers();
    if (!getenv("NESTREL_TEST_SPARES_Z3")) {
        sweep_evidence();
        sweep_constrained();
        sweep_functions();
        require_calls("nestrel_status");
    }
    end_test();
}

int main(void) {
    sweep(false);
    sweep(true);
    return 0;
}
