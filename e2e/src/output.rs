//! A running container's log, in the entries that a container runtime makes of it.

use std::fs::File;
use std::io::{BufRead, BufReader, Read, Write};

use k8s_openapi::jiff::{SignedDuration, Timestamp};
use serde_json::Value;

use crate::{Json, Lab};

const ENTRY_BYTES: u64 = 16 * 1024;

/// A line is held back until it ends, or fills an entry.
pub(crate) fn copy_as_entries(output: impl Read, mut log: File, age: SignedDuration) {
    let mut output = BufReader::new(output);
    loop {
        let mut text = Vec::new();
        let length = (&mut output).take(ENTRY_BYTES).read_until(b'\n', &mut text).unwrap();
        let (tag, end) = match text.last() {
            Some(b'\n') => ("F", ""),
            _ if length as u64 == ENTRY_BYTES => ("P", "\n"),
            _ => return,
        };
        let head = format!("{:.9} {tag} ", Timestamp::now() - age);
        log.write_all(&[head.as_bytes(), &text, end.as_bytes()].concat()).unwrap();
    }
}

impl Lab {
    pub(crate) fn open_log(&self, pod: &Value) -> File {
        File::options()
            .create(true)
            .append(true)
            .open(self.log_file(pod, pod.at("spec.containers.0"), "running"))
            .unwrap()
    }

    /// The running container printed this, this many seconds ago.
    pub fn kubelet_logs(&self, pod: &Value, ago: i64, text: &str) {
        copy_as_entries(text.as_bytes(), self.open_log(pod), SignedDuration::from_secs(ago));
    }

    /// How many logs of a job's pods the operator has asked for.
    pub fn log_reads(&self, job: &str) -> usize {
        self.calls_about(job).iter().filter(|call| call.starts_with("get pods")).count()
    }
}
