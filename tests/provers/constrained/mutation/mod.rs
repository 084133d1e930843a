//! Correct systems are mutated at random, and an evaluator of the test's own judges each verdict.

mod model;

use fastrand::Rng;
use model::{Bindings, Rule, Runs, Term, Value};
use nestrel::proof::Verdict;

use crate::constrained::support::{BRIEF_WORK, prove_within, proved, read};
use crate::proving::answers::text;

const MUTANTS_OF_EACH: usize = 12;

/// Each function is `(if CALL CONDITION THEN ELSE)`, which is two rules. Last comes `(claim LEFT RIGHT GUARD)`, over
/// `n`, `m` and the only array, `a`.
const SYSTEMS: [&str; 6] = [
    "(if (sum n) (> n 0) (+ n (sum (- n 1))) 0)
     (if (up n i s) (<= i n) (up n (+ i 1) (+ s i)) s)
     (claim (sum n) (up n 1 0) (>= n -2))",
    "(if (fact n) (> n 1) (* n (fact (- n 1))) 1)
     (if (down n p) (> n 0) (down (- n 1) (* p n)) p)
     (claim (fact n) (down n 1) (>= n 0))",
    "(if (times n m s) (> n 0) (times (- n 1) m (+ s m)) s)
     (claim (times n m 0) (* n m) (>= n 0))",
    "(if (half n h) (> n 1) (half (- n 2) (+ h 1)) h)
     (claim (half n 0) (div n 2) (>= n 0))",
    "(if (total a i) (>= i 0) (+ (select a i) (total a (- i 1))) 0)
     (if (scan a i s) (< i (size a)) (scan a (+ i 1) (+ s (select a i))) s)
     (claim (total a (- (size a) 1)) (scan a 0 0) (> (size a) 0))",
    "(if (fill a i n) (< i (size a)) (fill (store a i 1) (+ i 1) n) (select a n))
     (claim (fill a 0 n) 1 (and (>= n 0) (< n (size a))))",
];

const ALIKE: [&[&str]; 3] = [&["+", "-", "*"], &["<", "<=", ">", ">=", "=", "distinct"], &["div", "mod"]];

struct System {
    rules: Vec<Rule>,
    equation: Rule,
}

fn heads(term: &mut Term) -> Vec<&mut String> {
    [&mut term.head].into_iter().chain(term.arguments.iter_mut().flat_map(heads)).collect()
}

/// Changes one number, operator or integer variable, unless it picks something else.
fn mutate(terms: &mut [Term], variables: &[&str], random: &mut Rng) {
    let head = random.choice(terms.iter_mut().flat_map(heads).collect::<Vec<_>>()).unwrap();
    if let Ok(number) = head.parse::<i32>() {
        *head = (number + random.choice([-2, -1, 1, 2]).unwrap()).to_string();
    } else if let Some(group) =
        ALIKE.into_iter().chain([variables]).find(|group| group.contains(&head.as_str()))
    {
        *head = random.choice(group).unwrap().to_string();
    }
}

impl System {
    /// With `random`, one function or the claim is changed. Now and then only one rule of the function is, so that the
    /// two overlap or leave a gap.
    fn new(source: &str, random: Option<&mut Rng>) -> Self {
        let original = Term::parse(&format!("(system {source})")).arguments;
        let (mut first, mut second) = (original.clone(), original.clone());
        if let Some(random) = random {
            let index = random.usize(..original.len());
            let is_claim = original[index].head == "claim";
            let parameters = original[index].arguments[0].arguments.iter().map(|parameter| &*parameter.head);
            let variables: Vec<_> = parameters.filter(|&name| name != "a" && !is_claim).collect();
            while first == original {
                mutate(&mut first[index].arguments[usize::from(!is_claim)..], &variables, random);
            }
            if random.usize(..4) > 0 {
                second.clone_from(&first);
            }
        }
        let [lhs, rhs, guard] = first.pop().unwrap().arguments.try_into().ok().unwrap();
        let rules = first.iter().zip(&second).flat_map(
            |(Term { arguments: then, .. }, Term { arguments: or, .. })| {
                let negated = Term { head: "not".into(), arguments: vec![or[1].clone()] };
                [
                    Rule { lhs: then[0].clone(), guard: then[1].clone(), rhs: then[2].clone() },
                    Rule { lhs: or[0].clone(), guard: negated, rhs: or[3].clone() },
                ]
            },
        );
        Self { rules: rules.collect(), equation: Rule { lhs, rhs, guard } }
    }

    fn text(&self) -> String {
        let declare = |Rule { lhs, .. }: &Rule| {
            let sorts = lhs
                .arguments
                .iter()
                .map(|parameter| if parameter.head == "a" { "(Array Int) " } else { "Int " });
            format!("(fun {} (-> {}Int))\n", lhs.head, sorts.collect::<String>())
        };
        let state =
            |command, Rule { lhs, rhs, guard }: &Rule| format!("({command} {lhs} {rhs} :guard {guard})\n");
        let declarations: String = self.rules.iter().step_by(2).map(declare).collect();
        let rules: String = self.rules.iter().map(|rule| state("rule", rule)).collect();
        format!("(format LCTRS) (theory Ints)\n{declarations}{rules}{}", state("equivalence", &self.equation))
    }

    /// Whether the instance has two different results, and the runs that tell.
    fn differs(&self, input: &Bindings) -> (bool, Runs<'_>) {
        let (mut runs, Rule { lhs, rhs, guard }) = (Runs::new(&self.rules), &self.equation);
        if !runs.holds(guard, input) {
            return (false, runs);
        }
        let (left, right) = (runs.results(lhs, input), runs.results(rhs, input));
        (left.iter().any(|result| right.iter().any(|other| result != other)), runs)
    }

    fn is_wrong(&self) -> bool {
        let arrays = [&[][..], &[1], &[-2], &[0, 3], &[5, -1, 2], &[2, 7, 0, -4, 9]];
        let mut inputs =
            (-4..=7).flat_map(|n| [-2, 0, 3].into_iter().flat_map(move |m| arrays.map(|a| (n, m, a))));
        inputs.any(|(n, m, a)| {
            let input = [("n", Value::Int(n)), ("m", Value::Int(m)), ("a", Value::Array(a.into()))];
            let (differs, runs) = self.differs(&input.into());
            differs || runs.has_failed
        })
    }
}

fn value(text: &str) -> Value {
    text.parse().map(Value::Int).unwrap_or_else(|_| {
        let cells =
            text.trim_start_matches("array").split(['(', ',', ' ', ')']).filter(|piece| !piece.is_empty());
        Value::Array(cells.map(|cell| cell.parse().unwrap()).collect())
    })
}

#[test]
fn no_wrong_mutant_is_proved_and_each_counterexample_is_one() {
    let (mut random, [mut wrong, mut proofs, mut counterexamples]) = (Rng::with_seed(6), [0; 3]);
    for source in SYSTEMS {
        let original = System::new(source, None);
        assert!(!original.is_wrong(), "{source}");
        proved(&read(&original.text()));
        for _ in 0..MUTANTS_OF_EACH {
            let mutant = System::new(source, Some(&mut random));
            let (problem, is_wrong) = (read(&mutant.text()), mutant.is_wrong());
            wrong += usize::from(is_wrong);

            // Each half runs alone, since a quick counterexample would hide a false proof.
            let proof = prove_within(&problem, &["refute"], BRIEF_WORK);
            let is_proved = proof.verdict() == Verdict::Yes;
            assert!(!(is_proved && is_wrong), "{}", text(&proof));
            proofs += usize::from(is_proved);

            let disproof = prove_within(&problem, &["entry"], BRIEF_WORK / 10);
            if disproof.verdict() == Verdict::No {
                let input = disproof.counterexample().iter().map(|(name, text)| (&**name, value(text)));
                let (differs, runs) = mutant.differs(&input.collect());
                assert!(!is_proved && (differs || runs.is_partial), "{}", text(&disproof));
                counterexamples += usize::from(differs);
            }
        }
    }
    let all = SYSTEMS.len() * MUTANTS_OF_EACH;
    assert!(wrong > all / 2 && proofs > 3 && counterexamples > all / 3, "{wrong} {proofs} {counterexamples}");
}
