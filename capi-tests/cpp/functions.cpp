// Normal use of the prover for C functions.
#include "check.hpp"

using namespace nestrel;

namespace {

bool has(const std::string& text, std::string_view words) { return text.find(words) != std::string::npos; }

void one_pair(const Context& context) {
    const Source reference = Source::load(SAMPLE_FUNCTION);
    Source shifts("#include \"one.h\"\nint halve(int x) { return x >> ONE; }", "shifts.c");
    shifts.include("enum { ONE = 1 };", "one.h");
    Question question("halve");
    const Witness witness = question.compare(reference, shifts, context).prove(context).witness();
    CHECK(has(witness.call, "halve(-1)") && has(witness.expected, "0") && has(witness.actual, "-1"));
    CHECK(!witness.failing_line);

    question.set_assumption("x >= 0");
    question.set_integer_model(IntegerModel::Checked);
    const Outcome outcome = question.compare(reference, shifts, context).prove(context);
    CHECK(outcome.verdict() == Verdict::Yes && outcome.remarks().empty());
    THROWS(Error, "only a NO", outcome.witness());
    const Problem certified = check_certificate(outcome.certificate(), "c", context).problem;
    const Question asked = certified.question();
    CHECK(asked.function() == "halve" && asked.assumption() == "x >= 0");
    CHECK(asked.integer_model() == IntegerModel::Checked);
    CHECK(asked.compare(certified.sources().reference, shifts, context).is_same(certified));
    CHECK(asked.compare(reference, certified.sources().other, context).is_same(certified));
    CHECK(has(question.translate(shifts, context).text(Format::Ari, context), "halve"));
}

void a_class(const Context& context) {
    Grading grading(Question("halve"), Source::load(SAMPLE_FUNCTION), context);
    grading.set_time_limit(std::chrono::hours::max());
    grading.add_file(SAMPLE_FUNCTION);
    grading.add(Source("int halve(int x) {\n  return 2 / x;\n}", "upside-down.c"));
    grading.add(Source("int halve(int x) { return ); }", "broken.c"));
    grading.add_unreadable("late.zip", "the archive is damaged");
    CHECK(grading.size() == 4 && grading.finished() == 1 && grading.name(3) == "late.zip");
    const auto refuse = [](std::size_t, std::size_t) { throw std::range_error("enough"); };
    THROWS(std::range_error, "enough", grading.run(context, Options(), refuse));
    CHECK(!grading.outcome(1) && !grading.is_complete());

    Options options;
    options.set_jobs(2);
    std::size_t left = 3;
    grading.run(context, options, [&](std::size_t finished, std::size_t total) { left = total - finished; });
    CHECK(left == 0 && grading.outcome(0)->verdict() == Verdict::Yes && grading.warnings().empty());
    CHECK(grading.outcome(1)->witness().failing_line == 2u);
    THROWS(ParseError, "submission.c:1:", grading.outcome(2));
    THROWS(Error, "damaged", grading.outcome(3));
    CHECK(grading.is_complete());
    CHECK(has(grading.report(GradesFormat::Html), "upside-down.c"));
}

}  // namespace

void test_functions() {
    one_pair(Context());
    a_class(Context());
}
