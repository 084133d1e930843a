//! Accepted transformations beside near misses, and their rules against rewriting random terms.

use fastrand::Rng;
use nestrel_proof::term::{Rule, Signature, Substitution, Symbol, Term, Variable};
use nestrel_proof::{Effort, Halt};

use super::decoding::{Roles, decode};

use super::uncurrying::uncurry;
use crate::trs::kernel::System;
use crate::trs::testing::{effort, is_refusal_for, symbol, system};

fn show(system: &System) -> Vec<String> {
    system.rules.iter().map(|rule| system.signature.show_rule(rule).replace(", ", ",")).collect()
}

#[track_caller]
fn refused(result: Result<System, Halt>, reason: &str) {
    let result = result.map(|system| system.rules.len());
    assert!(
        matches!(&result, Err(Halt::Refused(given)) if is_refusal_for(given, reason)),
        "{result:?}: {reason}"
    );
}

fn label(system: &System, effort: &Effort) -> Result<System, Halt> {
    Ok(super::labelling::label(system, effort)?.0)
}

fn uncurried(text: &str) -> Result<System, Halt> {
    let system = system(text);
    uncurry(&system, symbol(&system.signature, "ap"), &effort())
}

#[test]
fn uncurrying_extends_rules_and_keeps_its_own() {
    assert_eq!(
        show(&uncurried("ap(f,a) -> ap(g,a)  g -> f").unwrap()),
        ["f_1(a) -> g_1(a)", "g -> f", "g_1(x) -> f_1(x)", "ap(f,x) -> f_1(x)", "ap(g,x) -> g_1(x)"]
    );
    assert_eq!(
        show(&uncurried("ap(f,x) -> ap(x,x)  f ->= a").unwrap()),
        ["f_1(x) -> ap(x,x)", "f ->= a", "f_1(x) ->= ap(a,x)", "ap(f,x) ->= f_1(x)"]
    );
}

#[test]
fn uncurrying_refuses_what_it_cannot_mimic() {
    refused(uncurried("ap(x,a) -> ap(f,a)"), "applies a variable");
    refused(uncurried("g(ap(ap(x,a),a)) ->= a  ap(f,a) -> a"), "applies a variable");
    refused(uncurried("ap(f,a) -> x"), "a new one on the right");
    refused(uncurried("ap(f,a) -> a  x ->= a"), "a variable on the left");
    refused(uncurried("ap(f,a,a) -> a"), "not binary");
    refused(uncurry(&system("ap(f,a) -> a"), Symbol(9), &effort()), "not binary");
}

#[test]
fn uncurrying_keeps_only_an_innermost_strategy() {
    for (rules, is_kept) in
        [("ap(f,a) -> a", true), ("ap(f,a) -> a  a ->= b", false), ("ap(f(x),a) -> a", false)]
    {
        let result = uncurried(&format!("(VAR x)(RULES {rules})(STRATEGY INNERMOST)")).unwrap();
        assert_eq!(result.normal_forms.len(), if is_kept { result.rules.len() } else { 0 }, "{rules}");
    }
    // It loops unless `a` must be rewritten first.
    let mut partial = system("(RULES ap(f,a) -> ap(f,a)  a -> b)(STRATEGY INNERMOST)");
    partial.normal_forms = partial.normal_forms[..1].into();
    assert!(uncurry(&partial, symbol(&partial.signature, "ap"), &effort()).unwrap().normal_forms.is_empty());
    let frozen = uncurried("(RULES ap(f,a) -> a)(STRATEGY CONTEXTSENSITIVE (ap 1))").unwrap();
    assert!(frozen.frozen.is_empty() && frozen.normal_forms.is_empty());
}

#[test]
fn uncurrying_bounds_its_result() {
    let mut large = system(&format!("{}f{} -> a  f -> g(a,a)", "ap(".repeat(64), ",a)".repeat(64)));
    let g = symbol(&large.signature, "g");
    large.rules[1].rhs = (0..15).fold(large.rules[1].rhs.clone(), |t, _| Term::apply(g, [t.clone(), t]));
    refused(uncurry(&large, symbol(&large.signature, "ap"), &effort()), "too large");
}

#[test]
fn labelling_puts_rules_that_change_their_root_in_every_context() {
    let labelled = |text| show(&label(&system(text), &effort()).unwrap());
    assert_eq!(labelled("f(a) -> f(b)"), ["f[a](a) -> f[b](b)"]);
    assert_eq!(labelled("f(a) -> a"), ["f[f](f[a](a)) -> f[a](a)"]);
    assert_eq!(labelled("x -> f(x)"), ["f[f](x) -> f[f](f[f](x))"]);
    assert_eq!(labelled("(SIG (g 1))(RULES a -> b  b ->= c)"), ["g[a](a) -> g[b](b)", "g[b](b) ->= g[c](c)"]);
    refused(label(&system("a -> b  b -> a"), &effort()), "constants");
}

/// It loops from `f(a)` through `f(g(f(a), f(b)))`, but no labelled rule would have `g`.
#[test]
fn labelling_refuses_a_weak_rule_with_a_new_variable() {
    let text = |end| format!("(VAR x)(SIG (g 2))(RULES f(b) -> f(c)  f(a) ->= f({end}))");
    refused(label(&system(&text("x")), &effort()), "new variable");
    assert_eq!(label(&system(&text("c")), &effort()).unwrap().rules.len(), 2);
}

#[test]
fn labelling_bounds_its_result() {
    refused(label(&system("f(x,y,z,u,v,w) -> g(a,b,c,d,x,y,z,u,v,w)"), &effort()), "too large");
    let last = (0..20).fold(system("f(f(x)) -> f(x)"), |system, _| label(&system, &effort()).unwrap());
    assert!(show(&last)[0].len() < 1000);
}

fn random_term(signature: &Signature, variables: &[Variable], depth: usize, random: &mut Rng) -> Term {
    if let Some(&variable) = random.choice(variables).filter(|_| random.u8(..4) == 0) {
        return Term::variable(variable);
    }
    let roots: Vec<_> = signature.symbols().filter(|&f| depth > 0 || signature.arity(f) == 0).collect();
    let root = random.choice(roots).unwrap();
    Term::apply(
        root,
        (0..signature.arity(root)).map(|_| random_term(signature, variables, depth - 1, random)),
    )
}

fn successors(rules: &[Rule], term: &Term) -> Vec<Term> {
    let mut found = Vec::new();
    for (position, redex) in term.positions() {
        let contracta =
            rules.iter().filter_map(|r| Some(Substitution::matching(&r.lhs, redex)?.apply(&r.rhs)));
        found.extend(contracta.map(|contractum| term.replace(&position, contractum).unwrap()));
    }
    found
}

/// Systems of one rule, each with some steps between ground terms.
fn random_steps(seed: u64) -> impl Iterator<Item = (System, Vec<[Term; 2]>)> {
    let (mut random, signature) = (Rng::with_seed(seed), system("ap(f, g(a)) -> a").signature);
    (0..300).map(move |_| {
        let lhs = random_term(&signature, &[Variable(0), Variable(1)], 2, &mut random);
        let rhs = random_term(&signature, &Vec::from_iter(lhs.variables()), 2, &mut random);
        let rules = vec![Rule { lhs, rhs, is_weak: true }.normalized()];
        let mut steps = Vec::new();
        for _ in 0..20 {
            let arguments = [(); 2].map(|()| random_term(&signature, &[], 3, &mut random));
            let term = Term::apply(symbol(&signature, "ap"), arguments);
            let next = successors(&rules, &term).into_iter();
            steps.extend(next.map(|next| [term.clone(), next]));
        }
        (System::full(signature.clone(), rules), steps)
    })
}

fn labelled(term: &Term, old: &Signature, new: &mut Signature) -> Term {
    let root = |term: &Term| old.name(term.symbol().unwrap());
    let roots: Vec<_> = term.arguments().iter().map(root).collect();
    let name = format!("{}[{}]", root(term), roots.join(",")).replace("[]", "");
    let head = if new.has_name(&name) { symbol(new, &name) } else { new.add(&name, roots.len()) };
    Term::apply(head, term.arguments().iter().map(|argument| labelled(argument, old, new)))
}

#[test]
fn each_step_is_a_labelled_step() {
    let mut checked = 0;
    for (system, steps) in random_steps(1) {
        let result = label(&system, &effort()).unwrap();
        let (g, mut signature) = (symbol(&system.signature, "g"), (*result.signature).clone());
        for step in steps.into_iter().take(10) {
            let [from, to] = step.map(|t| labelled(&Term::apply(g, [t]), &system.signature, &mut signature));
            assert!(successors(&result.rules, &from).contains(&to), "{:?}", show(&system));
            checked += 1;
        }
    }
    assert!(checked > 1000, "{checked}");
}

#[test]
fn each_step_is_an_uncurried_step() {
    let mut checked = 0;
    for (system, steps) in random_steps(2) {
        let Ok(result) = uncurry(&system, symbol(&system.signature, "ap"), &effort()) else { continue };
        let stages = result.signature.len() - system.signature.len();
        let (mimics, uncurrying) = result.rules.split_at(result.rules.len() - stages);
        let normal = |term| {
            std::iter::successors(Some(term), |term| successors(uncurrying, term).pop()).last().unwrap()
        };
        for [from, to] in steps.into_iter().take(10).map(|step| step.map(normal)) {
            assert!(
                successors(mimics, &from).into_iter().any(|next| normal(next) == to),
                "{:?}",
                show(&system)
            );
            checked += 1;
        }
    }
    assert!(checked > 1000, "{checked}");
}

const ENCODING: &str = "top(mark(x)) -> top(proper(x))  top(ok(x)) -> top(active(x))  proper(a) -> ok(a)
    proper(f(x,y)) -> f(proper(x),proper(y))  f(ok(x),ok(y)) -> ok(f(x,y))  active(a) -> mark(f(a,a))";

fn decoded(extra: &str, change: impl Fn(&mut Roles)) -> Result<System, Halt> {
    let system = system(&format!("{ENCODING}  {extra}"));
    let [active, mark, proper, ok, top] =
        ["active", "mark", "proper", "ok", "top"].map(|name| symbol(&system.signature, name));
    let mut roles = Roles { active, mark, proper, ok, top };
    change(&mut roles);
    decode(&system, &roles, &effort())
}

#[test]
fn either_rule_for_an_argument_makes_it_active() {
    for (extra, frozen) in [
        ("", &[0, 1][..]),
        ("active(f(x,y)) -> f(active(x),y)", &[1]),
        ("f(x,mark(y)) ->= mark(f(x,y))", &[0]),
    ] {
        let result = decoded(extra, |_| ()).unwrap();
        assert_eq!(show(&result), ["a -> f(a,a)"]);
        assert_eq!(Vec::from_iter(result.frozen.iter().map(|&(_, index)| index)), frozen, "{extra}");
    }
    let with_weak = decoded("active(b) ->= mark(a)", |_| ()).unwrap();
    assert_eq!(show(&with_weak), ["a -> f(a,a)", "b -> a"]);
}

#[test]
fn decoding_refuses_any_other_rule() {
    for (extra, reason) in [
        ("a -> a", "not a part"),
        ("mark(x) ->= active(x)", "not a part"),
        ("proper(b) -> ok(a)", "not a part"),
        ("f(ok(x),y) -> ok(f(x,y))", "not a part"),
        ("f(mark(x),y) -> mark(f(y,x))", "not a part"),
        ("active(x) -> mark(x)", "proper rule"),
        ("active(b) -> mark(x)", "proper rule"),
        ("active(b) -> mark(active(b))", "proper rule"),
        ("active(ok(x)) -> mark(x)", "proper rule"),
    ] {
        refused(decoded(extra, |_| ()), reason);
    }
    refused(decoded("", |roles| roles.ok = roles.mark), "five unary");
    refused(decoded("", |roles| roles.top = Symbol(99)), "five unary");
    let binary = symbol(&system(ENCODING).signature, "f");
    refused(decoded("", |roles| roles.top = binary), "five unary");
    refused(decoded(&format!("active(b) -> mark(h({}a))", "a,".repeat(999)), |_| ()), "too large");
}

#[test]
fn frozen_arguments_are_lifted_only_where_no_left_side_can_tell() {
    let lifted = |options: &str, extra: &str| {
        let rules = "f(x) -> i(e(x),x,f(p(x))); i(t,x,y) -> x; i(n,x,y) ->= y";
        let system = crate::trs::kernel::pairs::tests::system(&format!("{options}: {rules}; {extra}"));
        super::lifting::lift(&system, symbol(&system.signature, "i"), &effort()).map(|(lifted, _)| lifted)
    };
    let result = lifted("i.1 i.2", "g(x,y) -> i(x,y,y)").unwrap();
    let kept = ["i(t,x,y) -> x", "i(n,x,y) ->= y", "g(x,y) -> i(x,y,y)"];
    assert_eq!(
        show(&result),
        [&["f(x) -> i'(e(x),x)"], &kept[..], &["i'(t,x) -> x", "i'(n,x) ->= f(p(x))"]].concat()
    );
    let new = symbol(&result.signature, "i'");
    assert_eq!([0, 1].map(|index| result.frozen.contains(&(new, index))), [false, true]);
    // The variables of a rule stay apart from those of the occurrence.
    let apart = show(&lifted("i.1 i.2", "i(s(z),x,y) -> h(z,y)").unwrap());
    assert_eq!(apart.last().unwrap(), "i'(s(x),y) -> h(x,f(p(y)))");
    // An occurrence in an active argument is lifted too, and one in a frozen argument is not.
    let nested = show(&lifted("i.1 i.2", "g(x) -> i(i(x,t,t),x,i(x,n,n))").unwrap());
    assert_eq!([&nested[3], nested.last().unwrap()], ["g(x) -> i'''(i''(x),x)", "i'''(n,x) ->= i(x,n,n)"]);
    for (options, extra, reason) in [
        ("i.1 i.2", "i(i(x,y,z),u,v) -> x", "inside a left side"),
        ("i.1 i.2", &format!("a -> h({}t)", "i(t,t,t),".repeat(40)), "too large"),
        ("f.0", "", "nothing is lifted"),
        ("i.1 i.2", "g(x,x) -> x", "not linear"),
        ("i.1 i.2", "g(i(x,y,z)) -> x", "inside a left side"),
        ("i.1 i.2", "i(x,y,f(z)) -> x", "looks into"),
        ("i.1 i.2", "g(x) -> y", "not proper"),
        ("innermost", "", "a strategy"),
    ] {
        refused(lifted(options, extra), reason);
    }
}
