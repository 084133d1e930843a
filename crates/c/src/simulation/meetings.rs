//! What the two programs must do together: start, make a call that is not inlined, and end.

use nestrel_c_language::program::{Integer, Scalar, Shape};

use super::machine::{Call, Machine, Stop, Target};
use super::nodes::Scope;
use super::paths::{Path, Progress};
use super::plan::{Walked, refuse};
use super::state::{Holder, Slot, State, Value};
use super::terms::{Flaw, Name, Range, Term, Terms, Unknown};
use super::walk::Walk;
use crate::edges::Edge;

impl Walk<'_, '_> {
    /// Any value of a kind that a program may have stored. An integer may be a byte that was only copied.
    fn any(&mut self, kind: Scalar) -> Term {
        let flaw = if let Scalar::Integer(_) = kind { Flaw::Piece } else { Flaw::None };
        self.shop.terms.symbol(self.shop.terms.range_of(kind), flaw)
    }

    /// The slots of the *world* on each side: the memory, the input and the common globals.
    fn world(&self) -> Vec<([Slot; 2], Option<Scalar>)> {
        let globals = self.beginning.common.iter();
        let globals = globals.map(|(numbers, kind)| {
            (numbers.map(|number| Slot::Variable(Holder::Global(number))), Some(*kind))
        });
        [([Slot::Memory; 2], None), ([Slot::Input; 2], None)].into_iter().chain(globals).collect()
    }

    /// Gives both programs one world, of which nothing is known.
    fn renew_world(&mut self, state: &mut State) {
        for (slots, kind) in self.world() {
            let symbol = match kind {
                Some(kind) => self.any(kind),
                None => self.shop.terms.symbol(Range::ALL, Flaw::None),
            };
            (0..2).for_each(|side| state.threads[side].set(slots[side], symbol));
        }
    }

    fn are_same(&mut self, state: &State, pairs: impl IntoIterator<Item = [Term; 2]>) -> Walked<bool> {
        for pair in pairs {
            if !self.oracle.are_same(&mut self.shop.terms, &state.facts, pair)? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn have_one_world(&mut self, state: &State, counts_input: bool) -> Walked<bool> {
        let world = self.world().into_iter().filter(|(slots, _)| counts_input || slots[0] != Slot::Input);
        let pairs =
            Vec::from_iter(world.map(|(slots, _)| [0, 1].map(|side| state.threads[side].term(slots[side]))));
        self.are_same(state, pairs)
    }

    /// The kinds of the arguments that a call gets, and a symbol for each.
    fn arguments(
        &mut self,
        scope: Scope,
        functions: [usize; 2],
        state: &mut State,
    ) -> Walked<Vec<(Scalar, Term)>> {
        let (interface, codes) = (self.shop.subject.interface, &self.shop.subject.codes);
        let function = |side: usize| &codes[side].program.functions[functions[side]];
        let kinds =
            |side: usize| function(side).locals[..function(side).parameters].iter().map(|local| local.kind);
        if scope != Scope::Compared {
            return Ok(kinds(0).map(|kind| (kind, self.any(kind))).collect());
        }
        let given = match interface.is_main() {
            true => vec![Scalar::INT, Scalar::Pointer, Scalar::Pointer],
            // A struct is passed as a pointer, and so is the room for one that is returned.
            false => {
                let reference = &interface.reference.functions[0];
                reference.locals[..reference.parameters].iter().map(|local| local.kind).collect()
            }
        };
        let mut arguments = Vec::new();
        for (index, kind) in given.into_iter().enumerate() {
            let range = self.shop.terms.range_of(kind);
            let symbol = match kind {
                Scalar::Integer(_) if self.shop.strategy.exhausts => {
                    self.shop.given(Name::Argument(index), range)
                }
                _ => self.shop.terms.symbol(range, Flaw::None),
            };
            let terms = &mut self.shop.terms;
            let is_pointer = interface.pointers().any(|pointer| pointer == index);
            if is_pointer && interface.ignores(Edge::Null) {
                let is_null = terms.coincide(symbol, Terms::NULL);
                state.facts.add(terms.not(is_null));
                let Shape::Pointer(target) = interface.kind(interface.inputs[index].shape).shape else {
                    unreachable!()
                };
                if !matches!(interface.kind(target).shape, Shape::Function { .. }) {
                    state.facts.add(terms.is_object(symbol));
                }
            }
            arguments.push((kind, symbol));
        }
        if !interface.is_main() && (0..2).any(|side| kinds(side).len() != arguments.len()) {
            return refuse("only one function returns a struct");
        }
        Ok(arguments)
    }

    /// Calls the functions of a scope, on any arguments and in any world.
    pub(super) fn start(&mut self, scope: Scope, path: &mut Path) -> Walked<()> {
        let functions = if let Scope::Pair(functions) = scope { functions } else { [0, 0] };
        self.renew_world(&mut path.state);
        let (arguments, subject) = (self.arguments(scope, functions, &mut path.state)?, self.shop.subject);
        let mut checks = [Vec::new(), Vec::new()];
        for (side, code) in subject.codes.iter().enumerate() {
            let function = &code.program.functions[functions[side]];
            let assumption = code
                .program
                .assumption
                .filter(|_| side == 0 && subject.has_reference && scope == Scope::Compared);
            let enter = |machine: &mut Machine| {
                let mut values = Vec::new();
                for (&(given, value), local) in arguments.iter().zip(&function.locals[..function.parameters])
                {
                    values.push(Value::from(match (given, local.kind) {
                        _ if given == local.kind => value,
                        (Scalar::Integer(_), Scalar::Integer(kind)) => machine.converted(value, kind),
                        (Scalar::Real(_), Scalar::Real(kind)) => {
                            machine.shop.terms.unknown(Unknown::Resize(kind), &[value])
                        }
                        _ => return refuse("the two take different arguments"),
                    }));
                }
                machine.enter(functions[side], &values)?;
                assumption.map_or(Ok(()), |assumption| {
                    machine.enter(
                        assumption,
                        &values[..code.program.functions[assumption].parameters.min(values.len())],
                    )
                })
            };
            checks[side] = self.on_side(side, path, enter)?.1;
        }
        self.book(&mut path.state, checks);
        path.moves = [true; 2];
        Ok(())
    }

    /// Neither program can go on alone.
    pub(super) fn meet(&mut self, scope: Scope, path: &mut Path, stops: [Stop; 2]) -> Walked<Progress> {
        let interface = self.shop.subject.interface;
        if !path.state.owed.is_empty() {
            return Ok(Progress::Stuck("only the second program may be undefined"));
        } else if !path.state.is_settled() {
            return Ok(Progress::Stuck("the programs may print different things"));
        }
        // A result must be a value, even if it is not compared.
        if let (Scope::Compared, Stop::Return(Some(result))) = (scope, &stops[1])
            && stops[0] != stops[1]
            && path.state.facts.flaw(&mut self.shop.terms, *result) != Flaw::None
        {
            return Ok(Progress::Stuck("the second program may return no value"));
        }
        // For `main`, to return is to exit.
        let is_main = scope == Scope::Compared && interface.is_main();
        let status = |stop: &Stop| match *stop {
            Stop::Exit(status) => Some(Some(status)),
            Stop::Return(status) if is_main => Some(status),
            _ => None,
        };
        match (stops.each_ref().map(status), stops) {
            ([Some(expected), Some(actual)], _) => {
                let is_same = match [expected, actual] {
                    _ if interface.ignores(Edge::ExitStatus) => true,
                    [Some(first), Some(second)] => {
                        let are_numbers = [first, second]
                            .map(|status| path.state.facts.flaw(&mut self.shop.terms, status))
                            == [Flaw::None; 2]
                            && self.shop.subject.codes.iter().all(|code| {
                                matches!(code.program.functions[0].result, None | Some(Scalar::Integer(_)))
                            });
                        let bytes = [first, second].map(|status| self.shop.terms.wrap(status, Integer::BYTE));
                        first == second || (are_numbers && self.are_same(&path.state, [bytes])?)
                    }
                    [expected, _] => expected.is_none(),
                };
                Ok(if is_same { Progress::Closed } else { Progress::Stuck("the exit statuses may differ") })
            }
            (_, [Stop::Abort, Stop::Abort]) => Ok(Progress::Closed),
            (_, [Stop::Call(first), Stop::Call(second)]) => self.call(path, [first, second]),
            (_, [Stop::Return(first), Stop::Return(second)]) => self.give_back(scope, path, [first, second]),
            _ => Ok(Progress::Stuck("the programs may do different things")),
        }
    }

    /// The same call in the same world has the same effect.
    fn call(&mut self, path: &mut Path, [first, second]: [Call; 2]) -> Walked<Progress> {
        let kinds = |call: &Call| Vec::from_iter(call.arguments.iter().map(|argument| argument.0));
        let pair = match (&first.target, &second.target) {
            (&Target::Function(first), &Target::Function(second)) => Some([first, second]),
            _ => None,
        };
        let is_alike = pair.is_some() || (first.target == second.target && first.wanted == second.wanted);
        let arguments =
            first.arguments.iter().zip(&second.arguments).map(|(first, second)| [first.1, second.1]);
        if !is_alike || kinds(&first) != kinds(&second) || !self.are_same(&path.state, arguments)? {
            return Ok(Progress::Stuck("the programs may make different calls"));
        } else if !self.have_one_world(&path.state, true)? {
            return Ok(Progress::Stuck("the memories may differ before a call"));
        }
        let mut kind = first.wanted;
        if let Some(functions) = pair {
            self.require_pair(functions)?;
            kind = self.shop.subject.codes[0].program.functions[functions[0]].result;
        }
        self.renew_world(&mut path.state);
        let range = kind.map_or(Range::ALL, |kind| self.shop.terms.range_of(kind));
        let may_lack = pair.is_some() || first.target == Target::Pointer;
        let result = self.shop.terms.symbol(range, if may_lack { Flaw::Unset } else { Flaw::None });
        let mut checks = [Vec::new(), Vec::new()];
        for (side, checks) in checks.iter_mut().enumerate() {
            let deliver = |machine: &mut Machine| {
                machine.deliver(result.into());
                Ok(())
            };
            *checks = self.on_side(side, path, deliver)?.1;
        }
        self.book(&mut path.state, checks);
        Ok(Progress::GoesOn)
    }

    fn give_back(&mut self, scope: Scope, path: &mut Path, results: [Option<Term>; 2]) -> Walked<Progress> {
        let (subject, is_compared) = (self.shop.subject, scope == Scope::Compared);
        let classes = subject.codes.each_ref().map(|code| match code.program.functions[0].result {
            Some(Scalar::Integer(_)) => Some(Scalar::INT),
            kind => kind,
        });
        let is_same = match results {
            _ if is_compared && subject.interface.result().is_none() => true,
            [Some(first), Some(second)] => {
                (!is_compared || classes[0] == classes[1]) && self.are_same(&path.state, [[first, second]])?
            }
            // The caller wants the result that the reference has declared, so that run is undefined.
            [None, _] if is_compared && classes[0].is_some() && subject.has_reference => {
                return Ok(Progress::Closed);
            }
            [first, second] => first.is_none() && second.is_none(),
        };
        if !is_same {
            return Ok(Progress::Stuck("the results may differ"));
        }
        let is_last = is_compared && subject.interface.ignores(Edge::LaterCalls);
        for side in 0..2 {
            self.on_side(side, path, |machine| machine.leave())?;
        }
        if !self.have_one_world(&path.state, !is_last)? {
            return Ok(Progress::Stuck("the memories may differ in the end"));
        } else if is_last || !is_compared {
            return Ok(Progress::Closed);
        }
        // The next call finds the private globals as they are, and any world.
        for (slots, _) in self.world() {
            (0..2).for_each(|side| _ = path.state.threads[side].values.remove(&slots[side]));
        }
        Ok(Progress::Arrived)
    }
}
