// Normal use of the wrapper. Another test checks that this program reaches every function of the C header.
#include <cstdlib>
#include <sstream>

#include "check.hpp"

using namespace nestrel;
using namespace std::chrono_literals;

static_assert(!std::is_copy_constructible_v<Context> && std::is_nothrow_move_constructible_v<Context>);
static_assert(!std::is_copy_constructible_v<Builder> && std::is_copy_constructible_v<Provider>);

namespace {

struct Tests : Samples {
    void contexts() {
        CHECK(version() == NESTREL_VERSION);
        Context copy = context.clone();
        copy.set_limit(Limit::States, 7);
        CHECK(copy.limit(Limit::States) == 7 && context.limit(Limit::States) == 1 << 24);

        const Token token;
        copy.set_token(token);
        token.cancel();
        CHECK(copy.token().is_cancelled() && !context.token().is_cancelled());
        token.reset();
        copy.set_timeout(-1s);
        THROWS(Timeout, "out of time", copy.check());
        copy.set_timeout(std::chrono::hours::max());
        copy.check();

        std::string log;
        context.set_observer([&](Phase phase, PhaseEvent event) {
            log.append(event == PhaseEvent::Enter ? "+" : "-").append(phase_name(phase));
        });
        CHECK(!nested().provider().accepts({a}, context));
        context.set_observer(nullptr);
        CHECK(!nested().provider().accepts({}, context) && log == "+membership-membership");
    }

    void building() {
        CHECK(alphabet.size() == 4 && alphabet.name(back) == "r" && alphabet.kind(call) == Kind::Call);
        CHECK(alphabet.find("b", Kind::Internal) == b && !alphabet.find("b", Kind::Call));
        Builder builder(alphabet);
        const State start = builder.add_state("start"), body = builder.add_state(), done = builder.add_state();
        builder.set_initial(start);
        builder.set_final(done);
        builder.add_call(start, call, body);
        builder.add_return(body, start, back, done);
        Builder copy = builder.clone();
        copy.add_internal(body, a, body);

        const Automaton automaton = builder.build(context);
        CHECK(automaton.state_count() == 3 && automaton.transition_count() == 2 && automaton.is_final(done));
        CHECK(automaton.state_name(start) == "start" && !automaton.state_name(body));
        CHECK(holds(automaton.initial_states(), {start}) && automaton.transitions().back().top == start);
        CHECK(Builder(automaton).state_count() == 3 && copy.build(context).transition_count() == 3);
        CHECK(builder.alphabet().intern("d", Kind::Call) == 4 && automaton.alphabet().size() == 5);
    }

    void queries() {
        const Provider nfa = nth_from_last(2);
        const Row row = nfa.transitions(0, Kind::Internal, context);
        CHECK(holds(row.letters, {a, a, b}) && holds(row.targets, {0, 1, 0}));
        CHECK(holds(nfa.enabled_letters(0, Kind::Internal, context), {a, b}));
        CHECK(holds(nested().provider().successors(2, {Kind::Return, 0}, back, context), {3}));
        CHECK(nfa.is_final(2) && nfa.alphabet().size() == 4);

        const Provider rest = diamond().provider().difference(nfa, context);
        const State start = rest.initial_states(context)[0];
        const Origin origin = rest.origin(rest.successors(start, Kind::Internal, a, context)[0]);
        CHECK(origin.left == 1u && !origin.right && origin.relation.size() == 2 && origin.relation[1].up == 1);
    }

    void a_view_keeps_its_temporary_owner_alive() {
        std::vector<Letter> word;
        for (const Letter letter : nested().provider().accepting_run(Strategy::Fifo, context)->letters()) {
            word.push_back(letter);
        }
        const auto targets = nested().provider().determinize(context).initial_states(context);
        context = Context();
        CHECK(holds(word, {call, a, back}) && targets.to_vector().size() == 1);
    }

    void operators() {
        const Provider left = diamond(), right = nth_from_last(2);
        const auto takes = [&](const Provider& provider) {
            return std::vector{provider.accepts({a, a}, context), provider.accepts({b, a}, context),
                               provider.accepts({a, b}, context), provider.accepts({b, b}, context)};
        };
        CHECK(holds(takes(left.intersection(right, context)), {true, false, false, false}));
        CHECK(holds(takes(left.union_with(right, context)), {true, true, true, false}));
        CHECK(holds(takes(left.difference(right, context)), {false, true, false, false}));
        CHECK(holds(takes(left.assume_deterministic().complement(context)), {false, false, true, true}));
        CHECK(left.totalize(context).materialize(context).automaton.state_count() == 6);
        CHECK(!right.is_deterministic(context) && right.determinize(context).is_deterministic(context));

        const Traps traps(everything(), context);
        CHECK(traps.is_trap(0) && !traps.is_dead(0) && traps.provider().is_final(0));
        CHECK(left.difference(traps, context).is_empty(context));

        CHECK(left.is_included_in(everything(), context) && !left.is_equivalent(right, context));
        CHECK(left.inclusion_counterexample(right, context)->to_string() == "b a");
        CHECK(left.distinction(everything(), context)->side == Side::Right && !left.distinction(left, context));
    }

    void the_default_semantics_is_open() {
        const Provider all = everything();
        CHECK(all.accepts({back}, context) && !all.accepts({back}, context, Semantics::PendingCalls));
        CHECK(all.accepts({call}, context, Semantics::PendingCalls) && !all.accepts({call}, context, Semantics::Closed));
    }

    void runs() {
        const Provider provider = nested();
        const Run run = provider.accepting_run(Strategy::Shortest, context).value();
        CHECK(holds(run.states(), {0, 1, 2, 3}) && holds(run.matching(), {2, unmatched, 0}));
        provider.validate(Run(run.alphabet(), run.letters(), run.states(), context), context);
        provider.validate(Run(alphabet, {call, a, back}, {0, 1, 2, 3}, {2, unmatched, 0}), context);

        struct AvoidOne : Guide {
            bool is_loop_head(State state) override { return state == 1; }
        } guide;
        guide.loop_head_penalty = 5;
        CHECK(diamond().provider().accepting_run(guide, context)->to_string() == "b a");
    }

    void lassos() {
        const Provider provider = descent().provider().buchi_intersection(everything(), context);
        CHECK(!provider.buchi_is_empty(context) && provider.buchi_is_empty(context, Semantics::Closed));
        CHECK(provider.buchi_accepts({a}, {call}, context) && !provider.buchi_accepts({call}, {a}, context));
        const Lasso lasso = descent().provider().accepting_lasso(context).value();
        descent().provider().validate(Lasso(lasso.stem(), lasso.cycle()), context);
        std::ostringstream out;
        out << lasso << "; " << lasso.cycle() << "; " << lasso.stack_growth();
        CHECK(out.str() == "a, c<; c<; 1");
    }

    void a_provider_owns_the_users_automaton() {
        auto counter = std::make_shared<Counter>(alphabet, 2);
        const std::weak_ptr<Counter> watch = counter;
        std::optional both = Provider(std::move(counter), context).intersection(diamond(), context);
        CHECK(both->accepting_run(Strategy::Fifo, context)->to_string() == "a a" && !watch.expired());
        both.reset();
        CHECK(watch.expired());
        THROWS(Error, "null", Provider(std::shared_ptr<Counter>(), context));
    }

    void pruning() {
        CHECK(holds(diamond().provider().remove_dead_ends(context).origins, {0, 1, 2, 3}));
        CHECK(holds(descent().provider().remove_non_live(context).origins, {0, 1}));
        Pruner pruner(descent());
        pruner.stage(Acceptance::Buchi, context);
        CHECK(!pruner.is_live(2) && !pruner.view(context).accepts({b}, context));
        CHECK(pruner.commit(context).automaton.state_count() == 2);
    }

    void reducing() {
        const Automaton two = diamond();
        const auto direct = Simulation::Direct;
        const auto finite = Acceptance::Finite;
        for (const auto& preorder :
             {two.simulation_preorder(direct, finite, context), two.simulation_game(direct, finite, context)}) {
            CHECK(preorder.state_count() == 5 && preorder.pair_count() == 11);
            CHECK(preorder.contains(4, 3) && !preorder.contains(3, 4));
        }
        CHECK(two.is_simulated_by(everything(), direct, finite, context));
        CHECK(!everything().is_simulated_by(two, direct, finite, context));
        for (const auto& [small, images] :
             {two.reduce(finite, context), two.minimize_dfa(context), two.bisimulation_quotient(context),
              two.simulation_quotient(direct, finite, context), two.game_quotient(direct, finite, context)}) {
            CHECK(images.size() == 5 && images[1] == images[2] && small.provider().is_equivalent(two, context));
        }
        CHECK(two.reduce(finite, context).state_map[4] == no_state);
    }

    void incremental_inclusion() {
        IncrementalInclusion inclusion(diamond(), context);
        CHECK(!inclusion.check_candidate(nth_from_last(1), context));
        const Counterexample early = inclusion.add(nth_from_last(2), context).value();
        inclusion.remainder().validate(early.run(), context);
        inclusion.compact(context);
        THROWS(Stale, "compaction", early.run());
        CHECK(inclusion.counterexample()->run().to_string() == "b a");
        CHECK(!inclusion.add(nth_from_last(1), context) && !inclusion.counterexample());
    }

    void formats() {
        std::ostringstream source, words, drawing;
        write_ats(source, nested(), "sample", context);
        const auto separate = read_ats(source.str(), "sample.ats", context);
        const auto shared = read_ats(source.str(), "sample.ats", context, alphabet);
        CHECK(separate.size() == 1 && separate[0].name == "sample" && separate[0].automaton.state_count() == 4);
        CHECK(shared.at(0).automaton.provider().accepts({call, a, back}, context));

        write_ats(words, nested().provider().accepting_run(Strategy::Fifo, context).value(), context);
        write_ats(words, descent().provider().accepting_lasso(context).value(), context);
        write_dot(drawing, nested(), "picture", context);
        CHECK(words.str() == "[c< a >r][a, c<]" && drawing.str().find("digraph \"picture\" {") == 0);
    }

    void scripts() {
        const Script script = Script::load(SAMPLE_SCRIPT, context);
        CHECK(script.warnings().empty());
        CHECK(Script::parse("// nothing", "s", context).warnings().find("is empty") != std::string::npos);
        std::ostringstream out;
        const Report report = script.run(out, context);
        CHECK(out.str() == "[a]\n" && report.assertions_held() == 1 && report.assertions_failed() == 2);
        const Report::Failure failure = report.failures().at(0);
        CHECK(failure.line == 5 && failure.column == 3 && failure.times == 2);
        const auto operations = report.operations();
        const Report::Operation& first = operations.at(0);
        CHECK(first.name == "determinize" && first.line == 7 && first.column == 23 && first.calls == 1);
        CHECK(first.time > 0ns && first.states == 2 && first.transitions == 1 && operations.at(1).letters == 1);

        Report partial;
        THROWS(Error, "zero", Script::parse("assert(true); print(1 / 0);", "s", context).run(out, context, partial));
        CHECK(partial.assertions_held() == 1);
    }
};

}  // namespace

void test_buchi();
void test_constrained();
void test_evidence();
void test_functions();
void test_origins();
void test_provers();

int main() {
    if (!std::getenv("NESTREL_TEST_SPARES_Z3")) {
        test_constrained();
        test_evidence();
        test_functions();
    }
    test_provers();
    test_buchi();
    test_origins();
    Tests().contexts();
    Tests().building();
    Tests().queries();
    Tests().a_view_keeps_its_temporary_owner_alive();
    Tests().operators();
    Tests().the_default_semantics_is_open();
    Tests().runs();
    Tests().lassos();
    Tests().a_provider_owns_the_users_automaton();
    Tests().pruning();
    Tests().reducing();
    Tests().incremental_inclusion();
    Tests().formats();
    Tests().scripts();
}
