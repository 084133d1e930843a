//! Tells constrained rules apart by more than their spelling, since infix text writes `x + -3` as `x - 3`.

use crate::input::digest;

/// A hash of the rules and equations of ARI text, which is the same for terms that the laws of a ring make equal.
pub(crate) fn fingerprint(ari: &str) -> Vec<u64> {
    let is_rule = |line: &&str| line.starts_with("(rule ") || line.starts_with("(equivalence ");
    ari.lines().filter(is_rule).map(of_rule).collect()
}

fn of_rule(line: &str) -> u64 {
    let line = line.split_once(" :var ").map_or(line.into(), |(rule, _)| format!("{rule})"));
    let line = line.replace('(', "( ").replace(')', " )");
    // The head of each open list, and the hashes of all its parts.
    let mut open = vec![("", Vec::new())];
    for token in line.split(' ') {
        let value = match token {
            "(" => {
                open.push(("", Vec::new()));
                continue;
            }
            ")" => open.pop().map(|(head, parts)| of_list(head, &parts)).unwrap(),
            _ => of_atom(token),
        };
        let (head, parts) = open.last_mut().unwrap();
        if parts.is_empty() {
            *head = token;
        }
        parts.push(value);
    }
    open[0].1[0]
}

fn of_atom(token: &str) -> u64 {
    let append = |sum: u64, digit: char| Some(sum.wrapping_mul(10).wrapping_add(digit.to_digit(10)?.into()));
    token.chars().try_fold(0, append).unwrap_or_else(|| digest(token.as_bytes()))
}

fn of_list(head: &str, parts: &[u64]) -> u64 {
    match (head, &parts[1..]) {
        ("+", terms) => terms.iter().copied().fold(0, u64::wrapping_add),
        ("*", factors) => factors.iter().copied().fold(1, u64::wrapping_mul),
        ("-", [only]) => only.wrapping_neg(),
        ("-", [first, second]) => first.wrapping_sub(*second),
        _ => digest(&parts.iter().flat_map(|part| part.to_le_bytes()).collect::<Vec<_>>()),
    }
}
