//! The initial values of globals.
//!
//! A common global is taken to have any value, which is the same in both programs. That is right if the two start alike.

use nestrel_c_language::program::{Cell, Initial, Origin, Scalar};

use super::{Machine, Workshop};
use crate::simulation::facts::Facts;
use crate::simulation::plan::{Walked, refuse};
use crate::simulation::state::{Form, Holder, Object, Site, Slot, Thread, Value};
use crate::simulation::terms::{Op, Term, Terms};

/// What the programs start from.
#[derive(Default)]
pub(crate) struct Beginning {
    /// The private globals that may change.
    pub(crate) threads: [Thread; 2],
    /// The common globals that are no objects, by their numbers on each side.
    pub(crate) common: Vec<([usize; 2], Scalar)>,
}

impl Machine<'_, '_> {
    fn form_of(&self, global: usize) -> Form {
        self.shop.plan.form(Site::Global { side: self.side, global })
    }

    /// The cell and the address of a common global that is no object, if it is kept in the common memory. A store
    /// through a pointer may then change it.
    pub(super) fn place_in_memory(&mut self, holder: Holder) -> Option<(Cell, Term)> {
        let (Holder::Global(number), subject) = (holder, self.shop.subject) else { return None };
        let global = &self.code().program.globals[number];
        let is_scalar = matches!(global.initial, Initial::Value(_));
        (subject.may_point_to_globals && is_scalar && self.form_of(number) == Form::Common).then(|| {
            let address = Op::Global(subject.global_name(self.side, number));
            (Cell::Whole(global.declaration.kind), self.terms().apply(address, &[]))
        })
    }

    pub(super) fn assign(&mut self, holder: Holder, value: Value) -> Walked<()> {
        if let Some((cell, address)) = self.place_in_memory(holder) {
            let (memory, value) = (self.thread.term(Slot::Memory), self.escaped(value)?);
            let memory = self.terms().store(cell, memory, address, value);
            self.thread.set(Slot::Memory, memory);
            return Ok(());
        }
        if let Holder::Global(global) = holder {
            self.content(holder)?;
            if self.form_of(global) == Form::Common {
                self.escaped(value)?;
            }
        }
        self.thread.values.insert(Slot::Variable(holder), value);
        Ok(())
    }

    /// Sets the globals up, and gives the initial value or the bytes of each common one.
    fn set_up(&mut self) -> Walked<Vec<(usize, Term)>> {
        let code = self.code();
        let globals = code.program.globals.iter().enumerate();
        let globals = Vec::from_iter(
            globals.filter(|(number, global)| global.is_used || code.side.globals.contains(number)),
        );
        for &(number, _) in
            globals.iter().filter(|(_, global)| matches!(global.initial, Initial::Object { .. }))
        {
            let (holder, name) = (Holder::Global(number), self.shop.subject.global_name(self.side, number));
            let pointer = match self.form_of(number) {
                Form::Common => self.terms().apply(Op::Global(name), &[]).into(),
                _ => Value { object: Some(holder), term: Terms::START },
            };
            self.thread.values.insert(Slot::Variable(holder), pointer);
        }
        let mut common = Vec::new();
        for (number, global) in globals {
            let (holder, form) = (Holder::Global(number), self.form_of(number));
            self.shop.pay(1)?;
            match (&global.initial, form) {
                (Initial::Value(value), Form::Common) => {
                    common.push((number, self.evaluate(value).and_then(|value| self.escaped(value))?))
                }
                (Initial::Value(value), _) => {
                    let value = self.evaluate(value)?;
                    self.thread.values.insert(Slot::Variable(holder), value);
                }
                (Initial::Object { cells, .. }, Form::Common) => {
                    common.push((number, self.table(cells, true)?))
                }
                (&Initial::Object { size, ref cells, is_read_only }, _) => {
                    let size = self.terms().constant(size);
                    self.create(
                        holder,
                        Object { form, is_zeroed: true, is_read_only, is_on_heap: false },
                        size,
                        cells,
                    )?;
                }
                (Initial::Unsupported(what), _) => return refuse(format!("{what} is not supported")),
            }
        }
        if self.checks.is_empty() { Ok(common) } else { refuse("an initial value may be undefined") }
    }

    /// Moves what no run changes from the thread to the constants.
    fn set_constants_aside(&mut self) {
        let (assigned, thread) = (&self.code().assigned, &mut *self.thread);
        let objects = thread.objects.extract_if(.., |_, object| object.is_read_only).collect();
        let mut constants = Thread { objects, ..Thread::default() };
        let values = thread.values.extract_if(.., |slot, _| match slot {
            Slot::Variable(Holder::Global(global)) => !assigned.contains(global),
            Slot::Cell(holder, _) | Slot::Content(holder) => constants.objects.contains_key(holder),
            _ => true,
        });
        constants.values = values.collect();
        self.shop.constants[self.side] = constants;
    }
}

impl Workshop<'_> {
    pub(crate) fn begin(&mut self) -> Walked<Beginning> {
        let (mut beginning, mut initials, facts) = (Beginning::default(), Vec::new(), Facts::default());
        self.constants = Default::default();
        for (side, thread) in beginning.threads.iter_mut().enumerate() {
            let mut machine = Machine::new(self, side, thread, &facts);
            initials.push(foldhash::HashMap::from_iter(machine.set_up()?));
            machine.set_constants_aside();
        }
        let subject = self.subject;
        for (side, code) in subject.codes.iter().enumerate() {
            for (number, global) in code.program.globals.iter().enumerate() {
                let Some(initial) = initials[side].get(&number) else { continue };
                let (name, is_object) =
                    (&global.declaration.name, matches!(global.initial, Initial::Object { .. }));
                let Some(&partner) = code.globals.get(&number) else {
                    // The other program cannot name the object, and so neither can a term that the two have in common.
                    if is_object && (!subject.calls_unknown || global.origin == Origin::Private) {
                        continue;
                    }
                    return refuse(format!("only one program has the global {name}"));
                };
                let other = &subject.codes[1 - side].program.globals[partner];
                let [ours, theirs] = [global, other].map(|global| {
                    let object = match global.initial {
                        Initial::Object { size, is_read_only, .. } => Some((size, is_read_only)),
                        _ => None,
                    };
                    let is_named = subject.calls_unknown && global.origin != Origin::Private;
                    (global.declaration.kind, object, is_named.then_some(&global.declaration.name))
                });
                if ours != theirs || initials[1 - side].get(&partner) != Some(initial) {
                    return refuse(format!("{name} and {} differ", other.declaration.name));
                } else if side == 0 && !is_object {
                    beginning.common.push(([number, partner], global.declaration.kind));
                }
            }
        }
        Ok(beginning)
    }
}
