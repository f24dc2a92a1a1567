//! How the time of the commands that read files grows with a List of jobs.

use std::fs;
use std::process::Command;
use std::time::Instant;

use serde_json::{Value, json};
use trainyard_api::yaml;
use trainyard_e2e::{Json, Lab, example};

use crate::samples::Figures;

pub const SIZES: [usize; 2] = [500, 5000];
/// Each with its name in the table, its command, the field that each job gains, and its exit code.
pub const CASES: [(&str, &str, &str, i32); 3] = [
    ("`check`, all valid", "check", "metadata.labels", 0),
    ("`check`, an error in each", "check", "spec.misspelt", 1),
    ("`convert`, all of v2.1", "convert", "spec.labels", 0),
];

pub fn measure(lab: &Lab) -> Figures {
    let (mut figures, file, job) = (Figures::new(), tempfile::NamedTempFile::new().unwrap(), example("jax"));
    let program = lab.cluster_file("deployment/trainyard");
    for (_, command, field, code) in CASES {
        let job = job.clone().with(field, "{team: vision}");
        for size in SIZES {
            let items: Vec<Value> = (0..size).map(|it| job.clone().with("metadata.name", &format!("j{it}"))).collect();
            fs::write(&file, yaml::write(&json!({"kind": "List", "items": items})).unwrap()).unwrap();
            let start = Instant::now();
            let output = Command::new(&program).args([command, "-f"]).arg(file.path()).output().unwrap();
            figures.insert(format!("{size}_{field}_s"), start.elapsed().as_secs_f64());
            assert_eq!(output.status.code(), Some(code), "{command} with {field}");
        }
    }
    figures
}
