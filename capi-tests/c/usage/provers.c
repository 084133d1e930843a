// Rewrite systems, verdicts and certificates.
#include <pthread.h>
#include <time.h>

#include "check.h"

/// No technique decides it, and several never give up. It is the Collatz map on unary numbers.
static const char COLLATZ[] =
    "(RULES h 1 1 -> 1 h, 1 1 h b -> 1 1 s b, 1 s -> s 1, b s -> b h, h 1 b -> t 1 1 b, 1 t -> t 1 1 1, b t -> b h)";

static nestrel_problem *parsed(const char *source, nestrel_format format) {
    NEW(problem, problem, nestrel_problem_parse(TEXT(source), TEXT("sample"), format, context, &problem));
    return problem;
}

static nestrel_outcome *decided(const nestrel_problem *problem, const nestrel_options *options,
                                nestrel_verdict verdict, nestrel_stop_reason reason) {
    NEW(outcome, outcome, nestrel_problem_prove(problem, options, context, &outcome));
    GIVES(nestrel_verdict, verdict, nestrel_outcome_verdict(outcome, &out));
    GIVES(nestrel_stop_reason, reason, nestrel_outcome_stop_reason(outcome, &out));
    return outcome;
}

static void a_built_system_is_the_one_that_a_text_states(void) {
    nestrel_symbol f, g;
    nestrel_term x, gx, fxx;
    nestrel_rule rule, weak;
    NEW(rewriting, system, nestrel_rewriting_new(&system));
    OK(nestrel_rewriting_symbol(system, TEXT("f"), 2, &f));
    OK(nestrel_rewriting_symbol(system, TEXT("g"), 1, &g));
    FAILS(INVALID_ARGUMENT, "elsewhere", nestrel_rewriting_symbol(system, TEXT("g"), 3, &g));
    OK(nestrel_rewriting_variable(system, TEXT("x"), &x));
    OK(nestrel_rewriting_apply(system, g, &x, 1, &gx));
    OK(nestrel_rewriting_apply(system, f, (nestrel_term[]){x, x}, 2, &fxx));
    OK(nestrel_rewriting_add_rule(system, gx, x, &rule));
    OK(nestrel_rewriting_add_weak_rule(system, fxx, gx, &weak));
    NEW(problem, built, nestrel_rewriting_build(system, NESTREL_REDEXES_ALL, &built));
    const nestrel_problem *read = parsed("(VAR y) (RULES f(y,y) ->= g(y) g(y) -> y)", NESTREL_FORMAT_TRS);
    GIVES(bool, true, nestrel_problem_is_same(built, read, &out));

    OK(nestrel_rewriting_add_oriented_condition(system, rule, x, gx));
    OK(nestrel_rewriting_add_join_condition(system, rule, x, fxx));
    OK(nestrel_rewriting_add_equation(system, gx, fxx));
    OK(nestrel_rewriting_add_theory(system, f, NESTREL_THEORY_AC));
    OK(nestrel_rewriting_set_replacement_map(system, f, &(size_t){2}, 1));
    OK(nestrel_rewriting_set_constructor_based(system, true));
    NEW(problem, richer, nestrel_rewriting_build(system, NESTREL_REDEXES_ALL, &richer));
    struct text text = {0};
    OK(nestrel_problem_write(richer, NESTREL_FORMAT_TRS, context, collect, &text));
    const char *parts[] = {"| x -> g(x)", "x -><- f(x", "EQUATIONS", "(AC f)", "(f 2)", "CONSTRUCTOR-BASED"};
    for (size_t i = 0; i < COUNT(parts); i++) CHECK(strstr(text.bytes, parts[i]));
    GIVES(bool, true, nestrel_problem_is_same(built, read, &out));
}

static void a_certifiable_search_gives_cpf(void) {
    const nestrel_problem *problem = parsed("(VAR x) (RULES f(f(x)) -> f(g(f(x))))", NESTREL_FORMAT_TRS);
    NEW(options, options, nestrel_options_new(&options));
    OK(nestrel_options_set_certifiable(options, true));
    const nestrel_outcome *outcome = decided(problem, options, NESTREL_VERDICT_YES, NESTREL_STOP_REASON_DECIDED);
    struct text two = {0}, three = {0};
    OK(nestrel_outcome_write_proof(outcome, NESTREL_PROOF_FORMAT_CPF2, context, collect, &two));
    OK(nestrel_outcome_write_proof(outcome, NESTREL_PROOF_FORMAT_CPF, context, collect, &three));
    CHECK(strstr(two.bytes, "<cpfVersion>2.") && strstr(three.bytes, "<answer><yes/></answer>"));
    outcome = decided(problem, NULL, NESTREL_VERDICT_YES, NESTREL_STOP_REASON_DECIDED);
    FAILS(INVALID_ARGUMENT, "forward closures",
          nestrel_outcome_write_proof(outcome, NESTREL_PROOF_FORMAT_CPF, context, collect, &three));
}

static void a_verdict_has_a_proof_and_a_certificate(void) {
    NEW(problem, problem, nestrel_problem_load(TEXT(SAMPLE_PROBLEM), context, &problem));
    const nestrel_outcome *outcome = decided(problem, NULL, NESTREL_VERDICT_YES, NESTREL_STOP_REASON_DECIDED);
    struct text proof = {0}, certificate = {0};
    OK(nestrel_outcome_write_proof(outcome, NESTREL_PROOF_FORMAT_PLAIN, context, collect, &proof));
    CHECK(strstr(proof.bytes, "YES\n") == proof.bytes);
    OK(nestrel_outcome_write_certificate(outcome, collect, &certificate));

    nestrel_problem *subject = NULL;
    NEW(outcome, again, nestrel_certificate_check(TEXT(certificate.bytes), TEXT("c"), context, &subject, &again));
    keep(subject, free_problem);
    GIVES(nestrel_verdict, NESTREL_VERDICT_YES, nestrel_outcome_verdict(again, &out));
    GIVES(bool, true, nestrel_problem_is_same(subject, problem, &out));
    memcpy(strstr(certificate.bytes, "\"YES\""), "\"NO\" ", 5);
    FAILS(INVALID_WITNESS, "", nestrel_certificate_check(TEXT(certificate.bytes), TEXT("c"), context, &subject, &again));
}

static void the_strategy_is_a_part_of_the_question(void) {
    const nestrel_problem *full = parsed("(RULES f(a) -> f(a) a -> b)", NESTREL_FORMAT_TRS);
    NEW(problem, innermost, nestrel_problem_with_strategy(full, NESTREL_REDEXES_INNERMOST, &innermost));
    GIVES(bool, false, nestrel_problem_is_same(full, innermost, &out));
    WRITES("the strategy", nestrel_problem_write_difference(full, innermost, collect, &text));
    WRITES("", nestrel_problem_write_difference(full, full, collect, &text));
    decided(full, NULL, NESTREL_VERDICT_NO, NESTREL_STOP_REASON_DECIDED);
    decided(innermost, NULL, NESTREL_VERDICT_YES, NESTREL_STOP_REASON_DECIDED);
}

static void a_problem_tells_what_its_text_asks(void) {
    static const struct {
        const char *source;
        nestrel_goal goal;
        nestrel_redexes redexes;
    } cases[] = {
        {"(GOAL TERMINATION) (STRATEGY OUTERMOST) (RULES a -> b)", NESTREL_GOAL_TERMINATION, NESTREL_REDEXES_OUTERMOST},
        {"(STRATEGY INNERMOST) (RULES a -> b)", NESTREL_GOAL_AST, NESTREL_REDEXES_INNERMOST},
        {"(GOAL SAST) (RULES a -> b)", NESTREL_GOAL_SAST, NESTREL_REDEXES_ALL},
        {"(GOAL PAST) (RULES a -> b)", NESTREL_GOAL_PAST, NESTREL_REDEXES_ALL},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        const nestrel_problem *problem = parsed(cases[i].source, NESTREL_FORMAT_PTRS);
        GIVES(nestrel_family, NESTREL_FAMILY_REWRITING, nestrel_problem_family(problem, &out));
        GIVES(nestrel_goal, cases[i].goal, nestrel_problem_goal(problem, &out));
        GIVES(nestrel_redexes, cases[i].redexes, nestrel_problem_strategy(problem, &out));
        FAILS(INVALID_ARGUMENT, "another kind", nestrel_problem_write_query(problem, collect, NULL));
    }

    const nestrel_problem *ground = parsed("(RULES f(x) -> x)", NESTREL_FORMAT_TRS);
    struct text warnings = {0};
    OK(nestrel_problem_write_warnings(ground, collect, &warnings));
    CHECK(strstr(warnings.bytes, ":1:10: the file has no VAR section"));

    const nestrel_problem *guarded =
        parsed("SIGNATURE f RULES f(x) -> x [x > 0] QUERY equivalence f(1) -><- 1", NESTREL_FORMAT_CTRS);
    GIVES(nestrel_family, NESTREL_FAMILY_CONSTRAINED, nestrel_problem_family(guarded, &out));
    GIVES(nestrel_redexes, NESTREL_REDEXES_ALL, nestrel_problem_strategy(guarded, &out));
    NEW(problem, full, nestrel_problem_with_strategy(guarded, NESTREL_REDEXES_ALL, &full));
    FAILS(INVALID_ARGUMENT, "another kind", nestrel_problem_with_strategy(guarded, NESTREL_REDEXES_INNERMOST, &full));
    const nestrel_goal goals[] = {NESTREL_GOAL_TERMINATION, NESTREL_GOAL_EQUIVALENCE, NESTREL_GOAL_CONFLUENCE,
                                  NESTREL_GOAL_COMPLETENESS};
    for (size_t i = 0; i < COUNT(goals); i++) {
        NEW(problem, asked, nestrel_problem_with_goal(guarded, goals[i], &asked));
        GIVES(nestrel_goal, goals[i], nestrel_problem_goal(asked, &out));
    }
}

static uint64_t figure_of(const nestrel_outcome *outcome, const char *technique, nestrel_technique_figure figure) {
    size_t count;
    uint64_t value = 0;
    OK(nestrel_outcome_technique_count(outcome, &count));
    for (size_t i = 0; i < count; i++) {
        struct text name = {0};
        OK(nestrel_outcome_write_technique_name(outcome, i, collect, &name));
        WRITES("", nestrel_outcome_write_technique_fault(outcome, i, collect, &text));
        if (!strcmp(name.bytes, technique)) OK(nestrel_outcome_technique_figure(outcome, i, figure, &value));
    }
    FAILS(INVALID_ID, "no entry", nestrel_outcome_technique_figure(outcome, count, figure, &value));
    return value;
}

static void the_statistics_tell_what_was_tried(void) {
    NEW(options, options, nestrel_options_new(&options));
    OK(nestrel_options_add_only(options, TEXT("pairs-dependency")));
    OK(nestrel_options_add_only(options, TEXT("pairs-subterm")));
    const nestrel_problem *problem = parsed("(VAR x) (RULES f(x) -> f(s(x)))", NESTREL_FORMAT_TRS);
    const nestrel_outcome *open = decided(problem, options, NESTREL_VERDICT_MAYBE, NESTREL_STOP_REASON_EXHAUSTED);
    CHECK(figure_of(open, "pairs-dependency", NESTREL_TECHNIQUE_FIGURE_SUCCESSES) == 1);
    CHECK(figure_of(open, "pairs-subterm", NESTREL_TECHNIQUE_FIGURE_ATTEMPTS) == 1);
    CHECK(figure_of(open, "pairs-subterm", NESTREL_TECHNIQUE_FIGURE_SUCCESSES) == 0);
    CHECK(figure_of(open, "pairs-subterm", NESTREL_TECHNIQUE_FIGURE_WORK) > 1);
    CHECK(figure_of(open, "pairs-subterm", NESTREL_TECHNIQUE_FIGURE_NANOSECONDS) > 1);
    CHECK(figure_of(open, "pairs-graph", NESTREL_TECHNIQUE_FIGURE_ATTEMPTS) == 0);
}

static void a_fair_branching_process_ends_but_not_soon(void) {
    nestrel_symbol cell, dead, pair;
    nestrel_term alive, results[2];
    NEW(rewriting, system, nestrel_rewriting_new(&system));
    OK(nestrel_rewriting_symbol(system, TEXT("cell"), 0, &cell));
    OK(nestrel_rewriting_symbol(system, TEXT("dead"), 0, &dead));
    OK(nestrel_rewriting_symbol(system, TEXT("pair"), 2, &pair));
    OK(nestrel_rewriting_apply(system, cell, NULL, 0, &alive));
    OK(nestrel_rewriting_apply(system, dead, NULL, 0, &results[0]));
    OK(nestrel_rewriting_apply(system, pair, (nestrel_term[]){alive, alive}, 2, &results[1]));
    FAILS(INVALID_ARGUMENT, "positive",
          nestrel_rewriting_add_probabilistic_rule(system, alive, (uint64_t[]){0, 1}, results, 2));
    OK(nestrel_rewriting_add_probabilistic_rule(system, alive, (uint64_t[]){UINT64_MAX, UINT64_MAX}, results, 2));
    NEW(problem, ast, nestrel_rewriting_build(system, NESTREL_REDEXES_ALL, &ast));
    const nestrel_problem *read = parsed("(RULES cell -> 1/2 : dead || 1/2 : pair(cell, cell))", NESTREL_FORMAT_PTRS);
    GIVES(bool, true, nestrel_problem_is_same(ast, read, &out));
    decided(ast, NULL, NESTREL_VERDICT_YES, NESTREL_STOP_REASON_DECIDED);
    NEW(problem, past, nestrel_problem_with_goal(ast, NESTREL_GOAL_PAST, &past));
    decided(past, NULL, NESTREL_VERDICT_NO, NESTREL_STOP_REASON_DECIDED);
}

static void the_query_is_a_part_of_a_logic_program(void) {
    const char *source = "%query: nat(i).\nnat(0).\nnat(s(X)) :- nat(X).\n";
    NEW(problem, stated, nestrel_problem_parse_prolog(TEXT(source), TEXT("nat.pl"), NULL, 0, context, &stated));
    decided(stated, NULL, NESTREL_VERDICT_YES, NESTREL_STOP_REASON_DECIDED);
    NEW(problem, asked, nestrel_problem_parse_prolog(TEXT(source), TEXT("nat.pl"), TEXT("nat(o)"), context, &asked));
    GIVES(bool, false, nestrel_problem_is_same(stated, asked, &out));
    GIVES(nestrel_family, NESTREL_FAMILY_LOGIC, nestrel_problem_family(stated, &out));
    GIVES(nestrel_goal, NESTREL_GOAL_TERMINATION, nestrel_problem_goal(stated, &out));
    WRITES("nat(i)", nestrel_problem_write_query(stated, collect, &text));
    WRITES("nat(o)", nestrel_problem_write_query(asked, collect, &text));
    const nestrel_outcome *outcome = decided(asked, NULL, NESTREL_VERDICT_NO, NESTREL_STOP_REASON_DECIDED);
    struct text query = {0};
    OK(nestrel_outcome_write_counterexample_value(outcome, 0, collect, &query));
    CHECK(!strcmp(query.bytes, "nat(A)"));

    nestrel_problem *none = NULL;
    FAILS(INVALID_ARGUMENT, "defines nat/1",
          nestrel_problem_parse_prolog(TEXT(source), TEXT("nat.pl"), TEXT("nat(i,o)"), context, &none));
    FAILS(INVALID_ARGUMENT, "another kind", nestrel_problem_with_goal(stated, NESTREL_GOAL_AST, &none));
    FAILS(INVALID_ARGUMENT, "another kind", nestrel_problem_strategy(stated, &(nestrel_redexes){0}));
    FAILS(INVALID_ARGUMENT, "another kind", nestrel_problem_question(stated, &(nestrel_question *){NULL}));
}

static void z3_finds_weights(void) {
    NEW(options, options, nestrel_options_new(&options));
    OK(nestrel_options_add_only(options, TEXT("strings-enter")));
    OK(nestrel_options_add_only(options, TEXT("strings-weights")));
    const nestrel_problem *problem = parsed("(RULES a a -> b b b, b b b b b -> a a a)", NESTREL_FORMAT_SRS);
    decided(problem, options, NESTREL_VERDICT_YES, NESTREL_STOP_REASON_DECIDED);
    OK(nestrel_options_add_without(options, TEXT("strings-weights")));
    const nestrel_outcome *open = decided(problem, options, NESTREL_VERDICT_MAYBE, NESTREL_STOP_REASON_EXHAUSTED);
    FAILS(INVALID_ARGUMENT, "no certificate", nestrel_outcome_write_certificate(open, collect, NULL));
}

static void *cancel_soon(void *token) {
    nanosleep(&(struct timespec){0, 50000000}, NULL);
    nestrel_token_cancel(token);
    return NULL;
}

static void a_search_ends_by_its_limit_its_deadline_or_its_token(void) {
    const nestrel_problem *problem = parsed(COLLATZ, NESTREL_FORMAT_SRS);
    NEW(options, options, nestrel_options_new(&options));
    OK(nestrel_options_set_jobs(options, 2));
    OK(nestrel_options_set_work_limit(options, 50000));
    decided(problem, options, NESTREL_VERDICT_MAYBE, NESTREL_STOP_REASON_WORK_LIMIT);
    OK(nestrel_options_set_work_limit(options, UINT64_MAX));
    OK(nestrel_context_set_timeout(context, 20000000));
    decided(problem, options, NESTREL_VERDICT_MAYBE, NESTREL_STOP_REASON_DEADLINE);

    pthread_t thread;
    nestrel_outcome *outcome = NULL;
    OK(nestrel_context_set_timeout(context, NESTREL_NO_TIMEOUT));
    NEW(token, token, nestrel_context_token(context, &token));
    CHECK(!pthread_create(&thread, NULL, cancel_soon, token));
    FAILS(CANCELLED, "", nestrel_problem_prove(problem, options, context, &outcome));
    CHECK(!pthread_join(thread, NULL) && !outcome);
}

void test_provers(void) {
    RUN(a_built_system_is_the_one_that_a_text_states);
    RUN(a_certifiable_search_gives_cpf);
    RUN(a_verdict_has_a_proof_and_a_certificate);
    RUN(the_strategy_is_a_part_of_the_question);
    RUN(a_problem_tells_what_its_text_asks);
    RUN(the_statistics_tell_what_was_tried);
    RUN(a_fair_branching_process_ends_but_not_soon);
    RUN(the_query_is_a_part_of_a_logic_program);
    RUN(z3_finds_weights);
    RUN(a_search_ends_by_its_limit_its_deadline_or_its_token);
}
