//! The links between the Markdown files. This test needs no cluster.
#![cfg(test)]

use std::fs;
use std::path::{Path, PathBuf};

use regex::Regex;
use trainyard_e2e::CHECKOUT;

fn pages() -> Vec<PathBuf> {
    let entries = ["", "docs"].into_iter().flat_map(|folder| Path::new(CHECKOUT).join(folder).read_dir().unwrap());
    let files = entries.map(|entry| entry.unwrap().path());
    files.filter(|file| file.extension().is_some_and(|extension| extension == "md")).collect()
}

/// A page without its code blocks, in which a comment would look like a heading.
fn prose_of(page: &Path) -> String {
    fs::read_to_string(page).unwrap().split("```").step_by(2).collect()
}

/// The anchors that GitHub gives to a page's headings.
fn anchors_of(page: &Path) -> Vec<String> {
    let anchor = |heading: &str| {
        let title = heading.trim_start_matches('#').trim().to_lowercase().replace(' ', "-");
        title.chars().filter(|character| character.is_alphanumeric() || "-_".contains(*character)).collect()
    };
    prose_of(page).lines().filter(|line| line.starts_with('#')).map(anchor).collect()
}

/// The targets of a page's links, except those on the web.
fn links_of(page: &Path) -> Vec<String> {
    let link = Regex::new(r"\]\(([^):]+)\)").unwrap();
    link.captures_iter(&prose_of(page)).map(|found| found[1].to_owned()).collect()
}

fn resolves(page: &Path, link: &str) -> bool {
    let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
    let target = if file.is_empty() { page.to_owned() } else { page.with_file_name(file) };
    target.exists() && (anchor.is_empty() || anchors_of(&target).iter().any(|known| known == anchor))
}

#[test]
fn every_relative_link_and_anchor_resolves() {
    let mut broken = Vec::new();
    for page in pages() {
        for link in links_of(&page).into_iter().filter(|link| !resolves(&page, link)) {
            broken.push(format!("{}: {link}", page.file_name().unwrap().display()));
        }
    }
    assert!(broken.is_empty(), "these links lead nowhere: {broken:#?}");
}

#[test]
fn the_readme_links_to_every_page_of_the_manual() {
    let links = links_of(&Path::new(CHECKOUT).join("README.md"));
    for page in pages().iter().filter(|page| page.parent().unwrap().ends_with("docs")) {
        let link = format!("docs/{}", page.file_name().unwrap().display());
        assert!(links.contains(&link), "README.md does not link to {link}");
    }
}
