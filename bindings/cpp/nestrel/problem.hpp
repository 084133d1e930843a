// Problems for the provers, their outcomes and certificates. None of this is in Nestrel::automata.
#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <vector>

#include "context.hpp"
#include "evidence.hpp"

NESTREL_DETAIL_BEGIN

class Question;
struct Sources;

enum class Family : std::uint32_t {
    Rewriting = NESTREL_FAMILY_REWRITING,
    Constrained = NESTREL_FAMILY_CONSTRAINED,
    Logic = NESTREL_FAMILY_LOGIC,
    Functions = NESTREL_FAMILY_FUNCTIONS,
};

enum class Format : std::uint32_t {
    Trs = NESTREL_FORMAT_TRS,
    Srs = NESTREL_FORMAT_SRS,
    Ari = NESTREL_FORMAT_ARI,
    Xtc = NESTREL_FORMAT_XTC,
    Ptrs = NESTREL_FORMAT_PTRS,
    Ctrs = NESTREL_FORMAT_CTRS,
    Itrs = NESTREL_FORMAT_ITRS,
    Koat = NESTREL_FORMAT_KOAT,
    Smt2 = NESTREL_FORMAT_SMT2,
    Lctrs = NESTREL_FORMAT_LCTRS,
};

enum class Goal : std::uint32_t {
    Termination = NESTREL_GOAL_TERMINATION,
    Ast = NESTREL_GOAL_AST,
    Sast = NESTREL_GOAL_SAST,
    Past = NESTREL_GOAL_PAST,
    Equivalence = NESTREL_GOAL_EQUIVALENCE,
    Confluence = NESTREL_GOAL_CONFLUENCE,
    Completeness = NESTREL_GOAL_COMPLETENESS,
};

enum class Redexes : std::uint32_t {
    All = NESTREL_REDEXES_ALL,
    Innermost = NESTREL_REDEXES_INNERMOST,
    Outermost = NESTREL_REDEXES_OUTERMOST,
};

enum class Verdict : std::uint32_t {
    Maybe = NESTREL_VERDICT_MAYBE,
    Yes = NESTREL_VERDICT_YES,
    No = NESTREL_VERDICT_NO,
};

enum class StopReason : std::uint32_t {
    Decided = NESTREL_STOP_REASON_DECIDED,
    Deadline = NESTREL_STOP_REASON_DEADLINE,
    WorkLimit = NESTREL_STOP_REASON_WORK_LIMIT,
    Exhausted = NESTREL_STOP_REASON_EXHAUSTED,
    MemoryLimit = NESTREL_STOP_REASON_MEMORY_LIMIT,
};

enum class ProofFormat : std::uint32_t {
    Plain = NESTREL_PROOF_FORMAT_PLAIN,
    Html = NESTREL_PROOF_FORMAT_HTML,
    Json = NESTREL_PROOF_FORMAT_JSON,
    Cpf = NESTREL_PROOF_FORMAT_CPF,
    Cpf2 = NESTREL_PROOF_FORMAT_CPF2,
};

/// How a prover searches.
class Options : public detail::Unique<nestrel_options> {
public:
    using Unique::Unique;
    Options() : Unique(detail::construct<Handle>(nestrel_options_new)) {}

    Result<void> set_jobs(std::size_t jobs) { return detail::call(nestrel_options_set_jobs, *this, jobs); }
    Result<void> set_work_limit(std::uint64_t units) {
        return detail::call(nestrel_options_set_work_limit, *this, units);
    }
    Result<void> set_certifiable(bool certifiable) {
        return detail::call(nestrel_options_set_certifiable, *this, certifiable);
    }
    Result<void> add_only(std::string_view prefix) {
        return detail::call(nestrel_options_add_only, *this, prefix.data(), prefix.size());
    }
    Result<void> add_without(std::string_view prefix) {
        return detail::call(nestrel_options_add_without, *this, prefix.data(), prefix.size());
    }
};

/// A part of an input, with its value as the problem's own language writes it.
struct Assignment {
    std::string name;   ///< The variable or parameter.
    std::string value;  ///< What it is set to.
};

/// An input on which two C functions differ, and what each does on it.
struct Witness {
    std::string call;                           ///< The input, as a call in C.
    std::string expected;                       ///< What the reference does.
    std::string actual;                         ///< What the other function does.
    std::optional<std::uint32_t> failing_line;  ///< Where the other function fails or loops, if it does.
};

/// The bytes that two C functions read and print on the input of a `Witness`.
struct Streams {
    std::string input;     ///< Standard input.
    std::string expected;  ///< What the reference prints to stdout, as far as it was run.
    std::string actual;    ///< What the other function prints there.
};

/// What one technique did during a search. `fault` is empty unless the kernel refused one of its proposals.
struct TechniqueStatistics {
    std::string name;               ///< As `Options::add_only` takes it.
    std::uint64_t attempts;         ///< How often it ran.
    std::uint64_t successes;        ///< How many of its steps the kernel accepted.
    std::uint64_t work;             ///< In the units of `Options::set_work_limit`.
    std::chrono::nanoseconds time;  ///< Of all its attempts.
    std::string fault;              ///< Why a proposal was refused.
};

/// A verdict with its proof, or with what remains unproved. Copies share it, and so may threads.
class Outcome : public detail::Shared<nestrel_outcome> {
public:
    using Shared::Shared;

    [[nodiscard]] Result<Verdict> verdict() const {
        return detail::get<Verdict, nestrel_verdict>(nestrel_outcome_verdict, *this);
    }
    [[nodiscard]] Result<StopReason> stop_reason() const {
        return detail::get<StopReason, nestrel_stop_reason>(nestrel_outcome_stop_reason, *this);
    }
    /// It needs a context whose deadline has not passed.
    [[nodiscard]] Result<std::string> proof(ProofFormat format, const Context& context) const {
        return detail::text(nestrel_outcome_write_proof, *this, nestrel_proof_format(format), context);
    }
    /// It fails for MAYBE.
    [[nodiscard]] Result<std::string> certificate() const {
        return detail::text(nestrel_outcome_write_certificate, *this);
    }
    /// What the proof has found, such as ranking functions. It needs a context whose deadline has not passed.
    [[nodiscard]] Result<std::vector<nestrel::evidence::Item>> evidence(const Context& context) const {
        detail::Calls calls;
        const auto owner = calls.make<detail::Shared<nestrel_evidence>>(nestrel_outcome_evidence, *this, context);
        const auto count = calls.get<std::size_t>(nestrel_evidence_item_count, owner);
        std::vector<nestrel::evidence::Item> items;
        for (std::size_t item = 0; item < count; ++item) items.push_back(detail::evidence_item(calls, owner, item));
        return calls.result(std::move(items));
    }
    /// The same as JSON, with each term in SMT-LIB.
    [[nodiscard]] Result<std::string> evidence_json(const Context& context) const {
        return detail::text(nestrel_outcome_write_evidence, *this, context);
    }
    /// The input because of which the verdict is NO. It is empty if there is no such input.
    [[nodiscard]] Result<std::vector<Assignment>> counterexample() const {
        detail::Calls calls;
        std::vector<Assignment> parts(calls.get<std::size_t>(nestrel_outcome_counterexample_size, *this));
        for (std::size_t index = 0; index < parts.size(); ++index) {
            parts[index] = {calls.text(nestrel_outcome_write_counterexample_name, *this, index),
                            calls.text(nestrel_outcome_write_counterexample_value, *this, index)};
        }
        return calls.result(std::move(parts));
    }
    /// It fails unless this is a NO about C functions.
    [[nodiscard]] Result<Witness> witness() const {
        detail::Calls calls;
        const auto part = [&](nestrel_witness_part which) {
            return calls.text(nestrel_outcome_write_witness, *this, which);
        };
        const auto line = calls.get<std::uint32_t>(nestrel_outcome_failing_line, *this);
        return calls.result(Witness{part(NESTREL_WITNESS_PART_CALL), part(NESTREL_WITNESS_PART_EXPECTED),
                                    part(NESTREL_WITNESS_PART_ACTUAL), line ? std::optional(line) : std::nullopt});
    }
    /// It fails unless this is a NO about C functions.
    [[nodiscard]] Result<Streams> streams() const {
        detail::Calls calls;
        const auto part = [&](nestrel_witness_part which) {
            return calls.text(nestrel_outcome_write_witness, *this, which);
        };
        return calls.result(Streams{part(NESTREL_WITNESS_PART_STDIN), part(NESTREL_WITNESS_PART_EXPECTED_STDOUT),
                                    part(NESTREL_WITNESS_PART_ACTUAL_STDOUT)});
    }
    /// For C functions, one clause that says how near to right the other is. It is empty for any other outcome.
    [[nodiscard]] Result<std::string> finding() const { return detail::text(nestrel_outcome_write_finding, *this); }
    /// A line for each remark on the verdict, such as how far testing got.
    [[nodiscard]] Result<std::string> remarks() const { return detail::text(nestrel_outcome_write_remarks, *this); }
    /// What each technique that was tried did.
    [[nodiscard]] Result<std::vector<TechniqueStatistics>> statistics() const {
        detail::Calls calls;
        std::vector<TechniqueStatistics> all(calls.get<std::size_t>(nestrel_outcome_technique_count, *this));
        for (std::size_t index = 0; index < all.size(); ++index) {
            const auto figure = [&](nestrel_technique_figure which) {
                return calls.get<std::uint64_t>(nestrel_outcome_technique_figure, *this, index, which);
            };
            all[index] = {calls.text(nestrel_outcome_write_technique_name, *this, index),
                          figure(NESTREL_TECHNIQUE_FIGURE_ATTEMPTS),
                          figure(NESTREL_TECHNIQUE_FIGURE_SUCCESSES),
                          figure(NESTREL_TECHNIQUE_FIGURE_WORK),
                          std::chrono::nanoseconds(figure(NESTREL_TECHNIQUE_FIGURE_NANOSECONDS)),
                          calls.text(nestrel_outcome_write_technique_fault, *this, index)};
        }
        return calls.result(std::move(all));
    }
};

/// A question for a prover. Copies share it, and so may threads.
class Problem : public detail::Shared<nestrel_problem> {
public:
    using Shared::Shared;

    /// `file` only appears in errors.
    [[nodiscard]] static Result<Problem> parse(std::string_view source, std::string_view file, Format format,
                                               const Context& context) {
        return detail::make<Problem>(nestrel_problem_parse, source.data(), source.size(), file.data(), file.size(),
                                     nestrel_format(format), context);
    }
    /// `query` is a moding such as `append(i,i,o)`. If it is empty, the `%query:` line of `source` counts.
    [[nodiscard]] static Result<Problem> parse_prolog(std::string_view source, std::string_view file,
                                                      std::string_view query, const Context& context) {
        return detail::make<Problem>(nestrel_problem_parse_prolog, source.data(), source.size(), file.data(),
                                     file.size(), query.data(), query.size(), context);
    }
    [[nodiscard]] static Result<Problem> load(std::string_view file, const Context& context) {
        return detail::make<Problem>(nestrel_problem_load, file.data(), file.size(), context);
    }

    [[nodiscard]] Result<Family> family() const {
        return detail::get<Family, nestrel_family>(nestrel_problem_family, *this);
    }
    [[nodiscard]] Result<Goal> goal() const { return detail::get<Goal, nestrel_goal>(nestrel_problem_goal, *this); }
    /// It fails for a logic program or C functions.
    [[nodiscard]] Result<Redexes> strategy() const {
        return detail::get<Redexes, nestrel_redexes>(nestrel_problem_strategy, *this);
    }
    /// A line for each part of its text that is valid but may not be meant.
    [[nodiscard]] Result<std::string> warnings() const { return detail::text(nestrel_problem_write_warnings, *this); }
    /// It fails unless this is a logic program.
    [[nodiscard]] Result<std::string> query() const { return detail::text(nestrel_problem_write_query, *this); }
    /// This and the next fail unless the problem compares C functions.
    [[nodiscard]] inline Result<Question> question() const;
    [[nodiscard]] inline Result<Sources> sources() const;

    [[nodiscard]] Result<Problem> with_strategy(Redexes redexes) const {
        return detail::make<Problem>(nestrel_problem_with_strategy, *this, nestrel_redexes(redexes));
    }
    [[nodiscard]] Result<Problem> with_goal(Goal goal) const {
        return detail::make<Problem>(nestrel_problem_with_goal, *this, nestrel_goal(goal));
    }
    [[nodiscard]] Result<bool> is_same(const Problem& other) const {
        return detail::get<bool>(nestrel_problem_is_same, *this, other);
    }
    /// A part in which the two differ, such as "the rules". It is empty if they ask the same.
    [[nodiscard]] Result<std::string> difference(const Problem& other) const {
        return detail::text(nestrel_problem_write_difference, *this, other);
    }
    [[nodiscard]] Result<std::string> text(Format format, const Context& context) const {
        return detail::text(nestrel_problem_write, *this, nestrel_format(format), context);
    }

    /// When the deadline passes the verdict is MAYBE. Cancellation is a failure.
    [[nodiscard]] Result<Outcome> prove(const Context& context, const Options& options = Options()) const {
        return detail::make<Outcome>(nestrel_problem_prove, *this, options, context);
    }
};

/// What a certificate that checks is about, and what it proves.
struct Confirmation {
    Problem problem;  ///< The problem that the certificate holds.
    Outcome outcome;  ///< Its verdict, with the proof.
};

/// Replays a certificate. It fails as `InvalidWitness` if that is rejected, and `Inconclusive` if the check cannot
/// tell. `file` only appears in errors.
[[nodiscard]] inline Result<Confirmation> check_certificate(std::string_view source, std::string_view file,
                                                            const Context& context) {
    detail::Calls calls;
    detail::Slot<nestrel_problem> problem;
    const auto outcome = calls.make<Outcome>(nestrel_certificate_check, source.data(), source.size(), file.data(),
                                             file.size(), context, &problem.raw);
    return calls.result(Confirmation{Problem(problem.take()), outcome});
}

/// Replays a certificate, and gives the queries that it rests on as one SMT-LIB script, for another solver to confirm.
[[nodiscard]] inline Result<std::string> certificate_queries(std::string_view source, std::string_view file,
                                                             const Context& context) {
    return detail::text(nestrel_certificate_write_queries, source.data(), source.size(), file.data(), file.size(),
                        context);
}

NESTREL_DETAIL_END
