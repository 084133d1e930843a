//! The names and paths in the code of one module, apart from its tests.

use std::collections::{BTreeMap, BTreeSet};

use proc_macro2::{TokenStream, TokenTree};
use syn::fold::{self, Fold};
use syn::{Attribute, Item, ItemMod, Meta, Type, UseTree, Visibility};

pub(crate) type Path = Vec<String>;

#[derive(Clone, Default)]
pub(crate) struct Module {
    pub(crate) defined: BTreeSet<String>,
    /// By `use`. One in a function counts for the whole module.
    pub(crate) bound: BTreeMap<String, Vec<Path>>,
    pub(crate) globs: BTreeSet<Path>,
    pub(crate) paths: BTreeSet<Path>,
    /// The types to which it adds methods.
    pub(crate) extended: BTreeSet<Path>,
}

/// Gives the modules that the items declare.
pub(crate) fn read(items: Vec<Item>, module: &mut Module) -> Vec<ItemMod> {
    let mut reader = Reader { module, declared: Vec::new() };
    items.into_iter().for_each(|item| drop(reader.fold_item(item)));
    reader.declared
}

struct Reader<'a> {
    module: &'a mut Module,
    declared: Vec<ItemMod>,
}

fn segments(path: &syn::Path) -> Path {
    path.segments.iter().map(|segment| segment.ident.to_string()).collect()
}

fn is_for_tests(attributes: &[Attribute]) -> bool {
    attributes.iter().any(|attribute| {
        matches!(&attribute.meta, Meta::List(list) if list.path.is_ident("cfg") && list.tokens.to_string() == "test")
    })
}

impl Reader<'_> {
    fn bind(&mut self, name: String, path: Path) {
        self.module.paths.insert(path.clone());
        self.module.bound.entry(name).or_default().push(path);
    }

    fn read_use(&mut self, prefix: &[String], tree: &UseTree) {
        let with = |name: &syn::Ident| match name.to_string() {
            own if own == "self" && !prefix.is_empty() => prefix.to_vec(),
            name => [prefix, &[name]].concat(),
        };
        match tree {
            UseTree::Path(step) => self.read_use(&with(&step.ident), &step.tree),
            UseTree::Group(group) => group.items.iter().for_each(|tree| self.read_use(prefix, tree)),
            UseTree::Glob(_) => _ = self.module.globs.insert(prefix.to_vec()),
            UseTree::Rename(leaf) => self.bind(leaf.rename.to_string(), with(&leaf.ident)),
            UseTree::Name(leaf) => self.bind(with(&leaf.ident).pop().unwrap(), with(&leaf.ident)),
        }
    }

    /// The arguments of a macro need not be Rust, so any names with `::` between them are a path.
    fn read_tokens(&mut self, tokens: TokenStream) {
        let (mut paths, mut colons) = (Vec::<Path>::new(), 0);
        for token in tokens {
            match &token {
                TokenTree::Ident(name) => match paths.last_mut().filter(|_| colons == 2) {
                    Some(path) => path.push(name.to_string()),
                    None => paths.push(vec![name.to_string()]),
                },
                TokenTree::Group(group) => self.read_tokens(group.stream()),
                _ => {}
            }
            colons =
                if matches!(token, TokenTree::Punct(sign) if sign.as_char() == ':') { colons + 1 } else { 0 };
        }
        self.module.paths.extend(paths);
    }
}

impl Fold for Reader<'_> {
    fn fold_item(&mut self, item: Item) -> Item {
        let (attributes, name) = match &item {
            Item::Const(own) => (&own.attrs, Some(&own.ident)),
            Item::Enum(own) => (&own.attrs, Some(&own.ident)),
            Item::Fn(own) => (&own.attrs, Some(&own.sig.ident)),
            Item::Macro(own) => (&own.attrs, own.ident.as_ref()),
            Item::Static(own) => (&own.attrs, Some(&own.ident)),
            Item::Struct(own) => (&own.attrs, Some(&own.ident)),
            Item::Trait(own) => (&own.attrs, Some(&own.ident)),
            Item::Type(own) => (&own.attrs, Some(&own.ident)),
            Item::Union(own) => (&own.attrs, Some(&own.ident)),
            Item::Impl(own) => (&own.attrs, None),
            Item::Mod(own) => (&own.attrs, None),
            Item::Use(own) => (&own.attrs, None),
            _ => (&Vec::new(), None),
        };
        if is_for_tests(attributes) {
            return item;
        }
        self.module.defined.extend(name.map(ToString::to_string));
        match &item {
            Item::Use(own) => self.read_use(&[], &own.tree),
            Item::ExternCrate(own) => {
                _ = self.module.paths.insert(vec![own.ident.to_string(), "self".into()])
            }
            Item::Impl(own) => {
                if let (None, Type::Path(extended)) = (&own.trait_, &*own.self_ty) {
                    self.module.extended.insert(segments(&extended.path));
                }
            }
            Item::Mod(own) => {
                self.declared.push(own.clone());
                return item;
            }
            _ => {}
        }
        fold::fold_item(self, item)
    }

    fn fold_path(&mut self, path: syn::Path) -> syn::Path {
        self.module.paths.insert(segments(&path));
        fold::fold_path(self, path)
    }

    fn fold_macro(&mut self, call: syn::Macro) -> syn::Macro {
        self.read_tokens(call.tokens.clone());
        fold::fold_macro(self, call)
    }

    /// `pub(in path)` imports nothing.
    fn fold_visibility(&mut self, visibility: Visibility) -> Visibility {
        visibility
    }
}
