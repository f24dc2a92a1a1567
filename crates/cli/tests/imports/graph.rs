//! Reads which of a crate's modules import from which.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use proc_macro2::{TokenStream, TokenTree};
use syn::visit::{self, Visit};
use syn::{Attribute, Item, ItemMod, ItemUse, Macro, UseTree, Visibility};

/// A path from the crate's root, such as `["detect", "crash"]`. The root's own is empty.
type ModulePath = Vec<String>;

#[derive(Default)]
struct Module {
    /// True if the module is a folder, and false if it is one file or is written inline.
    is_folder: bool,
    /// The path behind each name that a `use` brings in.
    aliases: BTreeMap<String, ModulePath>,
    /// The path behind each `use path::*`.
    globs: Vec<ModulePath>,
    /// The names of the items that the module defines.
    items: Vec<String>,
    /// Every path that the module names. A path into another crate is here too, and resolves to nothing.
    references: Vec<ModulePath>,
}

/// A crate's modules, without those that only its tests have.
pub struct Crate {
    modules: BTreeMap<ModulePath, Module>,
}

/// For each module, the siblings that it imports from, each with one such import as an example.
pub type Imports = BTreeMap<String, BTreeMap<String, String>>;

impl Crate {
    pub fn read(source: &Path) -> Self {
        let mut modules = BTreeMap::new();
        let root = if source.join("lib.rs").exists() { "lib.rs" } else { "main.rs" };
        read_file(&source.join(root), source, &[], &mut modules);
        Self { modules }
    }

    pub fn top_level_modules(&self) -> Vec<&str> {
        self.modules.keys().filter(|path| path.len() == 1).map(|path| path[0].as_str()).collect()
    }

    /// The imports between the top-level modules, among which `lib.rs` counts, and between the folders within a folder.
    pub fn imports(&self) -> Imports {
        let mut imports = Imports::new();
        for (source, module) in &self.modules {
            for reference in &module.references {
                for target in self.providers(reference) {
                    if let Some((from, to)) = self.siblings(source, &target) {
                        let example = format!("{} uses {}", name(source), name(reference));
                        imports.entry(from).or_default().entry(to).or_insert(example);
                    }
                }
            }
        }
        imports
    }

    /// The two siblings that hold these two modules, if the rule covers that pair.
    fn siblings(&self, source: &[String], target: &[String]) -> Option<(String, String)> {
        let shared = source.iter().zip(target).take_while(|(left, right)| left == right).count();
        let [from, to] = [source, target].map(|path| &path[..path.len().min(shared + 1)]);
        let is_subfolder = |path: &[String]| path.len() > shared && self.modules[path].is_folder;
        let is_covered = shared == 0 || (is_subfolder(from) && is_subfolder(to));
        (is_covered && from != to).then(|| (name(from), name(to)))
    }

    /// The module that defines what a path names, and each module but the root that re-exports it on the way.
    fn providers(&self, path: &[String]) -> Vec<ModulePath> {
        let depth = (0..=path.len()).rfind(|depth| self.modules.contains_key(&path[..*depth])).unwrap();
        let (home, rest) = path.split_at(depth);
        let Some(item) = rest.first() else { return vec![home.to_vec()] };
        let module = &self.modules[home];
        if module.items.contains(item) {
            return vec![home.to_vec()];
        }
        let mut providers = match module.aliases.get(item) {
            // `use serde_json;` is an alias for itself.
            Some(target) if target.starts_with(&path[..=depth]) => Vec::new(),
            Some(target) => self.providers(&[target, &rest[1..]].concat()),
            None => module.globs.iter().flat_map(|glob| self.providers_behind_glob(glob, rest)).collect(),
        };
        if !providers.is_empty() && !home.is_empty() {
            providers.push(home.to_vec());
        }
        providers
    }

    /// Follows one glob but no further ones, because globs can form a circle of their own.
    fn providers_behind_glob(&self, glob: &[String], rest: &[String]) -> Vec<ModulePath> {
        let path = [glob, rest].concat();
        let has_name = self.modules.contains_key(&path[..=glob.len()])
            || self
                .modules
                .get(glob)
                .is_some_and(|it| it.items.contains(&rest[0]) || it.aliases.contains_key(&rest[0]));
        if has_name { self.providers(&path) } else { Vec::new() }
    }
}

fn name(path: &[String]) -> String {
    if path.is_empty() { "lib.rs".into() } else { path.join("::") }
}

/// `folder` is where the files of the module's children are.
fn read_file(file: &Path, folder: &Path, path: &[String], modules: &mut BTreeMap<ModulePath, Module>) {
    let text = fs::read_to_string(file).unwrap_or_else(|error| panic!("{}: {error}", file.display()));
    let syntax = syn::parse_file(&text).unwrap_or_else(|error| panic!("{}: {error}", file.display()));
    read_items(&syntax.items, folder, path, modules);
}

fn read_items(items: &[Item], folder: &Path, path: &[String], modules: &mut BTreeMap<ModulePath, Module>) {
    let mut reader = Reader { path, module: Module { is_folder: folder.is_dir(), ..Module::default() } };
    for item in items {
        match item {
            Item::Mod(child) if is_for_tests(&child.attrs) => {}
            Item::Mod(child) => read_child(child, folder, path, modules),
            item => {
                reader.module.items.extend(defined_name(item));
                reader.visit_item(item);
            }
        }
    }
    modules.insert(path.to_vec(), reader.module);
}

fn read_child(child: &ItemMod, parent: &Path, parent_path: &[String], modules: &mut BTreeMap<ModulePath, Module>) {
    let name = child.ident.to_string();
    let folder = parent.join(&name);
    let path = [parent_path, &[name]].concat();
    match &child.content {
        Some((_, items)) => read_items(items, &folder, &path, modules),
        None if folder.join("mod.rs").exists() => read_file(&folder.join("mod.rs"), &folder, &path, modules),
        None => read_file(&folder.with_extension("rs"), &folder, &path, modules),
    }
}

fn is_for_tests(attributes: &[Attribute]) -> bool {
    let is_cfg_test = |attribute: &Attribute| {
        attribute.path().is_ident("cfg") && attribute.parse_args::<syn::Ident>().is_ok_and(|name| name == "test")
    };
    attributes.iter().any(is_cfg_test)
}

fn defined_name(item: &Item) -> Option<String> {
    let name = match item {
        Item::Const(item) => &item.ident,
        Item::Enum(item) => &item.ident,
        Item::Fn(item) => &item.sig.ident,
        Item::Static(item) => &item.ident,
        Item::Struct(item) => &item.ident,
        Item::Trait(item) => &item.ident,
        Item::Type(item) => &item.ident,
        _ => return None,
    };
    Some(name.to_string())
}

/// Collects the paths in one module.
struct Reader<'a> {
    path: &'a [String],
    module: Module,
}

impl Reader<'_> {
    fn absolute(&self, written: &[String]) -> ModulePath {
        let mut path = self.path.to_vec();
        for segment in written {
            match segment.as_str() {
                "crate" => path.clear(),
                "super" => drop(path.pop()),
                "self" => {}
                _ => path.push(segment.clone()),
            }
        }
        path
    }

    /// A path of one name is a local, or else its `use` has been counted.
    fn add_reference(&mut self, written: &[String]) {
        if written.len() > 1 {
            self.module.references.push(self.absolute(written));
        }
    }

    fn read_use(&mut self, prefix: &[String], tree: &UseTree, is_import: bool) {
        let extended = |name: &syn::Ident| [prefix, &[name.to_string()]].concat();
        let (path, alias) = match tree {
            UseTree::Path(tree) => return self.read_use(&extended(&tree.ident), &tree.tree, is_import),
            UseTree::Group(group) => return group.items.iter().for_each(|it| self.read_use(prefix, it, is_import)),
            UseTree::Glob(_) => (self.absolute(prefix), None),
            UseTree::Name(tree) => {
                let path = self.absolute(&extended(&tree.ident));
                let alias = path.last().cloned();
                (path, alias)
            }
            UseTree::Rename(tree) => (self.absolute(&extended(&tree.ident)), Some(tree.rename.to_string())),
        };
        match alias {
            Some(alias) => drop(self.module.aliases.insert(alias, path.clone())),
            None => self.module.globs.push(path.clone()),
        }
        if is_import {
            self.module.references.push(path);
        }
    }

    /// A macro's arguments need not be Rust, so this takes every run of names that `::` joins.
    fn read_tokens(&mut self, tokens: TokenStream) {
        let mut path = Vec::new();
        let mut colons = 0;
        for token in tokens {
            if matches!(&token, TokenTree::Punct(punct) if punct.as_char() == ':') {
                colons += 1;
                continue;
            }
            if colons != 2 {
                self.add_reference(&std::mem::take(&mut path));
            }
            colons = 0;
            match token {
                TokenTree::Ident(name) => path.push(name.to_string()),
                TokenTree::Group(group) => self.read_tokens(group.stream()),
                TokenTree::Punct(_) | TokenTree::Literal(_) => {}
            }
        }
        self.add_reference(&path);
    }
}

impl Visit<'_> for Reader<'_> {
    fn visit_item_use(&mut self, item: &ItemUse) {
        // The root only passes on what it re-exports. The import is charged to the module that takes it from there.
        let is_reexport = self.path.is_empty() && !matches!(item.vis, Visibility::Inherited);
        if !is_for_tests(&item.attrs) {
            self.read_use(&[], &item.tree, !is_reexport);
        }
    }

    fn visit_path(&mut self, path: &syn::Path) {
        self.add_reference(&path.segments.iter().map(|segment| segment.ident.to_string()).collect::<Vec<_>>());
        visit::visit_path(self, path);
    }

    fn visit_macro(&mut self, invocation: &Macro) {
        self.read_tokens(invocation.tokens.clone());
        visit::visit_macro(self, invocation);
    }

    /// `pub(in crate::a)` names a module but imports nothing from it.
    fn visit_visibility(&mut self, _: &Visibility) {}
}
