//! The control constructs and built-in predicates whose behaviour is known.

use nestrel_proof::term::{Signature, Symbol};

use super::arithmetic::Test;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Builtin {
    True,
    Fail,
    Unify,
    Conjunction,
    Disjunction,
    /// `call/1` to `call/8`.
    Call,
    Cut,
    IfThen,
    SoftIfThen,
    Once,
    Not,
    FindAll,
    /// Ends the run, since nothing catches it.
    Stop,
    Is,
    /// A comparison of two values, and whether it has them the other way round.
    Compare(Test, bool),
    Type(Type),
    NotUnify,
    /// `==`, or with `false` its negation.
    Identical(bool),
    /// Succeeds or fails, and binds nothing.
    Order,
    /// Succeeds once, and binds nothing.
    Output,
    /// Output that calls a goal if its text says so.
    Format,
    Univ,
    Functor,
    Arg,
    /// Raises an error or has finitely many answers. It calls no goal, and leaves the program as it is.
    Opaque(Grounding),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Type {
    Var,
    Nonvar,
    Atom,
    Number,
    Integer,
    Float,
    Atomic,
    Compound,
    Callable,
    Ground,
    List,
}

/// When all arguments of an answer are ground.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Grounding {
    Never,
    Always,
    /// If one of the arguments at these indices is ground at the call.
    From(&'static [usize]),
}

/// What a symbol does as a goal, unless the program has clauses for it.
pub(crate) fn builtin(signature: &Signature, symbol: Symbol) -> Option<Builtin> {
    Some(match (signature.name(symbol), signature.arity(symbol)) {
        ("true", 0) => Builtin::True,
        ("fail" | "false", 0) => Builtin::Fail,
        ("=" | "unify_with_occurs_check", 2) => Builtin::Unify,
        ("','", 2) => Builtin::Conjunction,
        (";" | "'|'", 2) => Builtin::Disjunction,
        ("call", 1..=8) => Builtin::Call,
        ("!", 0) => Builtin::Cut,
        ("->", 2) => Builtin::IfThen,
        ("*->", 2) => Builtin::SoftIfThen,
        ("once", 1) => Builtin::Once,
        ("\\+" | "not", 1) => Builtin::Not,
        ("findall", 3) => Builtin::FindAll,
        ("halt", 0 | 1) | ("throw", 1) => Builtin::Stop,
        ("is", 2) => Builtin::Is,
        ("<", 2) => Builtin::Compare(Test::Less, false),
        (">", 2) => Builtin::Compare(Test::Less, true),
        ("=<", 2) => Builtin::Compare(Test::AtMost, false),
        (">=", 2) => Builtin::Compare(Test::AtMost, true),
        ("=:=", 2) => Builtin::Compare(Test::Equal, false),
        ("=\\=", 2) => Builtin::Compare(Test::Unequal, false),
        ("var", 1) => Builtin::Type(Type::Var),
        ("nonvar", 1) => Builtin::Type(Type::Nonvar),
        ("atom", 1) => Builtin::Type(Type::Atom),
        ("number", 1) => Builtin::Type(Type::Number),
        ("integer", 1) => Builtin::Type(Type::Integer),
        ("float", 1) => Builtin::Type(Type::Float),
        ("atomic", 1) => Builtin::Type(Type::Atomic),
        ("compound", 1) => Builtin::Type(Type::Compound),
        ("callable", 1) => Builtin::Type(Type::Callable),
        ("ground", 1) => Builtin::Type(Type::Ground),
        ("is_list", 1) => Builtin::Type(Type::List),
        ("\\=", 2) => Builtin::NotUnify,
        ("==", 2) => Builtin::Identical(true),
        ("\\==", 2) => Builtin::Identical(false),
        ("@<" | "@>" | "@=<" | "@>=", 2) => Builtin::Order,
        ("nl", 0) | ("write" | "writeln" | "writeq" | "write_canonical", 1) => Builtin::Output,
        ("format", 1 | 2) => Builtin::Format,
        ("=..", 2) => Builtin::Univ,
        ("functor", 3) => Builtin::Functor,
        ("arg", 3) => Builtin::Arg,
        ("compare", 3) | ("must_be", 2) | ("tab" | "put_char", 1) => Builtin::Opaque(Grounding::Never),
        ("copy_term" | "sort" | "msort" | "keysort", 2) => Builtin::Opaque(Grounding::From(&[0])),
        ("atom_codes" | "atom_chars" | "atom_length" | "atom_number" | "char_code" | "name", 2)
        | ("number_codes" | "number_chars", 2)
        | ("atom_concat" | "numbervars", 3)
        | ("sub_atom", 5) => Builtin::Opaque(Grounding::Always),
        _ => return None,
    })
}

/// Whether no clause can define the symbol. For any other, the program's own clauses count.
pub(crate) fn is_control(signature: &Signature, symbol: Symbol) -> bool {
    matches!(
        (signature.name(symbol), signature.arity(symbol)),
        ("true" | "fail" | "!", 0) | ("call" | "\\+", 1) | ("','" | ";" | "'|'" | "->" | "*->", 2)
    )
}

/// Whether the symbol evaluates its arguments, as a goal.
pub(crate) fn is_arithmetic(signature: &Signature, symbol: Symbol) -> bool {
    matches!(builtin(signature, symbol), Some(Builtin::Is | Builtin::Compare(..)))
}
