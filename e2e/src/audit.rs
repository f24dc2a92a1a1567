//! The operator's calls, as the API server recorded them.

use std::fs;

use serde_json::Value;

use crate::{Json, Lab};

impl Lab {
    /// The lines of one of the cluster's files that hold this text.
    pub fn json_lines(&self, file: &str, text: &str) -> Vec<Value> {
        let log = fs::read_to_string(self.cluster_file(file)).unwrap();
        // The last line may be half written.
        let lines = log.split_inclusive('\n').filter(|line| line.ends_with('\n') && line.contains(text));
        lines.map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    /// The operator's calls about one job and its objects, refused ones too, each as `verb resource code`.
    pub fn calls_about(&self, job: &str) -> Vec<String> {
        let calls = self.json_lines("log/audit", &self.namespace).into_iter();
        // An Event has no name until it is stored.
        let concerns_job = |call: &Value| {
            let name = call.text("objectRef.name");
            name.is_empty()
                || name.strip_prefix(job).is_some_and(|rest| rest.is_empty() || rest.starts_with(['-', '.']))
        };
        let brief = |call: Value| {
            format!("{} {} {}", call.text("verb"), call.text("objectRef.resource"), call.at("responseStatus.code"))
        };
        calls.filter(concerns_job).map(brief).collect()
    }

    /// How many logs of a job's pods the operator has asked for.
    pub fn log_reads(&self, job: &str) -> usize {
        self.calls_about(job).iter().filter(|call| call.starts_with("get pods")).count()
    }
}
