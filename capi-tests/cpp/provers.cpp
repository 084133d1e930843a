// Normal use of the provers.
#include "check.hpp"

using namespace nestrel;

namespace {

void building_and_proving(const Context& context) {
    Rewriting system;
    const Term m = system.variable("x"), n = system.variable("y");
    const auto add = [&](Term first, Term second) { return system.apply("add", {first, second}); };
    const Rule first = system.add_rule(add(system.apply("zero"), n), n);
    system.add_rule(add(system.apply("next", {m}), n), system.apply("next", {add(m, n)}));
    const Problem problem = system.build();
    CHECK(problem.is_same(Problem::load(SAMPLE_PROBLEM, context)));
    CHECK(problem.is_same(Problem::parse(problem.text(Format::Xtc, context), "p", Format::Xtc, context)));
    const Problem outermost = problem.with_strategy(Redexes::Outermost);
    CHECK(!problem.is_same(outermost) && problem.difference(outermost) == "the strategy");
    CHECK(outermost.family() == Family::Rewriting && outermost.strategy() == Redexes::Outermost);
    THROWS(InputLimit, "", Rewriting().symbol("wide", 1000000));

    const Outcome outcome = problem.prove(context);
    CHECK(outcome.verdict() == Verdict::Yes && outcome.proof(ProofFormat::Plain, context).find("YES\n") == 0);
    std::string certificate = outcome.certificate();
    CHECK(check_certificate(certificate, "c", context).problem.is_same(problem));
    THROWS(InvalidWitness, "", check_certificate(certificate.replace(certificate.find("YES"), 3, "NO"), "c", context));
    CHECK(problem.warnings().empty());
    CHECK(Problem::parse("(RULES f(x) -> x)", "p", Format::Trs, context).warnings().find("p:1:10: ") == 0);
    THROWS(ParseError, "p:1:", Problem::parse("(RULES f( -> a)", "p", Format::Trs, context));

    system.add_weak_rule(n, add(system.apply("zero"), n));
    system.add_oriented_condition(first, n, n);
    system.add_join_condition(first, n, n);
    system.add_equation(add(m, n), add(n, m));
    system.add_theory(system.symbol("add", 2), Theory::A);
    system.set_replacement_map(system.symbol("add", 2), {1});
    system.set_constructor_based(true);
    CHECK(system.build(Redexes::Innermost).prove(context).stop_reason() == StopReason::Exhausted);
}

void options_restrict_the_search(const Context& context) {
    const Problem problem = Problem::parse("(RULES a -> f(a))", "p", Format::Trs, context);
    Options options;
    options.set_jobs(2);
    options.set_work_limit(1000000);
    options.add_only("pairs");
    options.add_only("loops");
    CHECK(problem.prove(context, options).verdict() == Verdict::No);
    options.set_certifiable(true);
    const Outcome looping = problem.prove(context, options);
    CHECK(looping.proof(ProofFormat::Cpf, context).find("<answer><no/></answer>") != std::string::npos);
    CHECK(looping.proof(ProofFormat::Cpf2, context).find("<cpfVersion>2.") != std::string::npos);
    options.add_without("loops");
    const Outcome open = problem.prove(context, options);
    CHECK(open.verdict() == Verdict::Maybe);
    const auto tried = open.statistics();
    const auto subterm =
        std::find_if(tried.begin(), tried.end(), [](const auto& entry) { return entry.name == "pairs-subterm"; });
    CHECK(subterm != tried.end() && subterm->attempts > 0 && subterm->successes == 0 && subterm->fault.empty());
    CHECK(subterm->work > 0 && subterm->time.count() > 0);
}

void probabilities(const Context& context) {
    Rewriting system;
    const Term cell = system.apply("cell");
    system.add_probabilistic_rule(cell, {{1, system.apply("pair", {cell, cell})}, {2, system.apply("dead")}});
    const Problem problem = system.build().with_goal(Goal::Sast);
    CHECK(problem.goal() == Goal::Sast);
    CHECK(problem.is_same(Problem::parse(problem.text(Format::Ptrs, context), "p", Format::Ptrs, context)));
    CHECK(check_certificate(problem.prove(context).certificate(), "c", context).outcome.verdict() == Verdict::Yes);
    CHECK(problem.with_goal(Goal::Termination).prove(context).verdict() == Verdict::No);
}

void logic_programs(const Context& context) {
    const std::string_view source = "%query: nat(i).\nnat(0).\nnat(s(X)) :- nat(X).\n";
    const Problem stated = Problem::parse_prolog(source, "nat.pl", {}, context);
    CHECK(stated.family() == Family::Logic && stated.query() == "nat(i)");
    CHECK(stated.is_same(Problem::parse_prolog(source, "nat.pl", "nat(i)", context).with_goal(Goal::Termination)));
    CHECK(check_certificate(stated.prove(context).certificate(), "c", context).outcome.verdict() == Verdict::Yes);
    const auto parts = Problem::parse_prolog(source, "nat.pl", "nat(o)", context).prove(context).counterexample();
    CHECK(parts.size() == 1 && parts[0].name == "query" && parts[0].value == "nat(A)");
    THROWS(ParseError, "nat.pl:1:", Problem::parse_prolog("nat(0", "nat.pl", "nat(i)", context));
}

}  // namespace

void test_provers() {
    building_and_proving(Context());
    options_restrict_the_search(Context());
    probabilities(Context());
    logic_programs(Context());
}
