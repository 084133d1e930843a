//! C as it is written, before names and types are resolved.
//!
//! The parser has checked the grammar, the spelling of constants and how specifiers combine with each other. Every other
//! constraint is left to `semantics`. No tree is deeper than [`MAX_NESTING`](super::MAX_NESTING) levels of a few nodes each.

use std::sync::Arc;

use nestrel_base::{Error, ErrorKind, Place};

use crate::program::{Line, Operator};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Position {
    pub(crate) line: Line,
    pub(crate) column: u32,
    /// Within a standard header, the user's line that includes it.
    pub(crate) include: Option<Line>,
}

impl Position {
    pub(crate) fn error(self, files: &[Arc<str>], kind: ErrorKind, message: impl Into<String>) -> Error {
        let (line, column, message) = match self.include {
            Some(line) => (line, 1, format!("in this header, {}", message.into())),
            None => (self.line, self.column, message.into()),
        };
        Error::new(kind, message).at(Place::new(files[line.file].to_string(), line.number, column))
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Name<'a> {
    pub(crate) position: Position,
    pub(crate) text: &'a str,
}

/// A translation unit.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Unit<'a> {
    pub(crate) items: &'a [External<'a>],
    /// The typedef names at file scope, with those that were declared outside the text.
    pub(crate) type_names: &'a [&'a str],
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum External<'a> {
    Declaration(&'a Declaration<'a>),
    Function(&'a Function<'a>),
    Assertion(&'a Assertion<'a>),
    /// `asm("...");`
    Assembly(Position),
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Function<'a> {
    pub(crate) specifiers: Specifiers<'a>,
    /// It has a name, and its last layer is a function.
    pub(crate) declarator: Declarator<'a>,
    /// Those between `)` and `{` in a definition of the old style.
    pub(crate) parameter_declarations: &'a [Declaration<'a>],
    /// Its items have the scope of the parameters.
    pub(crate) body: Result<Block<'a>, Flaw<'a>>,
}

/// Why the body of a function has no tree: a syntax error, or nesting past the limit.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Flaw<'a> {
    pub(crate) position: Position,
    pub(crate) kind: ErrorKind,
    pub(crate) message: &'a str,
}

impl Flaw<'_> {
    pub(crate) fn error(self, files: &[Arc<str>]) -> Error {
        self.position.error(files, self.kind, self.message)
    }
}

/// `_Static_assert`
#[derive(Clone, Copy, Debug)]
pub(crate) struct Assertion<'a> {
    pub(crate) position: Position,
    pub(crate) condition: Expression<'a>,
    /// It may be empty.
    pub(crate) message: &'a str,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Declaration<'a> {
    pub(crate) specifiers: Specifiers<'a>,
    /// Each has a name. There are none in `struct s;` or `enum { a };`.
    pub(crate) declarators: &'a [(Declarator<'a>, Option<Initialiser<'a>>)],
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Specifiers<'a> {
    pub(crate) position: Position,
    pub(crate) storage: Option<Storage>,
    pub(crate) is_thread_local: bool,
    pub(crate) is_inline: bool,
    pub(crate) is_noreturn: bool,
    pub(crate) qualifiers: Qualifiers,
    pub(crate) base: Base<'a>,
    /// The operand of each `_Alignas`. `_Alignas(T)` is given as `_Alignas(_Alignof(T))`.
    pub(crate) alignments: &'a [Expression<'a>],
    /// Those that belong to what is declared. A struct, union or enumeration has its attributes itself.
    pub(crate) attributes: &'a [Attribute<'a>],
}

impl Specifiers<'_> {
    /// None at all.
    pub(super) fn new(position: Position) -> Self {
        Self {
            position,
            storage: None,
            is_thread_local: false,
            is_inline: false,
            is_noreturn: false,
            qualifiers: Qualifiers::default(),
            base: Base::Implicit,
            alignments: &[],
            attributes: &[],
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Storage {
    Auto,
    Register,
    Static,
    Extern,
    Typedef,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Qualifiers {
    pub(crate) is_const: bool,
    pub(crate) is_volatile: bool,
    pub(crate) is_restrict: bool,
    pub(crate) is_atomic: bool,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Base<'a> {
    /// No type is written, which means `int`.
    Implicit,
    Basic(Basic),
    /// `_Complex`, with the type of its parts.
    Complex(Basic),
    /// A typedef name that is in scope.
    Alias(Name<'a>),
    Record(&'a Record<'a>),
    Enumeration(&'a Enumeration<'a>),
    TypeOfExpression(&'a Expression<'a>),
    TypeOfType(&'a TypeName<'a>),
    /// `_Atomic(T)`
    Atomic(&'a TypeName<'a>),
    /// `__auto_type`. Its declaration has one declarator, which has no layers and an expression as its initialiser.
    Inferred,
    /// `__builtin_va_list`
    VaList,
    /// A name that is not declared, and stands where only a type can. A header that was not read may declare it.
    Unknown(Name<'a>),
}

/// A type that keywords name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Basic {
    Void,
    Bool,
    Char,
    SignedChar,
    UnsignedChar,
    Short,
    UnsignedShort,
    Int,
    UnsignedInt,
    Long,
    UnsignedLong,
    LongLong,
    UnsignedLongLong,
    Int128,
    UnsignedInt128,
    Float,
    Double,
    LongDouble,
    /// One of `_Float32`, `_Float128`, `_Decimal64` and their like, with its size in bytes, which is also its alignment.
    Extended(&'static str, u8),
}

impl Basic {
    /// The [`Extended`](Self::Extended) type that a keyword names.
    pub(super) fn extended(keyword: &str) -> Option<Self> {
        const SIZES: [(&str, u8); 9] = [
            ("_Float16", 2),
            ("_Float32", 4),
            ("_Float64", 8),
            ("_Float128", 16),
            ("_Float32x", 8),
            ("_Float64x", 16),
            ("_Decimal32", 4),
            ("_Decimal64", 8),
            ("_Decimal128", 16),
        ];
        SIZES.into_iter().find(|&(name, _)| name == keyword).map(|(name, size)| Self::Extended(name, size))
    }
}

/// A struct or a union.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Record<'a> {
    pub(crate) position: Position,
    pub(crate) is_union: bool,
    pub(crate) tag: Option<Name<'a>>,
    /// `None` unless it is defined here.
    pub(crate) members: Option<&'a [Member<'a>]>,
    /// Those after the keyword, and those after the `}`.
    pub(crate) attributes: &'a [Attribute<'a>],
    /// The greatest alignment of a member that `#pragma pack` allows at the `}`.
    pub(crate) packing: Option<u64>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Member<'a> {
    /// Each declarator comes with its width if it is a bit-field, and only then may lack a name. There are none for an
    /// anonymous struct or union, and for a declaration that declares no member.
    Fields(&'a Specifiers<'a>, &'a [(Declarator<'a>, Option<Expression<'a>>)]),
    Assertion(&'a Assertion<'a>),
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Enumeration<'a> {
    pub(crate) tag: Option<Name<'a>>,
    /// `None` unless it is defined here. Never empty.
    pub(crate) enumerators: Option<&'a [(Name<'a>, Option<Expression<'a>>)]>,
    pub(crate) attributes: &'a [Attribute<'a>],
}

/// One of `__attribute__((...))` or `[[gnu::...]]`. The other `[[...]]` mean nothing to a run, and are left out.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Attribute<'a> {
    /// Without the `__` that may stand around it.
    pub(crate) name: Name<'a>,
    /// A [`Form::Name`] here need not be declared, as in `mode(QI)`.
    pub(crate) arguments: &'a [Expression<'a>],
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Declarator<'a> {
    /// That of the name, or of where the name would stand.
    pub(crate) position: Position,
    pub(crate) name: Option<&'a str>,
    /// From the base outwards: `int *a[3]` has a pointer, and then an array.
    pub(crate) layers: &'a [Layer<'a>],
    /// Those before and after it.
    pub(crate) attributes: &'a [Attribute<'a>],
    /// Those within it: after a `*`, a `(` or a `[`. GCC may apply them to a part of the type.
    pub(crate) inner_attributes: &'a [Attribute<'a>],
    /// The name for the linker, or the register, in `asm("...")`.
    pub(crate) label: Option<&'a str>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Layer<'a> {
    Pointer(Qualifiers),
    Array { length: Length<'a>, qualifiers: Qualifiers, is_static: bool },
    Function(Parameters<'a>),
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Length<'a> {
    Absent,
    /// `[*]`
    Unspecified,
    Given(&'a Expression<'a>),
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Parameters<'a> {
    /// `(void)` is given as it is written, with one parameter.
    Prototype { parameters: &'a [TypeName<'a>], is_variadic: bool },
    /// `()`, or the names of the old style.
    Names(&'a [Name<'a>]),
}

/// A type name or a parameter. Only the latter may have a name or a storage class.
#[derive(Clone, Copy, Debug)]
pub(crate) struct TypeName<'a> {
    pub(crate) specifiers: Specifiers<'a>,
    pub(crate) declarator: Declarator<'a>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Initialiser<'a> {
    Single(&'a Expression<'a>),
    /// With the position of its `{`. It may be empty.
    List(Position, &'a [Element<'a>]),
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Element<'a> {
    pub(crate) designators: &'a [Designator<'a>],
    pub(crate) initialiser: Initialiser<'a>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Designator<'a> {
    Member(Name<'a>),
    Index(&'a Expression<'a>),
    /// `[first ... last]`
    Range(&'a [Expression<'a>; 2]),
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Expression<'a> {
    /// That of the operator for a [`Form::Binary`], and otherwise that of its first token.
    pub(crate) position: Position,
    pub(crate) is_parenthesised: bool,
    pub(crate) form: Form<'a>,
}

impl<'a> Expression<'a> {
    pub(super) fn new(position: Position, form: Form<'a>) -> Self {
        Self { position, is_parenthesised: false, form }
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Form<'a> {
    /// An integer or character constant. Its value lies within its type.
    Integer(i128, Basic),
    /// A floating constant, with the bits of an `f32` for [`Basic::Float`] and otherwise those of the nearest `f64`.
    Real(u64, Basic),
    /// Adjacent string literals, without the terminator.
    Text(&'a [u8]),
    /// The same, if one has `L`, `u` or `U`, with the type of the elements.
    WideText(&'a [u32], Basic),
    /// Also `__func__`, and the built-in functions whose arguments are all expressions.
    Name(&'a str),
    Unary(Unary, &'a Expression<'a>),
    Binary(Binary, &'a [Expression<'a>; 2]),
    /// `a, b, ...`, with at least two.
    Comma(&'a [Expression<'a>]),
    /// `a = b`, or with an operator `a += b`.
    Assign(Option<Operator>, &'a [Expression<'a>; 2]),
    /// `++a` with `Add`, and `--a` with `Subtract`.
    Prefix(Operator, &'a Expression<'a>),
    Postfix(Operator, &'a Expression<'a>),
    /// `a ? b : c`
    Choice(&'a [Expression<'a>; 3]),
    /// `a ?: b`
    OrElse(&'a [Expression<'a>; 2]),
    Index(&'a [Expression<'a>; 2]),
    Call(&'a Expression<'a>, &'a [Expression<'a>]),
    /// `a.name`
    Member(&'a Expression<'a>, &'a Name<'a>),
    /// `a->name`
    Arrow(&'a Expression<'a>, &'a Name<'a>),
    Cast(&'a TypeName<'a>, &'a Expression<'a>),
    CompoundLiteral(&'a TypeName<'a>, &'a [Element<'a>]),
    SizeOf(&'a Expression<'a>),
    SizeOfType(&'a TypeName<'a>),
    AlignOf(&'a Expression<'a>),
    AlignOfType(&'a TypeName<'a>),
    /// `_Generic`. `default` has no type.
    Generic(&'a Expression<'a>, &'a [(Option<&'a TypeName<'a>>, Expression<'a>)]),
    /// `({ ... })`
    Statements(&'a Block<'a>),
    /// `__builtin_offsetof`. The first designator is a member, and none is a range.
    OffsetOf(&'a TypeName<'a>, &'a [Designator<'a>]),
    /// `__builtin_va_arg`
    VaArg(&'a Expression<'a>, &'a TypeName<'a>),
    /// `__builtin_types_compatible_p`
    Compatible(&'a [TypeName<'a>; 2]),
    /// `&&label`
    LabelAddress(Name<'a>),
    /// Named so as to fit "... is not supported". Its type is not known.
    Unsupported(&'a str),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Unary {
    Plus,
    Minus,
    /// `~`
    Complement,
    /// `!`
    Not,
    Address,
    Dereference,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Binary {
    Arithmetic(Operator),
    Equal,
    Unequal,
    Less,
    AtMost,
    Greater,
    AtLeast,
    /// `&&`
    And,
    /// `||`
    Or,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Block<'a> {
    pub(crate) statements: &'a [Statement<'a>],
    /// That of its `}`.
    pub(crate) end: Position,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Statement<'a> {
    pub(crate) position: Position,
    pub(crate) action: Action<'a>,
}

/// A label stands in its block as a statement of its own. Where an `if`, a loop or a `switch` governs a statement with
/// labels, they are put into a block with it.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Action<'a> {
    Evaluate(&'a Expression<'a>),
    Declare(&'a Declaration<'a>),
    Assertion(&'a Assertion<'a>),
    /// A nested function. Its body is never a flaw, since that is then the outer function's.
    Function(&'a Function<'a>),
    Block(Block<'a>),
    /// A chain of `if` and `else if`, and its last `else`. What a condition declares is in scope to the chain's end.
    If(&'a [(Expression<'a>, Statement<'a>)], Option<&'a Statement<'a>>),
    Loop(&'a Loop<'a>),
    Switch(&'a Expression<'a>, &'a Statement<'a>),
    /// `case a:`, or `case a ... b:`.
    Case(&'a Expression<'a>, Option<&'a Expression<'a>>),
    Default,
    Label(&'a str),
    /// `__label__ a, b;` at the start of a block. These labels are the block's alone.
    LocalLabels(&'a [Name<'a>]),
    Goto(Name<'a>),
    /// `goto *a;`
    ComputedGoto(&'a Expression<'a>),
    Break,
    Continue,
    Return(Option<&'a Expression<'a>>),
    /// An `asm` statement, with its outputs and inputs.
    Assembly(&'a [Expression<'a>]),
    Nothing,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Loop<'a> {
    /// An expression, a declaration or an assertion.
    pub(crate) start: Option<Statement<'a>>,
    pub(crate) condition: Option<Expression<'a>>,
    pub(crate) step: Option<Expression<'a>>,
    pub(crate) body: Statement<'a>,
    /// It is a `do` loop.
    pub(crate) tests_last: bool,
}
