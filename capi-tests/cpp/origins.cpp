// What a verifier reads out of its automata, the regular operations, and Mata's format.
#include <sstream>

#include "check.hpp"

using namespace nestrel;

namespace {

struct Tests : Samples {
    const Provider two = diamond();

    void origins() const {
        const ReachablePairs reached = descent().provider().reachable_pairs(context);
        CHECK(reached.pairs().size() == 4 && holds(reached.callers(1), {1, bottom}));

        IncrementalInclusion inclusion(two, context);
        inclusion.set_automatic_compaction(false);
        inclusion.add(nth_from_last(2), context);
        const Provider left = inclusion.remainder();
        CHECK(!left.lift_run(Run(alphabet, {a, a}, {0, 1, 3}, context), context));
        const Run lifted = left.lift_run(Run(alphabet, {b, a}, {0, 2, 3}, context), context).value();
        const auto added = left.origin_in_added(lifted.states()[2], context);
        CHECK(added.size() == 2 && added[1].automaton == 0 && added[1].state == 1);
        Guide guide;
        CHECK(lifted.cost(guide, context) == 2);
    }

    void promises() const {
        const Provider counter = Provider(std::make_shared<Counter>(alphabet, 1), context).assume_final_traps();
        const Automaton rest = two.keep_names().difference(counter, context).remove_dead_ends(context).automaton;
        CHECK(rest.state_name(0) == "(q0, {q0})" && !rest.provider().accepts({a, a}, context));
        CHECK(counter.cache_size(context).states == 1 && counter.cache_size(context).transitions == 1);
        CHECK(holds(diamond().with_classes({5, 6, 7, 5, 5}).minimize_dfa(context).automaton.classes(), {5, 6, 7, 5}));
    }

    void regular_operations() const {
        CHECK(diamond().concatenate(nested(), context).provider().accepts({b, a, call, a, back}, context));
        CHECK(two.is_finite(context) && !diamond().star(context).provider().is_finite(context));
        CHECK(diamond().reverse(context).provider().accepts({a, b}, context));
        Builder builder(diamond());
        builder.add_epsilon(0, 1);
        CHECK(builder.build(context).provider().accepts({a}, context));
    }

    /// The default of `letters` lists them in batches.
    void every_letter_of_a_large_alphabet_is_tried() const {
        struct Loops : UserAutomaton {
            using UserAutomaton::UserAutomaton;
            void initial_states(Output& out) override { out.add(0); }
            bool is_final(State) override { return true; }
            void successors(State, Via, Letter, Output& out) override { out.add(0); }
        };
        for (int number = 0; number < 1022; ++number) alphabet.intern(std::to_string(number), Kind(number % 2));
        const Provider loops(std::make_shared<Loops>(alphabet), context);
        for (const Kind kind : {Kind::Internal, Kind::Call}) {
            CHECK(loops.enabled_letters(loops.initial_states(context)[0], kind, context).to_vector() ==
                  alphabet.letters_of(kind));
        }
        CHECK(alphabet.letters_of(Kind::Call).size() == 512 && holds(alphabet.letters_of(Kind::Return), {back}));
    }

    void matas_format() const {
        std::ostringstream text;
        write_mata(text, diamond(), context);
        const Definition copy = read_mata(text.str(), "copy.mata", context).at(0);
        CHECK(copy.name == "copy" && copy.automaton.transition_count() == diamond().transition_count());
    }
};

}  // namespace

void test_origins() {
    Tests().origins();
    Tests().promises();
    Tests().regular_operations();
    Tests().every_letter_of_a_large_alphabet_is_tried();
    Tests().matas_format();
}
