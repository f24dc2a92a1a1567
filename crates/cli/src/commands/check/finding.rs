//! What `trainyard check` found, and how it is shown as text and as JSON.

use std::collections::{BTreeSet, HashMap};
use std::ops::Range;
use std::rc::Rc;

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use serde_json::{Value, json};

use super::outline::Outline;
use crate::input::files::{Origin, Source, Unreadable};
use crate::input::objects::Fault;
use crate::terminal;

/// A longer message is cut, because it can quote a megabyte of a user's text.
const MAX_MESSAGE_BYTES: usize = 1024;
/// A longer line is not shown, because a whole JSON file can be one line.
const MAX_LINE_BYTES: usize = 4096;

struct Finding {
    is_error: bool,
    source: Rc<Source>,
    /// The line and the column, from 1.
    position: Option<(usize, usize)>,
    /// How many characters to mark.
    width: usize,
    object: Option<Origin>,
    fault: Fault,
    /// The job that was being rendered, if the field is in its runtime.
    job: Option<Origin>,
}

#[derive(Default)]
pub(super) struct Findings {
    all: Vec<Finding>,
    outlines: HashMap<*const Source, Outline>,
    /// What was reported of each object on its own: the file, the object's place, the field, the message, and whether
    /// it was an error.
    reported: BTreeSet<(*const Source, String, String, String, bool)>,
}

impl Findings {
    pub fn unreadable(&mut self, source: &Rc<Source>, Unreadable { message, fix, position }: Unreadable) {
        let fault = Fault::new("", format!("the file {message}"), fix);
        self.all.push(Finding {
            is_error: true,
            source: Rc::clone(source),
            position,
            width: 1,
            object: None,
            fault,
            job: None,
        });
    }

    pub fn add(&mut self, is_error: bool, object: &Origin, mut fault: Fault, job: Option<&Origin>) {
        let source = Rc::clone(&object.source);
        let key = |is_error| {
            (Rc::as_ptr(&source), object.place.clone(), fault.field.clone(), fault.message.clone(), is_error)
        };
        // Each job on a runtime would otherwise repeat what was reported of the runtime itself.
        if job.is_some() && (self.reported.contains(&key(true)) || self.reported.contains(&key(is_error))) {
            return;
        }
        if job.is_none() {
            self.reported.insert(key(is_error));
        }
        let outline = self.outlines.entry(Rc::as_ptr(&source)).or_insert_with(|| Outline::of(&source.text));
        let (position, width) = outline.find(&format!("{}.{}", object.place, fault.field)).unzip();
        if fault.message.len() > MAX_MESSAGE_BYTES {
            fault.message.replace_range(fault.message.floor_char_boundary(MAX_MESSAGE_BYTES).., "...");
        }
        let (object, job) = (Some(object.clone()), job.cloned());
        self.all.push(Finding { is_error, source, position, width: width.unwrap_or(1), object, fault, job });
    }

    pub fn is_empty(&self) -> bool {
        self.all.is_empty()
    }

    pub fn errors(&self) -> usize {
        self.all.iter().filter(|finding| finding.is_error).count()
    }

    fn in_order(&self) -> Vec<&Finding> {
        let mut sorted: Vec<_> = self.all.iter().collect();
        sorted.sort_by_key(|finding| (&finding.source.name, finding.position));
        sorted
    }

    pub fn to_text(&self, checked: usize) -> String {
        let count = |count: usize, noun: &str| format!("{count} {noun}{}", if count == 1 { "" } else { "s" });
        let (errors, warnings) = (count(self.errors(), "error"), count(self.all.len() - self.errors(), "warning"));
        let summary = match checked {
            0 if self.all.is_empty() => {
                "the files hold no TrainJob and no runtime; `trainyard convert` makes them from older jobs".into()
            }
            _ => format!("{} checked: {errors}, {warnings}", count(checked, "object")),
        };
        let excerpts: Vec<_> = self.in_order().into_iter().map(Finding::to_text).chain([summary]).collect();
        terminal::printable(&excerpts.join("\n\n")) + "\n"
    }

    pub fn to_json(&self, checked: usize) -> anyhow::Result<String> {
        let findings: Vec<_> = self.in_order().into_iter().map(Finding::to_json).collect();
        terminal::json(&json!({"refused": self.errors() > 0, "checked": checked, "findings": findings}))
    }
}

impl Finding {
    fn to_text(&self) -> String {
        let level = if self.is_error { Level::ERROR } else { Level::WARNING };
        let mut group = Group::with_title(level.primary_title(&self.fault.message));
        group = if let Some((number, line, marked)) = self.excerpt() {
            let snippet = Snippet::source(line).line_start(number).path(&self.source.name);
            group.element(snippet.annotation(AnnotationKind::Primary.span(marked)))
        } else {
            let file = annotate_snippets::Origin::path(&self.source.name);
            group.element(match self.position {
                Some((line, column)) => file.line(line).char_column(column),
                None => file,
            })
        };
        let place = self.object.as_ref().map(|it| format!("{} {:?}, {}", it.kind, it.name, self.fault.field));
        let notes =
            [("in", place), ("for", self.job.as_ref().map(Origin::to_string)), ("fix", Some(self.fault.fix.clone()))];
        let notes = notes.into_iter().filter_map(|(name, text)| Some(Level::NOTE.with_name(name).message(text?)));
        Renderer::plain().render(&[group.elements(notes)])
    }

    /// The line's number, its text, and the bytes to mark in it.
    fn excerpt(&self) -> Option<(usize, &str, Range<usize>)> {
        let (number, column) = self.position?;
        let line = self.source.line(number).filter(|it| it.len() <= MAX_LINE_BYTES)?;
        let byte_at = |index| line.char_indices().nth(index).map_or(line.len(), |(byte, _)| byte);
        let start = column.saturating_sub(1);
        Some((number, line, byte_at(start)..byte_at(start + self.width)))
    }

    fn to_json(&self) -> Value {
        let (line, column) = self.position.unzip();
        json!({
            "severity": if self.is_error { "error" } else { "warning" },
            "file": self.source.name,
            "line": line,
            "column": column,
            "kind": self.object.as_ref().map(|it| &it.kind),
            "name": self.object.as_ref().map(|it| &it.name),
            "field": self.object.as_ref().map(|_| &self.fault.field),
            "forJob": self.job.as_ref().map(|it| &it.name),
            "message": self.fault.message,
            "fix": self.fault.fix,
        })
    }
}
