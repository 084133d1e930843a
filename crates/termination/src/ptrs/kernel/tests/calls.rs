use super::check;
use super::script::run;

#[test]
fn full_ast_needs_that_no_recursive_call_is_copied() {
    let refused = "!may copy a recursive call";
    let cases = [
        ("f(x) -> 1:f(g(x)) || 1:x  g(x) -> c(x,x)", "flat: f#(x) -> f#(g(x)) | -"),
        ("f(x) -> 1:g(f(x)) || 1:x  g(x) -> c(x,x)", refused),
        ("innermost? f(x) -> 1:g(f(x)) || 1:x  g(x) -> c(x,x)", "nested: f#(x) -> g#(f(x)) f#(x) | -"),
        ("g(x) -> c(x,x)  h(s(x)) -> g(x)  f -> 1:h(s(f)) || 1:a", refused),
        ("g(x) -> c(x,x)  h(s(x)) -> g(x)  f -> 1:h(t(f)) || 1:a", "flat: f# -> f# | -"),
        ("f -> 1:g(a,f) || 1:a  g(x,x) -> c(x,x)", "flat: f# -> f# | -"),
        ("f -> 1:g(a,f) || 1:a  g(x,x) -> c(x,x,x)", refused),
        ("f -> 1:g(f,a) || 1:a  g(x,x) -> c(x,x,x)", refused),
        // A higher symbol copies only terms that are known to be AST.
        ("f -> 1:f || 1:a  t -> g(f)  g(x) -> c(x,x)", "flat: f# -> f# | -"),
        ("f -> g  g -> 1:a || 1:f  h -> 1:h || 1:f", "flat: f# -> g#; g# -> - | f# & flat: h# -> h# | -"),
        ("f(x) -> 1:f(c(f(x))) || 1:x", "nested: f#(x) -> f#(c(f(x))) f#(x) | -"),
        ("f(x) -> 1:g(f(a)) || 1:x  g(x) -> f(x)", "nested..."),
    ];
    check(run, &cases.map(|(problem, expected)| (problem, "calls", expected)));
}

#[test]
fn a_bound_needs_that_no_call_is_copied() {
    let cases = [
        ("sast? f(x) -> 1:f(c(x,a)) || 1:x", "nested: f#(x) -> f#(c(x, a)) | -"),
        ("sast? f(x) -> 1:f(c(x,x)) || 1:x", "!may copy a call"),
        ("sast innermost? f(x) -> 1:f(c(x,x)) || 1:x", "nested..."),
        ("sast basic? f(x) -> 1:f(c(x,x)) || 1:x", "nested..."),
        ("sast basic? f(x) -> 1:f(c(x,x)) || 1:x  t -> f(a)  a -> b", "!may copy a call"),
    ];
    check(run, &cases.map(|(problem, expected)| (problem, "calls", expected)));
}

#[test]
fn the_graph_keeps_every_cycle_whole() {
    let cases = [
        ("innermost? f -> 1:c(f,g,f) || 1:a  g -> 1:g || 1:a", "flat: f# -> f# f# | - & flat: g# -> g# | -"),
        ("innermost? f(a) -> f(g)  g -> 1:b || 1:a", "flat: f#(a) -> f#(g)"),
        ("innermost? f(a) -> f(g)  g -> 1:b || 1:c", "proved"),
        ("f(a,b,x) -> f(x,x,x)  g -> 1:a || 1:b", "flat: f#(a, b, x) -> f#(x, x, x)"),
        ("innermost? f(a,b,x) -> f(x,x,x)  g -> 1:a || 1:b", "proved"),
        ("innermost? f(x) -> 1:f(f(x)) || 1:x", "nested: f#(x) -> f#(f(x)) f#(x) | -"),
        ("innermost? f(x) -> 1:f(g(x)) || 1:x  g(a) -> f(b)", "nested..."),
        ("f(x) -> 1:f(f(x)) || 1:x", "nested..."),
    ];
    check(run, &cases.map(|(problem, expected)| (problem, "calls / graph", expected)));
}

#[test]
fn for_a_bound_what_leads_to_a_cycle_stays() {
    let phases = "sast? f(x) -> 1:f(s(s(x))) || 1:g(x)  g(s(x)) -> g(x)";
    let (pair, measure) = ("sast? f(s(x)) -> g(x)  g(x) -> f(x)", "calls / measure s: x + 1");
    let (looping, then_graph) = (format!("{pair}  g(x) -> g(x)"), format!("{measure} / graph"));
    check(
        run,
        &[
            ("sast? f -> c(g,g)  g -> h  h -> a", "calls / graph", "proved"),
            ("sast? t -> f  f -> g  g -> g", "calls / graph", "nested: ~t# -> f#; ~f# -> g#; g# -> g#"),
            (phases, "calls / graph / skip", "nested: ~f#(x) -> f#(s(s(x))) | g#(x); g#(s(x)) -> g#(x)"),
            (phases, "calls / graph / skip / measure s: x + 1; f: 0; g: 0; f#: x + 2", "proved"),
            (
                phases,
                "calls / graph / skip / measure s: x + 1; f: 0; g: 0; f#: 0",
                "!annotated pair's expectation",
            ),
            (pair, measure, "nested: ~f#(s(x)) -> g#(x); g#(x) -> f#(x)"),
            (pair, &then_graph, "proved"),
            (&looping, &then_graph, "nested: ~f#(s(x)) -> g#(x); ~g#(x) -> f#(x); g#(x) -> g#(x)"),
        ],
    );
}

#[test]
fn a_measure_sums_the_calls_of_a_branch() {
    let (count, size) = ("calls / measure f#: 1", "calls / measure s: x + 1; f: 0");
    check(
        run,
        &[
            ("f -> 1:c(f,f) || 1:a", count, "proved"),
            ("f -> 2:c(f,f) || 1:a", count, "!annotated pair's expectation"),
            ("f -> 1:f || 1:c(f)", count, "flat: f# -> f# | f#"),
            ("f(s(x)) -> 1:f(x) || 1:f(s(s(x)))", size, "proved"),
            ("f(s(x)) -> 1:f(x) || 2:f(s(s(x)))", size, "!annotated pair's expectation"),
            ("sast? f(s(x)) -> 1:f(x) || 1:f(s(s(x)))", size, "nested: f#(s(x)) -> f#(x) | f#(s(s(x)))"),
            ("sast? f(s(x)) -> 2:f(x) || 1:f(s(s(x)))", size, "proved"),
            ("f(s(x)) -> f(x)", "calls / measure s: x + 1; f#: x*x", "!not multilinear"),
        ],
    );
}

#[test]
fn a_measure_must_not_rise_by_a_rule_below_a_mark() {
    let (halves, size) = ("calls / graph / measure s: x + 2; g: x + 1", "calls / measure s: x + 1");
    let (two, rises) = ("innermost? f(s(x),y) -> f(x,g)  g -> s(a)", "!a rule's expectation");
    check(
        run,
        &[
            ("innermost? f(s(x)) -> f(g(x))  g(x) -> 1:x || 1:s(x)", halves, "proved"),
            ("innermost? f(s(x)) -> f(g(x))  g(x) -> 1:x || 2:s(x)", halves, rises),
            ("innermost? f(s(x)) -> f(g(x))  g(x) -> 1:x || 1:h(x)  h(x) -> s(s(x))", halves, rises),
            ("innermost? f(s(x)) -> f(x)  g -> s(a)", size, "proved"),
            ("f(s(x)) -> f(x)  g -> s(a)", size, rises),
            ("sast innermost? f(s(x)) -> f(x)  g -> s(a)", size, rises),
            ("sast basic? f(s(x)) -> f(x)  g -> s(a)", size, rises),
            ("sast innermost basic? f(s(x)) -> f(x)  g -> s(a)", size, "proved"),
            (two, "calls / graph / measure s: x + 1; f#: x", "proved"),
            (two, "calls / graph / measure s: x + 1; f#: x + y", rises),
        ],
    );
}

#[test]
fn a_nested_adp_falls_only_where_its_rule_does_not_rise() {
    let (nested, rising) = ("f(x) -> 1:a || 1:c(f(f(x)))", "calls / measure f#: 1; f: 1; c: 0; a: 2");
    check(
        run,
        &[
            (nested, "calls / measure f#: 1; f: 1; c: 0; a: 1", "proved"),
            (nested, rising, "nested: f#(x) -> - | f#(f(x)) f#(x)"),
            ("f(x) -> 1:a || 1:c(f(x),f(x))", rising, "proved"),
        ],
    );
}

#[test]
fn types_are_ground_and_fixed_and_each_has_its_weight() {
    let (any, pair) = ("f(x) -> 1:c(f(a),f(b)) || 1:d", "f(a) -> 1:c(f(b),f(b)) || 1:d  f(b) -> f(a)");
    check(
        run,
        &[
            (any, "calls / types 1 1", "proved"),
            (any, "calls / types 1 3", "!expectation rises"),
            (any, "calls / types 3 1", "!expectation rises"),
            (any, "calls / types 1", "!one weight for each"),
            (pair, "calls / types 1 1", "flat: f#(b) -> f#(a)"),
            (pair, "calls / types 2 1", "!expectation rises"),
            ("f(a) -> f(b)", "calls / types 0", "proved"),
            ("f(a) -> f(b)  b -> a", "calls / types 0", "!may be rewritten"),
            ("innermost? f(s(x)) -> f(x)", "calls / types 0", "!not ground"),
            ("sast? f -> 1:c(f,f) || 2:a", "calls / types 1", "proved"),
            ("sast? f -> 1:c(f,f) || 1:a", "calls / types 1", "nested: f# -> f# f# | -"),
        ],
    );
}

#[test]
fn borrowed_steps_see_every_branch_and_no_minimal_chains() {
    let (order, subterm) = ("calls / graph / order s: x + 2; g: x + 1", "calls / subterm f#");
    check(
        run,
        &[
            ("innermost? f(s(x)) -> 1:f(x) || 1:f(s(x))", subterm, "nested: f#(s(x)) -> - | f#(s(x))"),
            ("f(s(x)) -> f(x)", subterm, "!neither minimal nor innermost"),
            ("innermost? f(s(x)) -> f(g(x))  g(x) -> 1:x || 1:a", order, "proved"),
            ("innermost? f(s(x)) -> f(g(x))  g(x) -> 1:x || 1:s(x)", order, "!usable rule"),
            ("f(s(x)) -> f(x)  g(x) -> s(x)", order, "!usable rule"),
            ("innermost? f(s(x)) -> f(x)", "calls / usable", "!neither an order"),
            ("f -> 1:f || 1:a", "calls / plain", "pairs full: f# -> f# over f -> f; f -> a"),
            ("innermost? f -> 1:f || 1:a", "calls / plain", "pairs innermost: f# -> f# over f -> f; f -> a"),
        ],
    );
}

#[test]
fn other_steps_give_no_bound() {
    for step in ["subterm f#", "order s: x + 1", "plain", "instantiate 0", "forward 0", "overlap 0 0 0"] {
        let steps = format!("calls / {step}");
        assert!(run("innermost? f(s(x)) -> f(x)", &steps).is_ok(), "{step}");
        check(run, &[("sast innermost? f(s(x)) -> f(x)", &steps, "!no bound")]);
    }
}

#[test]
fn parts_that_repeat_too_much_are_refused() {
    let word = format!("{}x{}", "s(".repeat(100), ")".repeat(100));
    let chain = |length: usize| {
        let rule = |index: usize| format!(" f{index}({word}) -> 1:f{index}(x) || 1:f{}(x)", index + 1);
        format!("sast? {}", (0..length).map(rule).collect::<String>())
    };
    check(
        run,
        &[(&chain(3), "calls / graph", "nested..."), (&chain(220), "calls / graph", "!parts are too large")],
    );
}

#[test]
fn a_trimmed_part_keeps_the_rules_that_its_arguments_reach() {
    let rules = "u -> a  f(s(x)) -> c(f(g(x)), u)  g(x) -> h(x)  h(x) -> s(x)  h(a) -> a  v -> a";
    let kept = "f(s(x)) -> c(f(g(x)), u); g(x) -> h(x); h(x) -> s(x); h(a) -> a";
    let unsafe_start = "!may hold a redex";
    check(
        run,
        &[
            (
                &format!("innermost? {rules}"),
                "calls / trim / plain",
                &format!("pairs innermost: f#(s(x)) -> f#(g(x)) over {kept}"),
            ),
            (
                "innermost? f(s(x)) -> f(s(g(x)))  g(x) -> 1:x || 1:h(x)  h(x) -> s(x)  v -> a",
                "calls / trim / plain",
                "pairs innermost: f#(s(x)) -> f#(s(g(x))) over f(s(x)) -> f(s(g(x))); g(x) -> x; g(x) -> h(x); h(x) -> s(x)",
            ),
            ("innermost? u -> a  f(x) -> 1:f(f(x)) || 1:x", "calls / trim", "nested..."),
            (&format!("sast innermost basic? {rules}"), "calls / trim", "flat..."),
            (&format!("sast innermost? {rules}"), "calls / trim", unsafe_start),
            (rules, "calls / trim", unsafe_start),
        ],
    );
}
