//! No crate has a circle of imports between its top-level modules, or between the folders within one folder.
#![cfg(test)]

mod graph;

use std::collections::VecDeque;
use std::fs;
use std::path::{Path, PathBuf};

use crate::graph::{Crate, Imports};

const WORKSPACE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../..");

/// The stages of `lifecycle`, in the order in which data flows through them.
const LIFECYCLE_STAGES: [&[&str]; 6] =
    [&["observed"], &["attempt"], &["detect"], &["diagnosis"], &["recovery"], &["actions", "status"]];

/// The directory of each of the product's crates.
fn crates() -> Vec<PathBuf> {
    let workspace = Path::new(WORKSPACE);
    let products = fs::read_dir(workspace.join("crates")).unwrap().map(|entry| entry.unwrap().path());
    products.filter(|path| path.is_dir()).collect()
}

/// The imports along the shortest way from one module to another, if there is a way.
fn shortest_way<'a>(imports: &'a Imports, start: &'a str, end: &str) -> Option<Vec<&'a str>> {
    let mut seen = Vec::new();
    let mut queue = VecDeque::from([(start, Vec::new())]);
    while let Some((module, way)) = queue.pop_front() {
        for (next, example) in imports.get(module).into_iter().flatten() {
            let way = [way.as_slice(), &[example.as_str()]].concat();
            if next == end {
                return Some(way);
            }
            if !seen.contains(&next) {
                seen.push(next);
                queue.push_back((next, way));
            }
        }
    }
    None
}

/// The imports that make up the shortest circle. It is empty if there is no circle.
fn shortest_circle(imports: &Imports) -> Vec<&str> {
    let circles = imports.keys().filter_map(|module| shortest_way(imports, module, module));
    circles.min_by_key(Vec::len).unwrap_or_default()
}

/// Each way by which a stage imports from a later one, directly or through other modules.
fn backward_imports<'a>(imports: &'a Imports, stages: &[&[&'a str]]) -> Vec<Vec<&'a str>> {
    let mut ways = Vec::new();
    for (index, stage) in stages.iter().enumerate() {
        for later in stages[index + 1..].concat() {
            ways.extend(stage.iter().filter_map(|module| shortest_way(imports, module, later)));
        }
    }
    ways
}

#[test]
fn no_crate_has_a_circle_of_imports() {
    let mut circles = Vec::new();
    for directory in crates() {
        let name = directory.file_name().unwrap().display();
        let imports = Crate::read(&directory.join("src")).imports();
        assert!(!imports.is_empty(), "no imports were found in {name}");
        circles.extend(shortest_circle(&imports).iter().map(|import| format!("{name}: {import}")));
    }
    assert!(circles.is_empty(), "these imports form a circle: {circles:#?}");
}

#[test]
fn each_stage_of_lifecycle_imports_only_from_earlier_stages() {
    let lifecycle = Crate::read(&Path::new(WORKSPACE).join("crates/lifecycle/src"));
    for stage in LIFECYCLE_STAGES.concat() {
        assert!(lifecycle.top_level_modules().contains(&stage), "lifecycle has no module {stage}");
    }
    let imports = lifecycle.imports();
    let ways = backward_imports(&imports, &LIFECYCLE_STAGES);
    assert!(ways.is_empty(), "these imports run against the flow of data: {ways:#?}");
}

fn imports_of(files: &[(&str, &str)]) -> Imports {
    let source = tempfile::tempdir().unwrap();
    for (name, text) in files {
        let file = source.path().join(name);
        fs::create_dir_all(file.parent().unwrap()).unwrap();
        fs::write(file, text).unwrap();
    }
    Crate::read(source.path()).imports()
}

/// A crate in which the folder `a` imports from the folder `b`, and `b/inner.rs` holds this text.
fn two_folders(inner: &str) -> Imports {
    imports_of(&[
        ("lib.rs", "mod a; mod b; pub use a::{A, A as Alias}; pub use a::more::*; fn start() { a::run() }"),
        ("a/mod.rs", "pub mod more; use crate::b::B; pub struct A; pub fn run() {}"),
        ("a/more.rs", "pub struct More;"),
        ("b/mod.rs", "mod inner; pub struct B;"),
        ("b/inner.rs", inner),
    ])
}

#[test]
fn a_circle_is_found_however_the_import_is_written() {
    assert_eq!(shortest_circle(&two_folders("use crate::a::A;")), ["a uses b::B", "b::inner uses a::A"]);
    for inner in [
        "use crate::{a::{self}, b::B};",
        "use crate::a::*;",
        "use super::super::a::A;",
        "use crate::A;",
        "use crate::Alias;",
        "use crate::More;",
        "use crate::start;",
        "use crate::*; fn f() { a::run() }",
        "fn f() { use crate::a::run; }",
        "fn f(_: Vec<crate::A>) {}",
        "fn f() { json!({key: [crate::a::run()]}); }",
        "mod inline { use super::super::super::A; }",
    ] {
        assert!(!shortest_circle(&two_folders(inner)).is_empty(), "{inner}");
    }
}

#[test]
fn comments_tests_other_crates_and_imports_within_a_folder_make_no_circle() {
    for inner in [
        "/// See [`crate::a::A`].\nconst TEXT: &str = \"crate::a::A\";",
        "#[cfg(test)] mod tests { use crate::a::A; }",
        "use other::a::A; use serde_json; fn f(a: u8) { serde_json::to_value(a); }",
        "use super::B; pub(in crate::b) fn f() {}",
    ] {
        assert_eq!(shortest_circle(&two_folders(inner)), [""; 0], "{inner}");
    }
}

#[test]
fn a_circle_is_found_between_the_folders_within_a_folder() {
    let imports = imports_of(&[
        ("lib.rs", "mod top;"),
        ("top/mod.rs", "mod a; mod b; use self::a::A;"),
        ("top/a/mod.rs", "use super::b::B; pub struct A;"),
        ("top/b/mod.rs", "use super::A; pub struct B;"),
    ]);
    assert_eq!(shortest_circle(&imports), ["top::a uses top::b::B", "top::b uses top::A"]);
}

#[test]
fn an_import_from_a_later_stage_is_found_also_through_a_module_between() {
    let imports = imports_of(&[(
        "lib.rs",
        "mod first { use crate::helper::Help; } mod helper { pub struct Help(crate::second::Second); } \
         mod second { pub struct Second; }",
    )]);
    let way = ["first uses helper::Help", "helper uses second::Second"];
    assert_eq!(backward_imports(&imports, &[&["first"], &["second"]]), [way]);
    assert!(backward_imports(&imports, &[&["second"], &["first"]]).is_empty());
}
