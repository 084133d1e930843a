//! The table of operators.

use foldhash::HashMap;

use super::quoted::spelling;

pub(super) const MAX_PRIORITY: u32 = 1200;

/// The operators of the standard, and a few that most systems add.
const PREDEFINED: &[(u32, &str, &str)] = &[
    (1200, "xfx", ":- -->"),
    (1200, "fx", ":- ?-"),
    (1105, "xfy", "|"),
    (1100, "xfy", ";"),
    (1050, "xfy", "-> *->"),
    (1000, "xfy", ","),
    (900, "fy", "\\+"),
    (700, "xfx", "= \\= == \\== @< @> @=< @>= =.. is =:= =\\= < > =< >="),
    (600, "xfy", ":"),
    (500, "yfx", "+ - /\\ \\/ xor"),
    (400, "yfx", "* / // rem mod div << >>"),
    (200, "xfx", "**"),
    (200, "xfy", "^"),
    (200, "fy", "- + \\"),
];

/// The operators that `library(clpfd)` exports.
const OF_CLPFD: &[(u32, &str, &str)] = &[
    (760, "yfx", "#<==>"),
    (750, "xfy", "#==>"),
    (750, "yfx", "#<=="),
    (740, "yfx", "#\\/"),
    (730, "yfx", "#\\"),
    (720, "yfx", "#/\\"),
    (710, "fy", "#\\"),
    (700, "xfx", "#> #< #>= #=< #= #\\= in ins in_set"),
    (450, "xfx", ".."),
];

/// Prefix operators in many systems, and plain atoms in the standard.
const DECLARATIONS: [&str; 5] = ["dynamic", "discontiguous", "initialization", "multifile", "table"];

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Fixity {
    Prefix,
    Infix,
    Postfix,
}

#[derive(Clone, Copy)]
pub(super) struct Operator {
    pub(super) priority: u32,
    /// The greatest priorities of the operands.
    pub(super) left: u32,
    pub(super) right: u32,
    /// Whether it counts as a plain atom wherever the text can be read that way.
    pub(super) gives_way: bool,
}

/// The operators in force, by the spelling of their names and their fixity.
pub(super) struct Operators(HashMap<(String, Fixity), Operator>);

impl Operators {
    pub(super) fn predefined() -> Self {
        let mut table = Self(HashMap::default());
        table.declare_all(PREDEFINED);
        let declaration = Operator { priority: 1150, left: 1150, right: 1149, gives_way: true };
        table.0.extend(DECLARATIONS.map(|name| ((name.into(), Fixity::Prefix), declaration)));
        table
    }

    pub(super) fn load_clpfd(&mut self) {
        self.declare_all(OF_CLPFD);
    }

    fn declare_all(&mut self, operators: &[(u32, &str, &str)]) {
        for &(priority, kind, names) in operators {
            for name in names.split(' ') {
                self.declare(priority, kind, &spelling(name));
            }
        }
    }

    /// Declares an operator, or with priority 0 removes it. `None` if the priority or the kind is not valid.
    pub(super) fn declare(&mut self, priority: u32, kind: &str, name: &str) -> Option<()> {
        let fixity = match kind {
            _ if priority > MAX_PRIORITY => return None,
            "fx" | "fy" => Fixity::Prefix,
            "xfx" | "xfy" | "yfx" => Fixity::Infix,
            "xf" | "yf" => Fixity::Postfix,
            _ => return None,
        };
        if priority == 0 {
            self.0.remove(&(name.into(), fixity));
        } else {
            let [left, right] =
                [kind.starts_with('x'), kind.ends_with('x')].map(|is_less| priority - u32::from(is_less));
            self.0.insert((name.into(), fixity), Operator { priority, left, right, gives_way: false });
        }
        Some(())
    }

    pub(super) fn get(&self, name: &str, fixity: Fixity) -> Option<Operator> {
        self.0.get(&(name.into(), fixity)).copied()
    }
}
