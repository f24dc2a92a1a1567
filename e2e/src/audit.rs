//! The operator's calls, as the API server recorded them.

use std::fs;

use serde_json::Value;

use crate::{Json, Lab};

impl Lab {
    /// The operator's calls about one job and its objects, refused ones too, each as `verb resource code`.
    pub fn calls_about(&self, job: &str) -> Vec<String> {
        let log = fs::read_to_string(self.connection.access.join("log/audit")).unwrap();
        // The last line may be half written.
        let lines = log.split_inclusive('\n').filter(|line| line.ends_with('\n') && line.contains(&self.namespace));
        let calls = lines.map(|line| serde_json::from_str::<Value>(line).unwrap());
        // An Event has no name until it is stored.
        let concerns_job = |call: &Value| {
            let name = call.text("objectRef.name");
            name.is_empty() || name.strip_prefix(job).is_some_and(|rest| rest.is_empty() || rest.starts_with('-'))
        };
        let brief = |call: Value| {
            format!("{} {} {}", call.text("verb"), call.text("objectRef.resource"), call.at("responseStatus.code"))
        };
        calls.filter(concerns_job).map(brief).collect()
    }
}
