//! What there is to say about one converted object.

#[derive(Default)]
pub(super) struct Notes {
    /// What is dropped or rewritten, although the job runs as it did.
    pub warnings: Vec<String>,
    /// What cannot carry over, so that the job would run differently.
    pub refusals: Vec<String>,
    /// What the cluster or the image must have. Each is said once, however many jobs it is true of.
    pub requirements: Vec<String>,
}

impl Notes {
    pub fn warn(&mut self, field: &str, message: &str) {
        self.warnings.push(format!("{field}: {message}"));
    }

    pub fn refuse(&mut self, field: &str, message: &str, fix: &str) {
        self.refusals.push(format!("{field}: {message}\n  fix: {fix}"));
    }

    /// Warns that each of these fields below `parent` is dropped.
    pub fn drop_all<'a>(&mut self, parent: &str, fields: impl IntoIterator<Item = &'a String>, why: &str) {
        for field in fields {
            self.warn(format!("{parent}.{field}").trim_start_matches('.'), &format!("is dropped: {why}"));
        }
    }
}
