//! The benchmark. It runs itself once for each trial, beside a fresh control plane, and then prints the medians.
#![expect(clippy::unwrap_used, clippy::panic, reason = "a panic is how a trial fails")]
#![expect(clippy::cast_precision_loss, reason = "no count here comes near 2^52")]

mod burst;
mod bystanders;
mod diagnosis;
mod goodput;
mod kubelet;
mod large_files;
mod large_job;
mod long_scripts;
mod many_jobs;
mod operator;
mod probe;
mod recovery;
mod report;
mod samples;
mod steady_load;
mod workload;

use std::path::Path;
use std::process::Command;
use std::{env, fs};

use strum::IntoEnumIterator;
use trainyard_e2e::{CHECKOUT, Lab};

use crate::samples::{Figures, Samples};

/// What one cluster is used for. The name of a burst or of a steady load ends with who serves it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, strum::Display, strum::EnumIter, strum::EnumString)]
#[strum(serialize_all = "kebab-case")]
enum Trial {
    BurstFloor,
    BurstTrainyard,
    BurstTrainer,
    BurstTrainerUnlimited,
    SteadyTrainyard,
    SteadyTrainer,
    Bystanders,
    Diagnosis,
    ManyJobs,
    LongScripts,
    LargeJob,
    LargeFiles,
    ProbeRanks,
    ProbeHangs,
    ProbeCost,
    ProbeAlarms,
    Recovery,
    Goodput,
}

impl Trial {
    fn runs_pods(self) -> bool {
        matches!(self, Self::ProbeHangs | Self::ProbeCost | Self::ProbeAlarms | Self::Recovery | Self::Goodput)
    }

    /// A cluster with no contender is that of the tests, with its three nodes.
    fn contender(self) -> String {
        if self.runs_pods() {
            return String::new();
        }
        let name = self.to_string();
        name.strip_prefix("burst-").or(name.strip_prefix("steady-")).unwrap_or("trainyard").into()
    }

    fn on_a_fresh_cluster(self) -> Figures {
        let (script, file) = (format!("{CHECKOUT}/e2e/cluster/cluster.sh"), tempfile::NamedTempFile::new().unwrap());
        let mut command = Command::new(&script);
        command.env("TRAINYARD_CONTENDER", self.contender());
        // Cargo's variables about this package would have the script's Cargo build everything anew.
        for (name, _) in
            env::vars().filter(|(name, _)| name.starts_with("CARGO_PKG_") || name.starts_with("CARGO_MANIFEST_"))
        {
            command.env_remove(name);
        }
        command.args(["during", &script, "near"]).arg(env::current_exe().unwrap());
        let status = command.args(["trial", &self.to_string()]).arg(file.path()).status().unwrap();
        assert!(status.success(), "the trial {self} failed");
        serde_json::from_reader(file).unwrap()
    }

    fn measure(self) -> Figures {
        let lab = if self.runs_pods() { Lab::alone_with_pods() } else { Lab::alone() };
        match self {
            Self::BurstFloor => burst::of_the_floor(&lab),
            Self::BurstTrainyard | Self::BurstTrainer | Self::BurstTrainerUnlimited => burst::of_an_operator(&lab),
            Self::Bystanders => bystanders::measure(&lab),
            Self::Diagnosis => diagnosis::measure(&lab),
            Self::LargeJob => large_job::measure(&lab),
            Self::LargeFiles => large_files::measure(&lab),
            Self::ProbeRanks => probe::ranks::measure(&lab),
            Self::ProbeHangs => probe::hangs::measure(&lab),
            Self::ProbeCost => probe::cost::measure(&lab),
            Self::ProbeAlarms => probe::alarms::measure(&lab),
            Self::Recovery => recovery::measure(&lab),
            Self::Goodput => goodput::measure(&lab),
            Self::ManyJobs => many_jobs::measure(&lab),
            Self::LongScripts => long_scripts::measure(&lab),
            Self::SteadyTrainyard | Self::SteadyTrainer => steady_load::measure(&lab),
        }
    }
}

/// The trials run round by round, so that a machine whose speed drifts favours nobody.
fn run(runs: &str, only: &str) {
    let runs = runs.parse().ok().filter(|&runs: &u8| runs > 0).unwrap_or_else(|| panic!("RUNS must be from 1 to 255"));
    let trials: Vec<_> = Trial::iter().filter(|trial| trial.to_string().contains(only)).collect();
    let names: Vec<_> = Trial::iter().map(|trial| trial.to_string()).collect();
    assert!(!trials.is_empty(), "ONLY must be a part of one of: {}", names.join(", "));
    let directory = Path::new(CHECKOUT).join("target/bench");
    fs::create_dir_all(&directory).unwrap();
    let mut samples = Samples::default();
    for round in 1..=runs {
        for &trial in &trials {
            eprintln!("==> Run {round} of {runs}: {trial}");
            samples.add(trial, trial.on_a_fresh_cluster());
            fs::write(directory.join("samples.json"), samples.to_json()).unwrap();
        }
    }
    let build = env::var("TRAINYARD_BUILD").unwrap_or_else(|_| "release".into());
    let report = format!("Trainyard's {build} build; runs: {runs}\n\n{}", report::of(&samples));
    fs::write(directory.join("report.md"), &report).unwrap();
    println!("{report}");
    eprintln!("==> This report and each run's figures are in target/bench");
}

fn main() {
    // Cargo adds the flag.
    let arguments: Vec<_> = env::args().skip(1).filter(|it| it != "--bench").collect();
    match arguments.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["run", runs, only] => run(runs, only),
        ["trial", name, file] => {
            let figures = name.parse::<Trial>().unwrap().measure();
            fs::write(file, serde_json::to_string_pretty(&figures).unwrap()).unwrap();
        }
        _ => eprintln!("the benchmark needs a cluster; use `make bench`"),
    }
}
