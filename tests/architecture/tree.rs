//! The modules of the crate, and the modules that their paths lead to.
//!
//! A module is named by its path, such as `trs::kernel`. The library's root is the empty name, the program's is `cli`,
//! and another crate is `::name`.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;

use crate::reading::{self, Module, Path};

#[derive(Clone, Default)]
pub(crate) struct Tree(BTreeMap<String, Module>);

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Import {
    pub(crate) from: String,
    pub(crate) to: String,
    /// Whether `to` has code that is used. Otherwise it is only named, or passes an item on.
    pub(crate) is_definition: bool,
}

#[derive(Clone)]
enum Meaning {
    Module(String),
    /// An item that this module defines.
    ItemOf(String),
}

pub(crate) fn is_within(module: &str, ancestor: &str) -> bool {
    module.strip_prefix(ancestor).is_some_and(|rest| rest.is_empty() || rest.starts_with("::"))
}

fn child(module: &str, name: &str) -> String {
    if module.is_empty() { name.into() } else { format!("{module}::{name}") }
}

fn source(module: &str) -> String {
    let stem = module.replace("::", "/");
    let files = match module {
        "" => vec!["lib.rs".into()],
        "cli" => vec!["cli/main.rs".into()],
        _ => vec![format!("{stem}.rs"), format!("{stem}/mod.rs")],
    };
    let read = |file| fs::read_to_string(format!("{}/src/{file}", env!("CARGO_MANIFEST_DIR"))).ok();
    files.into_iter().find_map(read).unwrap_or_else(|| panic!("{module} has no file"))
}

impl Tree {
    pub(crate) fn of_crate() -> Self {
        let mut tree = Self::default();
        ["", "cli"].into_iter().for_each(|root| tree.add(root, &source(root)));
        tree
    }

    /// Adds code to a module, and reads the modules that it declares.
    pub(crate) fn add(&mut self, module: &str, code: &str) {
        self.add_items(module, syn::parse_file(code).expect(module).items);
    }

    fn add_items(&mut self, module: &str, items: Vec<syn::Item>) {
        for declared in reading::read(items, self.0.entry(module.into()).or_default()) {
            let name = child(module, &declared.ident.to_string());
            match declared.content {
                Some((_, items)) => self.add_items(&name, items),
                None => self.add(&name, &source(&name)),
            }
        }
    }

    pub(crate) fn has(&self, module: &str) -> bool {
        self.0.contains_key(module)
    }

    pub(crate) fn modules(&self) -> impl Iterator<Item = &str> {
        self.0.keys().map(String::as_str)
    }

    /// Those that the code of some modules gives rise to.
    pub(crate) fn imports(&self, is_wanted: impl Fn(&str) -> bool) -> Vec<Import> {
        let mut imports = BTreeSet::new();
        let mut add = |from: &str, to: &str, is_definition| {
            imports.insert(Import { from: from.into(), to: to.into(), is_definition });
        };
        for (name, module) in self.0.iter().filter(|(name, _)| is_wanted(name)) {
            for path in module.paths.iter().chain(&module.globs) {
                let mut lookup = Lookup::new(self);
                for meaning in lookup.path(name, path) {
                    match meaning {
                        Meaning::ItemOf(owner) => add(name, &owner, true),
                        // A lone name is a variable that is spelled like a module.
                        Meaning::Module(_) if path.len() == 1 => {}
                        Meaning::Module(named) => add(name, &named, module.globs.contains(path)),
                    }
                }
                lookup.passed.iter().for_each(|passed| add(name, passed, false));
            }
            // Methods need no import, so they count as a part of their type. Those that another layer adds are for
            // users.
            for meaning in module.extended.iter().flat_map(|path| Lookup::new(self).path(name, path)) {
                if let Meaning::ItemOf(owner) = meaning
                    && owner.split("::").next() == name.split("::").next()
                {
                    add(&owner, name, true);
                }
            }
        }
        imports.into_iter().collect()
    }
}

struct Lookup<'a> {
    tree: &'a Tree,
    /// The modules whose `use` items were followed.
    passed: Vec<String>,
    /// The names that are being looked up, each in its module. Imports may form a cycle.
    open: Vec<(String, String)>,
}

impl<'a> Lookup<'a> {
    fn new(tree: &'a Tree) -> Self {
        Self { tree, passed: Vec::new(), open: Vec::new() }
    }

    /// A name may be both a module and a function, so a path may have several meanings.
    fn path(&mut self, module: &str, path: &Path) -> Vec<Meaning> {
        let mut meanings = match &*path[0] {
            "crate" if is_within(module, "cli") => vec![Meaning::Module("cli".into())],
            "crate" | "nestrel" => vec![Meaning::Module(String::new())],
            first => self.name(module, first),
        };
        if path.len() > 1 && meanings.is_empty() {
            return vec![Meaning::ItemOf(format!("::{}", path[0]))];
        }
        for name in &path[1..] {
            let modules = meanings.iter().filter_map(Meaning::module).collect::<Vec<_>>();
            if !modules.is_empty() {
                meanings = modules.into_iter().flat_map(|module| self.name(module, name)).collect();
            }
        }
        meanings
    }

    fn name(&mut self, module: &str, name: &str) -> Vec<Meaning> {
        let (own, key) = (&self.tree.0[module], (module.to_owned(), name.to_owned()));
        let below = match name {
            "self" => module.into(),
            "super" => module.rsplit_once("::").map_or("", |(parent, _)| parent).into(),
            _ => child(module, name),
        };
        let mut meanings = Vec::from_iter(self.tree.has(&below).then_some(Meaning::Module(below)));
        meanings.extend(own.defined.contains(name).then(|| Meaning::ItemOf(module.into())));
        if self.open.contains(&key) {
            return meanings;
        }
        self.open.push(key);
        for path in own.bound.get(name).into_iter().flatten() {
            self.passed.push(module.into());
            meanings.extend(self.path(module, path));
        }
        if meanings.is_empty() {
            meanings = self.through_globs(module, name);
        }
        self.open.pop();
        meanings
    }

    fn through_globs(&mut self, module: &str, name: &str) -> Vec<Meaning> {
        let key = (module.to_owned(), "*".to_owned());
        if self.open.contains(&key) {
            return Vec::new();
        }
        self.open.push(key);
        let sources: Vec<_> =
            self.tree.0[module].globs.iter().flat_map(|glob| self.path(module, glob)).collect();
        let meanings =
            sources.iter().filter_map(Meaning::module).flat_map(|source| self.name(source, name)).collect();
        self.open.pop();
        meanings
    }
}

impl Meaning {
    fn module(&self) -> Option<&str> {
        if let Self::Module(module) = self { Some(module) } else { None }
    }
}
