//! `trainyard convert`: the jobs of the older operators become TrainJobs, and the objects of Kubeflow Trainer v2.0 and
//! v2.1 are brought up to date.

mod json;
mod notes;
mod trainer;
mod v1;

use std::collections::BTreeSet;
use std::process::ExitCode;

use anyhow::{Result, ensure};
use clap::Args;
use serde_json::Value;
use trainyard_api::configuration::Defaults;
use trainyard_api::yaml;

use self::notes::Notes;
use self::trainer::KnownRuntimes;
use super::check::{self, Jobs};
use crate::input::files::{Document, Files, Source};
use crate::terminal;

#[derive(Args)]
#[command(mut_arg("paths", |it| it.help("Files or directories that hold the jobs and runtimes; - for standard input")))]
pub struct Options {
    #[command(flatten)]
    files: Files,
}

/// Prints nothing unless every object converts, so that a pipe never gets half of them.
pub fn run(options: &Options) -> Result<ExitCode> {
    let mut documents = Vec::new();
    for source in options.files.read()? {
        documents.extend(source.documents().map_err(|error| error.into_error(&source))?);
    }
    let is_ours = |document: &Document| v1::is_job(document) || trainer::is_object(document);
    ensure!(documents.iter().any(is_ours), "the files hold no {}, and no TrainJob or runtime", v1::kinds());
    let runtimes = KnownRuntimes::with(&documents)?;
    let old_names = v1::OldNames::of(&documents);

    let (mut output, mut requirements) = (Vec::new(), BTreeSet::new());
    let (mut stored, mut new) = (Vec::new(), Vec::new());
    let mut is_refused = false;
    for document in documents {
        let (origin, mut notes) = (document.origin.clone(), Notes::default());
        // A job that a cluster has admitted may have ended long ago, and need not be fit to submit today.
        let sources = if trainer::is_stored_job(&document) { &mut stored } else { &mut new };
        let is_converted = is_ours(&document);
        let objects = if is_converted {
            convert(document, &runtimes, &mut notes).unwrap_or_else(|error| {
                notes.refusals.push(format!("{error:#}"));
                Vec::new()
            })
        } else {
            old_names.refuse_in(&document, &mut notes);
            vec![document.value]
        };
        is_refused |= !notes.refusals.is_empty();
        let (level, said) =
            if notes.refusals.is_empty() { ("warning", &notes.warnings) } else { ("error", &notes.refusals) };
        for note in said {
            terminal::print(&format!("{level}: {note}\n   in: {origin}"));
        }
        if notes.refusals.is_empty() {
            requirements.extend(notes.requirements);
            let text = objects.iter().map(yaml::write).collect::<Result<Vec<_>, _>>()?.join("---\n");
            if is_converted {
                sources.push(Source::read(&format!("{origin}, converted"), text.as_bytes())?);
            }
            output.push(text);
        }
    }
    for (sources, jobs) in [(stored, Jobs::Stored), (new, Jobs::NewOnAnyRuntime)] {
        is_refused |= !check::passes(&sources, &Defaults::default(), jobs)?;
    }
    if is_refused {
        return Ok(ExitCode::FAILURE);
    }
    for requirement in requirements {
        terminal::note(&requirement);
    }
    terminal::output(&output.join("---\n"))?;
    Ok(ExitCode::SUCCESS)
}

fn convert(mut document: Document, runtimes: &KnownRuntimes, notes: &mut Notes) -> Result<Vec<Value>> {
    json::quote_fractions(&mut document.value);
    if trainer::is_object(&document) {
        Ok(vec![trainer::upgrade(document, runtimes, notes)?])
    } else {
        v1::convert(document, notes)
    }
}
