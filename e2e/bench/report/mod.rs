//! The medians as Markdown, for docs/performance.md. A trial that did not run leaves gaps.

mod goodput;
mod probe;

use crate::Trial::{
    self, BurstFloor, BurstTrainer, BurstTrainerUnlimited, BurstTrainyard, SteadyTrainer, SteadyTrainyard,
};
use crate::samples::Samples;
use crate::{diagnosis, large_files, large_job, long_scripts, many_jobs, recovery};

const BURST: [Trial; 4] = [BurstFloor, BurstTrainyard, BurstTrainer, BurstTrainerUnlimited];
/// Each with its figure, its name in the chart, and its name in the table.
const COMPARED: [(&str, &str, &str); 6] = [
    ("burst_s", "Burst", "Until the last JobSet exists, s"),
    ("cpu_per_job_ms", "CPU", "CPU per job, ms"),
    ("idle_mib", "Idle memory", "Resident memory when idle, MiB"),
    ("peak_mib", "Peak memory", "Resident memory at its peak, MiB"),
    ("writes_per_job", "Writes", "Writes per job"),
    ("latency_ms", "Latency", "Submission to JobSet when idle, ms"),
];

pub fn of(samples: &Samples) -> String {
    [goodput::tables, targets, chart, comparison, growth, others, diagnoses, probe::tables, recoveries, files]
        .map(|part| part(samples))
        .join("\n")
}

fn recoveries(samples: &Samples) -> String {
    let rows = recovery::FIGURES.map(|(figure, words)| vec![words.into(), cell(samples, Trial::Recovery, figure)]);
    table(&["Measure", "Seconds"], rows)
}

fn files(samples: &Samples) -> String {
    let [few, many] = large_files::SIZES;
    let rows = large_files::CASES.map(|(name, _, field, _)| {
        let [short, long] = [few, many].map(|size| samples.median(Trial::LargeFiles, &format!("{size}_{field}_s")));
        let per_job = ratio(long, short).map(|it| it * few as f64 / many as f64);
        vec![name.into(), number(short), number(long), number(per_job)]
    });
    table(&["Command", &format!("{few} jobs, s"), &format!("{many} jobs, s"), "Ratio, per job"], rows)
}

/// Three digits, which is more than two runs agree in.
fn number(value: Option<f64>) -> String {
    value.map_or_else(String::new, |value| {
        let decimals = [100.0, 10.0].iter().filter(|limit| value.abs() < **limit && value.fract() != 0.0).count();
        format!("{value:.decimals$}")
    })
}

fn ratio(above: Option<f64>, below: Option<f64>) -> Option<f64> {
    Some(above? / below?)
}

/// The median, and the range if the runs differ.
fn cell(samples: &Samples, trial: Trial, figure: &str) -> String {
    let values = samples.of(trial, figure).unwrap_or_default().iter().copied();
    let [least, median, most] =
        [values.clone().reduce(f64::min), samples.median(trial, figure), values.reduce(f64::max)].map(number);
    if least == most { median } else { format!("{median} ({least}–{most})") }
}

fn table(head: &[&str], rows: impl IntoIterator<Item = Vec<String>>) -> String {
    let rows = rows.into_iter().map(|row| format!("| {} |\n", row.join(" | ")));
    [format!("| {} |\n{}|\n", head.join(" | "), "|---".repeat(head.len()))].into_iter().chain(rows).collect()
}

fn share_of_the_peer(samples: &Samples, figure: &str) -> Option<f64> {
    ratio(samples.median(BurstTrainyard, figure), samples.median(BurstTrainer, figure))
}

/// A figure of one trial.
type Figure<'a> = (Trial, &'a str);

fn targets(samples: &Samples) -> String {
    let row = |name: &str, (trial, figure): Figure, (base_trial, base): Figure, per: f64, limit: f64| {
        let value = ratio(samples.median(trial, figure), samples.median(base_trial, base)).map(|it| it / per);
        let holds = value.map_or("", |value| if value <= limit { "Yes" } else { "No" });
        let figures = [cell(samples, trial, figure), cell(samples, base_trial, base), number(value)];
        [vec![name.into()], figures.into(), vec![limit.to_string(), holds.into()]].concat()
    };
    let within = |name, trial, figure, base, limit| row(name, (trial, figure), (trial, base), 1.0, limit);
    let between = |name, figure, ours, other, limit| row(name, (ours, figure), (other, figure), 1.0, limit);
    let [few, many] = large_job::SIZES.map(|size| format!("{size}_cpu_s"));
    let work = large_job::SIZES[1] as f64 / large_job::SIZES[0] as f64;
    let [timed, weighed] = long_scripts::SIZES;
    let failover = format!("A new job's wait at a failover among {timed} long scripts, s; against kubectl's list");
    let peak = samples.median(Trial::LongScripts, "peak_mib");
    let holds = peak.map_or("", |peak| if peak <= 128.0 { "Yes" } else { "No" });
    let memory = [&format!("Peak memory at a failover among {weighed}, MiB"), &number(peak), "", "", "128 MiB", holds];
    let rows = [
        within(
            "Submission to JobSet at five jobs a second, median, ms; against idle",
            SteadyTrainyard,
            "median_ms",
            "idle_ms",
            1.5,
        ),
        between("The same; against Trainer", "median_ms", SteadyTrainyard, SteadyTrainer, 1.0),
        between("Its 99th percentile, ms; against Trainer", "p99_ms", SteadyTrainyard, SteadyTrainer, 1.0),
        between("A burst of 1000, s; against the floor", "burst_s", BurstTrainyard, BurstFloor, 1.25),
        between("CPU per job, ms; against Trainer", "cpu_per_job_ms", BurstTrainyard, BurstTrainer, 0.33),
        between("Idle memory, MiB; against Trainer", "idle_mib", BurstTrainyard, BurstTrainer, 0.5),
        between("Peak memory, MiB; against Trainer", "peak_mib", BurstTrainyard, BurstTrainer, 0.5),
        row(
            "CPU for a job of 5000 pods, s; against one of 1000, per pod",
            (Trial::LargeJob, &many),
            (Trial::LargeJob, &few),
            work,
            1.15,
        ),
        within(
            "A new job's wait after a restart among 10000, s; against kubectl's list",
            Trial::ManyJobs,
            "restart_s",
            "list_s",
            3.0,
        ),
        within(&failover, Trial::LongScripts, "wait_s", "list_s", 2.0),
        memory.map(Into::into).into(),
        within("Memory once they are deleted, MiB; against idle", Trial::LongScripts, "after_mib", "idle_mib", 2.0),
    ];
    table(&["Measure", "Trainyard", "Against", "Ratio", "At most", "Holds"], rows)
}

fn chart(samples: &Samples) -> String {
    let shares = COMPARED.iter().map(|(figure, ..)| Some(format!("{:.2}", share_of_the_peer(samples, figure)?)));
    let Some(shares) = shares.collect::<Option<Vec<_>>>() else { return String::new() };
    format!(
        "```mermaid\nxychart-beta horizontal\n  title \"Trainyard as a share of Kubeflow Trainer as shipped; less is better\"\n  \
         x-axis {:?}\n  y-axis 0 --> 1\n  bar [{}]\n```\n",
        COMPARED.map(|(_, name, _)| name),
        shares.join(", ")
    )
}

fn comparison(samples: &Samples) -> String {
    let row = |figure: &str, name: &str, share| {
        [vec![name.into()], BURST.map(|trial| cell(samples, trial, figure)).into(), vec![number(share)]].concat()
    };
    let mut rows = Vec::from(COMPARED.map(|(figure, _, name)| row(figure, name, share_of_the_peer(samples, figure))));
    let over_floor =
        BURST.map(|it| number(ratio(samples.median(it, "burst_s"), samples.median(BurstFloor, "burst_s"))));
    rows.insert(1, [vec!["The same, ÷ the floor".into()], over_floor.into(), vec![String::new()]].concat());
    table(&["Measure", "Floor", "Trainyard", "Trainer", "Trainer, unlimited", "Trainyard ÷ Trainer"], rows)
}

fn growth(samples: &Samples) -> String {
    let costs = [("cpu_s", "CPU, s"), ("growth_mib", "added memory, MiB")];
    let of_jobs = [&[("time_s", "until the last JobSet exists, s")], &costs[..]].concat();
    let times = [("time_s", "until all are made and started, s"), ("lag_s", "from then until the job is `Running`, s")];
    let of_pods = [&times[..], &costs, &[("status_writes", "status writes")]].concat();
    let mut rows = Vec::new();
    for (trial, what, sizes, figures) in
        [(Trial::ManyJobs, "jobs", many_jobs::SIZES, &of_jobs), (Trial::LargeJob, "pods", large_job::SIZES, &of_pods)]
    {
        for (figure, name) in figures {
            let [few, many] = sizes.map(|size| format!("{size}_{figure}"));
            let work = sizes[1] as f64 / sizes[0] as f64;
            let growth = ratio(samples.median(trial, &many), samples.median(trial, &few));
            rows.push(vec![
                format!("{} → {} {what}: {name}", sizes[0], sizes[1]),
                cell(samples, trial, &few),
                cell(samples, trial, &many),
                number(growth.map(|growth| growth / work)),
            ]);
        }
    }
    table(&["Measure", "Small", "Large", "Growth ÷ that of the work"], rows)
}

fn others(samples: &Samples) -> String {
    let [small_job, bare_job, slowest_small, slowest_bare] =
        ["small", "bare", "slowest_small", "slowest_bare"].map(|way| format!("{}_{way}_job_ms", large_job::SIZES[1]));
    let rows = [
        (
            Trial::LargeJob,
            "A small job's JobSet during the large one's churn, ms; against a bare client",
            &*small_job,
            &*bare_job,
        ),
        (Trial::LargeJob, "The slowest of each", &*slowest_small, &*slowest_bare),
        (Trial::LargeJob, "Writes in 70 s of a settled cluster, but for the lease", "settled_writes", ""),
        (Trial::Bystanders, "Peak memory with the bystanders, MiB; against before", "after_mib", "before_mib"),
        (Trial::Bystanders, "The peak of a restart among them", "restarted_mib", "before_mib"),
        (Trial::ManyJobs, "Peak memory of a restart among 10000 jobs, MiB", "restart_peak_mib", ""),
        (Trial::ManyJobs, "Its writes, with those for the new job", "restart_writes", ""),
        (Trial::LongScripts, "Peak memory while the long scripts are submitted, MiB", "submitting_peak_mib", ""),
    ];
    let row = |(trial, name, figure, base): (Trial, &str, &str, &str)| {
        let ratio = ratio(samples.median(trial, figure), samples.median(trial, base));
        vec![name.into(), cell(samples, trial, figure), cell(samples, trial, base), number(ratio)]
    };
    table(&["Measure", "Value", "Against", "Ratio"], rows.map(row))
}

fn diagnoses(samples: &Samples) -> String {
    let row = |case: &diagnosis::Case| {
        let time = cell(samples, Trial::Diagnosis, &format!("{}_s", case.evidence));
        vec![case.evidence.into(), format!("`{}`", case.reason), case.wait.as_secs().to_string(), time]
    };
    table(&["Evidence", "Reason", "Waits on purpose, s", "Fault to diagnosis, s"], diagnosis::CASES.iter().map(row))
}
