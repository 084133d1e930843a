//! What files mean.

use nestrel::Context;
use nestrel::format::rewriting::Format::{Ari, Trs, Xtc};
use nestrel::format::rewriting::read_problem;
use nestrel::proof::Verdict;
use nestrel::trs::{Builder, Problem, Property, Strategy, Theory};

use super::{SIDES, assert_same, written, xtc};
use crate::termination::support::{assert_verdict, read, srs, trs};

#[test]
fn terms_are_read_as_the_builder_makes_them() -> nestrel::Result<()> {
    let mut builder = Builder::new();
    let (less, zero) = (builder.symbol("<", 2)?, builder.symbol("0", 0)?);
    let (x, zero) = (builder.variable("x")?, builder.apply(zero, &[])?);
    let term = builder.apply(less, &[x, zero])?;
    let rule = builder.add_rule(term, x)?;
    builder.add_oriented_condition(rule, x, zero)?;
    builder.add_weak_rule(zero, term)?;
    builder.set_replacement_map(less, &[2])?;
    let (x, zero) = ("<var>x'</var>", "<funapp><name><![CDATA[0]]></name></funapp>");
    let term = format!("<funapp><name> &lt; </name><arg>{x}</arg><!-- 2nd --><arg>{zero}</arg></funapp>");
    let xml = format!(
        "<?xml version='1.0'?><?xml-stylesheet href='a.xsl'?>\n<problem type='termination'><trs><rules>\n\
         <rule><lhs>{term}</lhs><rhs>{x}</rhs>\n\
         <conditions><condition><lhs>{x}</lhs><rhs>{zero}</rhs></condition></conditions></rule>\n\
         <relrules><rule><lhs>{zero}</lhs><rhs>{term}</rhs></rule></relrules></rules>\n\
         <signature><funcsym><name>&#60;</name><arity>2</arity>\n\
         <replacementmap><entry>2</entry></replacementmap></funcsym></signature>\n\
         <comment author='me'>rules</comment><conditiontype>ORIENTED</conditiontype></trs>\n\
         <strategy>FULL</strategy><startterm><full/></startterm><status><no/></status>\n\
         <metainformation><author>me</author></metainformation></problem>\n"
    );
    let wst = "(from a \"book :)\" (1999))\n(VAR X)\n(RULES\n< (X, 0) -> X | X -> 0()\n0 ->= <(X,0))\n\
               (STRATEGY CONTEXTSENSITIVE (< 2))\n";
    let ari = "; (rule\n(meta-info (origin \"a)\"))\n(format CSCTRS oriented)\n(fun |0| 0)\n\
               (fun < 2 :replacement-map (2))\n(rule (< |x'| |0|) |x'| (= |x'| |0|))\n(rule 0 (< y 0) :cost 0)\n";
    for (text, format) in [(&*xml, Xtc), (wst, Trs), (ari, Ari)] {
        let saved = [
            text.to_owned(),
            format!("\u{feff}{text}"),
            text.replace('\n', "\r\n"),
            text.replace('\n', "\r"),
            text.replace('\n', " \t\n\n"),
            text.trim_end().into(),
        ];
        saved.iter().for_each(|text| assert_same(&read(text, format), &builder.build()));
    }
    Ok(())
}

#[test]
fn theories_are_read() -> nestrel::Result<()> {
    let mut builder = Builder::new();
    let (f, plus, x) = (builder.symbol("f", 1)?, builder.symbol("+", 2)?, builder.variable("x")?);
    let term = builder.apply(f, &[x])?;
    builder.add_rule(term, x)?;
    builder.add_theory(plus, Theory::Ac)?;
    let signature =
        "<signature><funcsym><name>+</name><arity>2</arity><theory>AC</theory></funcsym></signature>";
    for problem in [
        trs("(VAR x) (THEORY (A +)) (RULES f(x) -> x) (THEORY (C +))"),
        read("(format ETRS) (fun + 2 :theory AC) (fun f 1) (rule (f x) x)", Ari),
        read(&xtc(["", signature, ""]), Xtc),
    ] {
        assert_same(&problem, &builder.build());
    }
    Ok(())
}

#[test]
fn words_are_unary_terms() {
    assert_same(
        &srs("a b -> b a, ab -> , ->= 1 x ,"),
        &trs("(VAR y) (RULES a(b(y)) -> b(a(y)) ab(y) -> y y ->= 1(x(y)))"),
    );
    assert_eq!(srs("(RULES a -> b) (STRATEGY RIGHTMOST)").strategy(), Strategy::Innermost);
    assert_eq!(srs("(STRATEGY LEFTMOST) (RULES a -> b)").strategy(), Strategy::Outermost);
}

#[test]
fn only_a_declaration_makes_a_variable() {
    assert_same(&trs("(RULES f(X) -> X)"), &read("(format TRS) (fun f 1) (fun X 0) (rule (f X) X)", Ari));
}

#[test]
fn an_arrow_splits_a_name_only_if_the_grammar_fails() {
    assert_same(&trs("f(x)->x a->=b"), &trs("f(x) -> x  a ->= b"));
    assert_same(&trs("a->b -> c"), &read("(format TRS) (fun a->b 0) (fun c 0) (rule a->b c)", Ari));
}

#[test]
fn comments_hold_any_bytes_and_hide_no_section() {
    let text = b"(COMMENT G\\\"odel \xe9) (STRATEGY INNERMOST) (COMMENT B\\\"ohm) (RULES a -> b)";
    let problem = read_problem(text, "test", Trs, &Context::new()).unwrap();
    assert_same(&problem, &trs("(RULES a -> b) (STRATEGY INNERMOST)"));
}

#[test]
fn a_string_in_a_comment_hides_parentheses() {
    for comment in ["\"one :)\ntwo\"", "sign=\"(\"", "\"(VAR a) (RULES a -> a)\"", "a 3\" disk"] {
        assert_same(&trs(&format!("(COMMENT {comment}) (RULES a -> b)")), &trs("a -> b"));
    }
    let ari = "(meta-info (origin \"(fun c 0) (rule c c)\")) (format TRS) (fun a 0) (fun b 0) (rule a b)";
    assert_same(&read(ari, Ari), &trs("a -> b"));
}

#[test]
fn names_that_only_resemble_marks_are_names() {
    let problem = trs("|-(x) -> <|(x)  |0| -> ||  1:a -> ::");
    assert_same(&problem, &trs("|-(x) -> <|(x)  |0|() -> ||()  1:a() -> ::()"));
    assert_same(&srs("- -> >, a->b"), &trs("-(x) -> >(x)  a(x) -> b(x)"));
    assert_same(&read("(format TRS) (fun f 1) (rule (f |0|) |a,b|)", Ari), &trs("f(x) -> y"));
}

#[test]
fn ari_may_state_a_strategy_and_start_terms() {
    let problem = read("(STRATEGY INNERMOST) (format TRS) (fun a 0) (rule a a) (STARTTERM BASIC)", Ari);
    assert_same(&problem, &trs("(RULES a -> a) (STRATEGY INNERMOST) (STARTTERM CONSTRUCTORBASED)"));
}

#[test]
fn weak_rules_alone_terminate() {
    assert_verdict(&trs("f(x) ->= f(f(x))"), &["entry"], Verdict::Yes);
    assert_verdict(&srs("a ->= a a, b ->"), &["entry"], Verdict::Maybe);
}

fn with_section(section: &str) -> Problem {
    trs(&format!("(VAR x) (RULES f(x) -> x) {section}"))
}

#[test]
fn a_part_that_changes_the_question_is_never_skipped() {
    assert_verdict(&with_section("(COMMENT PAIRS)"), &[], Verdict::Yes);
    let sections = [
        "(PAIRS g(x) -> g(x))",
        "(STRATEGY NARROWING)",
        "(STRATEGY INNERMOST NARROWING)",
        "(STRATEGY RIGHTMOST)",
        "(GOAL COMPLEXITY)",
        "(PROBLEM INFEASIBILITY)",
        "(REPLACEMENT-MAP (f))",
        "(THEORY (U f))",
        "(STARTTERM (AUTOMATON a))",
        "(SIG (f Nat))",
        "(C f)",
        "(Theories (C f))",
        "(Variables y)",
        "(replacement_map (f))",
        "(context-sensitive (f))",
    ];
    let commands = ["(sort Nat)", "(fun g 2 :theory U)", "(rule (f x) x :guard x)", "(infeasible? (= x x))"];
    let ari = |command| read(&format!("(format TRS) (fun f 1) (rule (f x) x) {command}"), Ari);
    let elements = [
        ["<prule/>", "", ""],
        ["<status><rule/></status>", "", ""],
        ["", "<equations>e</equations>", ""],
        ["", "", "<strategy>LAZY</strategy>"],
        ["", "", "<goal/>"],
    ];
    let problems = (sections.map(|section| (with_section(section), section.to_owned())).into_iter())
        .chain(commands.map(|command| (ari(command), command.to_owned())))
        .chain(elements.map(|parts| (read(&xtc(parts), Xtc), parts.concat())));
    for (problem, part) in problems {
        assert!(assert_verdict(&problem, &[], Verdict::Maybe).contains(&part), "{part}");
        assert!(written(&problem, Trs).unwrap_err().message().contains(&part));
    }
}

#[test]
fn conditions_of_no_stated_sense_are_not_guessed() {
    let rule = format!("<rule>{SIDES}<conditions><condition>{SIDES}</condition></conditions></rule>");
    for problem in [
        trs("f(x) -> x | x == a"),
        trs("(CONDITIONTYPE SEMI-EQUATIONAL) (RULES a -> b | a == b)"),
        read("(format CTRS semi-equational) (fun a 0) (rule a a (= a a))", Ari),
        read(&xtc([&rule, "", ""]), Xtc),
        read(&xtc([&rule, "<conditiontype>OTHER</conditiontype>", ""]), Xtc),
    ] {
        assert!(written(&problem, Trs).unwrap_err().message().contains("not understood"));
    }
    assert_same(&trs("(CONDITIONTYPE JOIN) (RULES a -> b | a == b)"), &trs("a -> b | a -><- b"));
    assert_same(&trs("(RULES a -> b | a == b) (CONDITIONTYPE ORIENTED)"), &trs("a -> b | a -> b"));
}

#[test]
fn a_goal_or_strategy_of_the_caller_replaces_only_that() {
    let complexity =
        xtc(["", "", "<strategy>LAZY</strategy>"]).replace("<problem>", "<problem type='complexity'>");
    for mut problem in [with_section("(GOAL COMPLEXITY) (STRATEGY NARROWING)"), read(&complexity, Xtc)] {
        let mut other = problem.clone();
        other.set_strategy(Strategy::Full);
        assert_verdict(&other, &[], Verdict::Maybe);
        problem.set_property(Property::Termination);
        assert_verdict(&problem, &[], Verdict::Maybe);
        problem.set_strategy(Strategy::Full);
        assert_same(&problem, &with_section(""));
    }
    let goals: String = (0..100).map(|number| format!("(GOAL {number})")).collect();
    let mut problem = with_section(&format!("{goals} (PAIRS g(x) -> g(x))"));
    problem.set_property(Property::Termination);
    assert_verdict(&problem, &[], Verdict::Maybe);
}

#[test]
fn a_goal_or_strategy_of_the_caller_drops_no_rule_and_no_replacement_map() {
    for text in [
        "(GOAL COMPLEXITY)",
        "(RULES) (GOAL COMPLEXITY (RULES a -> a))",
        "(RULES a -> c(a)) (STRATEGY INNERMOST CONTEXTSENSITIVE (c))",
    ] {
        let mut problem = trs(text);
        problem.set_property(Property::Termination);
        problem.set_strategy(Strategy::Innermost);
        assert_verdict(&problem, &[], Verdict::Maybe);
    }
}

#[test]
fn sorts_are_not_dropped_under_the_outermost_strategy() {
    let text = "(SIG (d S -> T) (k T -> T) (p S S U -> T) (a -> U) (b -> U) (stop -> T)) (VAR x y)
        (RULES d(x) -> k(p(x,x,a)) a -> b k(p(x,x,b)) -> stop p(x,y,b) -> d(x))";
    let mut later = trs(text);
    later.set_strategy(Strategy::Outermost);
    for problem in [later, trs(&format!("(STRATEGY OUTERMOST) {text}"))] {
        assert!(assert_verdict(&problem, &[], Verdict::Maybe).contains("the sorts of SIG"));
    }
}

#[test]
fn sorts_are_dropped_only_where_they_cannot_change_the_answer() {
    let sorted = |signature: &str, rules: &str| trs(&format!("(SIG {signature}) (RULES {rules})"));
    let numbers = "(z -> N) (s N -> N) (d N -> N)";
    assert_verdict(&sorted(numbers, "d(z) -> z d(s(n)) -> s(s(d(n)))"), &[], Verdict::Yes);
    assert_verdict(&sorted(numbers, "d(n) -> d(s(n))"), &[], Verdict::No);
    // Toyama's system loops from an ill-sorted term, and with these sorts from no other.
    let toyama = "f(a, b, x) -> f(x, x, x) g(y, u) -> y g(y, u) -> u";
    let account =
        assert_verdict(&sorted("(a -> A) (b -> A) (f A A A -> B) (g C C -> C)", toyama), &[], Verdict::Maybe);
    assert!(account.contains("the sorts of SIG"), "{account}");
}
