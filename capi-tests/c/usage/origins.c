// What a verifier reads out of its automata, and the regular operations.
#include "samples.h"

static void the_callers_of_a_state_are_those_that_reach_it(void) {
    NEW(pairs, pairs, nestrel_provider_reachable_pairs(provider_of(descent()), OPEN, context, &pairs));
    VIEWS(nestrel_pair, nestrel_pairs_items(pairs, &items, &count), {BOTTOM, 0}, {1, 1}, {BOTTOM, 1}, {BOTTOM, 2});
    VIEWS(nestrel_state, nestrel_pairs_callers(pairs, 1, &items, &count), 1, BOTTOM);
}

static void a_remainder_knows_the_states_of_what_was_added(void) {
    const nestrel_provider *two = provider_of(diamond());
    NEW(inclusion, inclusion, nestrel_inclusion_new(two, OPEN, context, &inclusion));
    OK(nestrel_inclusion_set_automatic_compaction(inclusion, false));
    NEW(counterexample, left, nestrel_inclusion_add(inclusion, provider_of(nth_from_last(2)), context, &left));
    OK(nestrel_inclusion_compact(inclusion, context));
    NEW(provider, remainder, nestrel_inclusion_remainder(inclusion, &remainder));
    NEW(run, run, nestrel_run_new(alphabet, (nestrel_letter[]){B, A}, 2, (nestrel_state[]){0, 2, 3}, 3, context, &run));
    NEW(run, lifted, nestrel_provider_lift_run(remainder, run, context, &lifted));
    const nestrel_state *states = NULL;
    GIVES(size_t, 3, nestrel_run_states(lifted, &states, &out));
    NEW(added_states, added, nestrel_provider_origin_in_added(remainder, states[2], context, &added));
    VIEWS(nestrel_added_state, nestrel_added_states_items(added, &items, &count), {0, 0}, {0, 1});
    GIVES(uint64_t, 2, nestrel_run_cost(lifted, &(nestrel_guide){.size = sizeof(nestrel_guide)}, NULL, context, &out));
}

static void a_promised_trap_ends_the_questions(void) {
    static struct counter counter = {.goal = 3};
    NEW(provider, promised, nestrel_provider_assume_final_traps(counting(&counter), &promised));
    NEW(provider, named, nestrel_provider_keep_names(provider_of(everything()), &named));
    NEW(provider, rest, nestrel_provider_difference(named, promised, context, &rest));
    NEW(automaton, copy, nestrel_provider_materialize(rest, CLOSED, context, &copy, NULL));
    NAMES("(q0, {q0})", nestrel_automaton_state_name(copy, 0, &name, &length));
    size_t transitions = 0;
    GIVES(size_t, 3, nestrel_provider_cache_size(promised, context, &out, &transitions));
    CHECK(transitions == 3 && ACCEPTS(rest, A, A) && !ACCEPTS(rest, A, A, A, B));
}

static void classes_keep_twins_apart(void) {
    NEW(automaton, parted, nestrel_automaton_with_classes(diamond(), (uint32_t[]){5, 6, 7, 5, 5}, 5, &parted));
    NEW(automaton, small, nestrel_automaton_minimize_dfa(parted, context, &small, NULL));
    VIEWS(uint32_t, nestrel_automaton_classes(small, &items, &count), 5, 6, 7, 5);
}

static void words_are_joined_and_reversed(void) {
    NEW(automaton, both, nestrel_automaton_concatenate(diamond(), nested(), OPEN, context, &both));
    NEW(automaton, many, nestrel_automaton_star(diamond(), OPEN, context, &many));
    NEW(automaton, backwards, nestrel_automaton_reverse(diamond(), context, &backwards));
    CHECK(ACCEPTS(provider_of(both), B, A, CALL, A, RETURN) && !ACCEPTS(provider_of(both), B, A));
    CHECK(ACCEPTS(provider_of(many), B, A, A, A) && ACCEPTS(provider_of(backwards), A, B));
    GIVES(bool, true, nestrel_provider_is_finite(provider_of(backwards), OPEN, context, &out));
    GIVES(bool, false, nestrel_provider_is_finite(provider_of(many), OPEN, context, &out));

    NEW(builder, builder, nestrel_builder_from_automaton(diamond(), &builder));
    OK(nestrel_builder_add_epsilon(builder, 0, 1));
    NEW(automaton, shorter, nestrel_builder_build(builder, context, &shorter));
    CHECK(ACCEPTS(provider_of(shorter), A) && !ACCEPTS(provider_of(shorter), B));
}

static void letters_are_listed_by_kind(void) {
    nestrel_letter letters[4];
    GIVES(size_t, 2, nestrel_alphabet_copy_letters(alphabet, NESTREL_KIND_INTERNAL, 0, 4, letters, &out));
    CHECK(letters[0] == A && letters[1] == B);
    GIVES(size_t, 1, nestrel_alphabet_copy_letters(alphabet, NESTREL_KIND_INTERNAL, B, 1, letters, &out));
    CHECK(letters[0] == B);
}

static void matas_format_reads_back(void) {
    const char *source = "@NFA-explicit\n%Alphabet-enum x\n%States-enum p q\n%Initial p\n%Final q\np x q\n";
    NEW(definitions, read, nestrel_definitions_read_mata(source, strlen(source), TEXT("one.mata"), context, &read));
    NEW(automaton, one, nestrel_definitions_automaton(read, 0, &one));
    WRITES(source, nestrel_automaton_write_mata(one, context, collect, &text));
}

void test_origins(void) {
    RUN(the_callers_of_a_state_are_those_that_reach_it);
    RUN(a_remainder_knows_the_states_of_what_was_added);
    RUN(a_promised_trap_ends_the_questions);
    RUN(classes_keep_twins_apart);
    RUN(words_are_joined_and_reversed);
    RUN(letters_are_listed_by_kind);
    RUN(matas_format_reads_back);
}
