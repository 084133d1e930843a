//! The English for steps of the transformations family.

use nestrel_proof::Page;

use crate::trs::kernel::transformations::Step;
use crate::trs::kernel::transformations::decoding::Roles;
use crate::trs::kernel::transformations::labelling::Label;
use crate::trs::kernel::transformations::lifting::Occurrences;
use crate::trs::kernel::{Evidence, Goal};

pub(super) fn explain(goal: &Goal, step: &Step, evidence: &Evidence, page: &mut Page) {
    let Goal::Terms(system) = goal else { return };
    match *step {
        Step::Uncurry(application) => {
            page.criterion(
                "Uncurrying",
                "Hirokawa, Middeldorp, Zankl: Uncurrying for Termination and Complexity, 2013",
            );
            page.paragraph(format!(
                "No left side applies a variable with {}. A symbol f that is applied to n arguments becomes f_n, in the \
                 rules and in their extensions by further arguments. The rules that make this change are added.",
                system.signature.name(application)
            ));
        }
        Step::Decode(Roles { active, mark, proper, ok, top }) => {
            page.criterion(
                "Undoing the context-sensitive encoding",
                "Giesl, Middeldorp: Transformation Techniques for Context-Sensitive Rewrite Systems, 2004",
            );
            let roles = [("active", active), ("mark", mark), ("proper", proper), ("ok", ok), ("top", top)];
            page.lines(
                "Every rule belongs to the complete encoding of a context-sensitive system, and the encoding terminates \
                 if that system does. These symbols have its five roles:",
                roles.map(|(role, symbol)| format!("{role}: {}", system.signature.name(symbol))),
            );
        }
        Step::RootLabel => {
            page.criterion("Root labelling", "Sternagel, Middeldorp: Root-Labeling, 2008");
            page.paragraph(
                "Each rule that may change its root is put directly under every symbol. Then each symbol is labelled \
                 with the roots of its arguments, for every choice of roots for the variables.",
);
            let Evidence::Labels(labels) = evidence else {
                unreachable!("the kernel gives each step its sort of evidence")
            };
            let meaning = |Label { symbol, roots, abbreviation }: &Label| {
                let name = abbreviation.as_ref()?;
                let roots: Vec<_> = roots.iter().map(|&root| system.signature.name(root)).collect();
                Some(format!("{name} = {}[{}]", system.signature.name(*symbol), roots.join(",")))
            };
            page.lines("Long names are abbreviated:", labels.iter().filter_map(meaning));
        }
        Step::Lift(symbol) => {
            let Evidence::Occurrences(Occurrences { signature, meanings }) = evidence else {
                unreachable!("the kernel gives each step its sort of evidence")
            };
            page.title = "Lifting frozen arguments".into();
            let name = signature.name(symbol);
            page.lines(
                format!(
                    "The rules are left-linear. No left side has {name} below its root, or looks into a frozen argument of \
                     it. These new symbols replace occurrences of it on right sides, and freeze what those do:"
                ),
                meanings.iter().map(|sides| sides.each_ref().map(|side| signature.show(side)).join(" = ")),
            );
            page.paragraph(format!(
                "The old rules of {name} stay, and each new symbol gets a copy of them, which is weak if they are. These \
                 equations map new terms to old ones, and each step from the image of a term is the image of a step from \
                 that term. An old term is its own image, so an infinite sequence gives one with the same strict steps."
            ));
        }
        Step::ForgetStrategy => {
            page.title = "Without the strategy".into();
            page.paragraph("It is enough to prove that the rules terminate wherever they are applied.");
        }
    }
}
