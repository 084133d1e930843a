//! The two programs, and what is known of each before it runs.

use std::collections::BTreeSet;
use std::hash::Hash;

use foldhash::HashMap;
use nestrel_c_language::program::{
    Callee, Expression, Function, Global, Initial, Instruction, Origin, Program, Scalar, Variable,
};
use nestrel_proof::{Effort, Halt};

use super::flow::Flow;
use super::state::Thread;
use crate::edges::Edge;
use crate::interface::{Interface, Side};

pub(super) struct Subject<'a> {
    pub(super) interface: &'a Interface,
    pub(super) codes: [Code<'a>; 2],
    /// Whether the first program is the reference itself, whose assumptions count, and not a third one.
    pub(super) has_reference: bool,
    /// Whether the two are the problem's programs.
    has_problem: bool,
    /// Whether a function without a body is called. It may know a global by its name.
    pub(super) calls_unknown: bool,
    /// Whether a native function reads. It may tell whether the end of the input has been seen.
    pub(super) reads_natively: bool,
    /// Whether a pointer from outside may lead to a global whose address neither program takes.
    pub(super) may_point_to_globals: bool,
}

pub(super) struct Code<'a> {
    pub(super) side: &'a Side,
    pub(super) program: &'a Program,
    pub(super) flows: Vec<Flow>,
    /// The globals that some instruction sets.
    pub(super) assigned: BTreeSet<usize>,
    /// The globals and the functions whose addresses are taken, each with its partner if it has one.
    pub(super) globals: HashMap<usize, usize>,
    pub(super) pointed: Vec<(usize, Option<usize>)>,
}

impl Code<'_> {
    /// Numbers by which a place comes before those that it leads to, within the rounds that are unrolled.
    pub(super) fn rank(&self, thread: &Thread) -> impl Iterator<Item = usize> {
        thread.frames.iter().flat_map(|frame| {
            let order = &self.flows[frame.function].order;
            let rounds = frame.unrollings.iter().flat_map(|open| [order[open.head], open.rounds]);
            rounds.chain([order[frame.block], frame.index])
        })
    }
}

/// What a partner must have in common with a global. The walk compares their whole initial values if it needs to.
fn likeness(global: &Global) -> impl Hash + Eq {
    let constants = global.initial.operands().into_iter().filter_map(|value| match *value {
        Expression::Constant(number) => Some(number).filter(|&number| number != 0),
        _ => None,
    });
    let object = match global.initial {
        Initial::Object { size, is_read_only, .. } => Some((size, is_read_only)),
        _ => None,
    };
    (global.declaration.kind, object, Vec::from_iter(constants))
}

/// Adds pairs of the things that have none yet and have one key, in their order.
fn pair_up<K: Hash + Eq>(
    pairs: &mut Vec<[usize; 2]>,
    things: &[Vec<usize>; 2],
    key: impl Fn(usize, usize) -> K,
) {
    let taken = [0, 1].map(|side| BTreeSet::from_iter(pairs.iter().map(|pair| pair[side])));
    let free = |side: usize| {
        things[side].iter().copied().filter(|thing| !taken[side].contains(thing)).collect::<Vec<_>>()
    };
    let mut others = HashMap::<K, Vec<usize>>::default();
    free(1).into_iter().rev().for_each(|thing| others.entry(key(1, thing)).or_default().push(thing));
    pairs.extend(
        free(0).into_iter().filter_map(|thing| Some([thing, others.get_mut(&key(0, thing))?.pop()?])),
    );
}

/// The expressions of the functions, and then those of the initial values of the globals that matter.
fn expressions(side: &Side) -> impl Iterator<Item = &Expression> {
    let globals = side.program.globals.iter().enumerate();
    let kept = globals.filter(|(number, global)| global.is_used || side.globals.contains(number));
    let initial = Expression::parts(kept.flat_map(|(_, global)| global.initial.operands()).collect());
    side.program.functions.iter().flat_map(Function::expressions).chain(initial)
}

fn without_repeats(numbers: impl Iterator<Item = usize>) -> Vec<usize> {
    let mut seen = BTreeSet::new();
    numbers.filter(|&number| seen.insert(number)).collect()
}

impl<'a> Subject<'a> {
    pub(super) fn new(
        interface: &'a Interface,
        sides: [&'a Side; 2],
        are_original: [bool; 2],
        effort: &Effort,
    ) -> Result<Self, Halt> {
        let programs = sides.map(|side| &*side.program);
        effort.spend(sides.iter().map(|side| expressions(side).count()).sum())?;
        let assigned = programs.map(|program| {
            without_repeats(program.instructions().filter_map(|instruction| match *instruction {
                Instruction::Assign(Variable::Global(global), _) => Some(global),
                _ => None,
            }))
        });
        let used = [0, 1].map(|side| {
            let read = expressions(sides[side]).filter_map(|part| match *part {
                Expression::Read(Variable::Global(global)) => Some(global),
                _ => None,
            });
            without_repeats(read.chain(assigned[side].iter().copied()))
        });
        let pointed = sides.map(|side| {
            without_repeats(expressions(side).filter_map(|part| match *part {
                Expression::Function(function) => Some(function),
                _ => None,
            }))
        });
        let global = |side: usize, number: usize| &programs[side].globals[number];
        let mut globals =
            Vec::from_iter(sides[0].globals.iter().zip(&sides[1].globals).map(|(a, b)| [*a, *b]));
        pair_up(&mut globals, &used, |side, number| {
            let global = global(side, number);
            (&global.declaration.name, global.origin == Origin::Private, likeness(global))
        });
        pair_up(&mut globals, &used, |side, number| likeness(global(side, number)));
        let mut functions = Vec::new();
        pair_up(&mut functions, &pointed, |side, number| &programs[side].functions[number].name);
        pair_up(&mut functions, &pointed, |_, _| ());

        let code = |side: usize| {
            let partner =
                |function| functions.iter().find(|pair| pair[side] == function).map(|pair| pair[1 - side]);
            let flows = programs[side].functions.iter().map(|function| Flow::of(function, effort));
            Ok::<_, Halt>(Code {
                side: sides[side],
                program: programs[side],
                flows: flows.collect::<Result<_, _>>()?,
                assigned: assigned[side].iter().copied().collect(),
                globals: globals.iter().map(|pair| (pair[side], pair[1 - side])).collect(),
                pointed: pointed[side].iter().map(|&function| (function, partner(function))).collect(),
            })
        };
        let is_unknown =
            |found: &Instruction| matches!(found, Instruction::Invoke { callee: Callee::Unknown(_), .. });
        let calls_unknown = programs.iter().any(|program| program.instructions().any(is_unknown));
        let function = &programs[0].functions[0];
        let shared = sides[0].globals.iter().map(|&number| &global(0, number).declaration);
        let gets_pointer =
            function.locals[..function.parameters].iter().chain(shared).any(|it| it.kind == Scalar::Pointer);
        Ok(Self {
            interface,
            may_point_to_globals: calls_unknown
                || (gets_pointer && !interface.is_main() && !interface.ignores(Edge::Overlap)),
            codes: [code(0)?, code(1)?],
            has_reference: are_original[0],
            has_problem: are_original == [true; 2],
            calls_unknown,
            reads_natively: programs.iter().any(|program| program.reads_natively()),
        })
    }

    /// Whether an overflow of the second program keeps an input from counting.
    pub(super) fn waives_overflow(&self) -> bool {
        self.interface.ignores(Edge::Overflow) && self.has_problem
    }

    /// A number that a global has in common with its partner, and with no other global of either program.
    pub(super) fn global_name(&self, side: usize, global: usize) -> usize {
        match (side, self.codes[side].globals.get(&global)) {
            (0, _) => 2 * global,
            (_, Some(partner)) => 2 * partner,
            (_, None) => 2 * global + 1,
        }
    }

    /// The partner in the first program of a function whose address is taken, or the function itself.
    pub(super) fn function_name(&self, side: usize, function: usize) -> Option<usize> {
        let (_, partner) = self.codes[side].pointed.iter().find(|pair| pair.0 == function)?;
        partner.map(|partner| if side == 0 { function } else { partner })
    }
}
