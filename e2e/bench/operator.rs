//! The operator from outside: its process in `/proc`, and its calls in the API server's audit log.

use std::fs::{self, File};
use std::io::{BufRead, BufReader};
use std::time::{Duration, Instant};
use std::{env, mem, thread};

use serde_json::Value;
use trainyard_e2e::{Json, Lab};

/// Linux counts a process's time in these, whatever its own clock.
const TICK_MS: f64 = 10.0;
/// Longer than any write is held back.
pub const QUIET: Duration = Duration::from_secs(6);
const PATIENCE: Duration = Duration::from_mins(15);

pub struct Operator<'a> {
    lab: &'a Lab,
    audit: BufReader<File>,
    unfinished_line: String,
    writes: u32,
}

impl<'a> Operator<'a> {
    /// Returns once it leads and has nothing left to do.
    pub fn at_rest(lab: &'a Lab) -> Self {
        let audit = BufReader::new(File::open(lab.cluster_file("log/audit")).unwrap());
        let mut operator = Self { lab, audit, unfinished_line: String::new(), writes: 0 };
        lab.wait("a leader", || {
            let holders = lab.kubectl("get leases --namespace=kubeflow-system -o jsonpath={..holderIdentity}");
            (!holders.is_empty()).then_some(())
        });
        operator.settle(|| true);
        operator
    }

    fn process_path(&self, name: &str) -> String {
        let id = fs::read_to_string(self.lab.cluster_file("deployment.inner.pid")).unwrap();
        format!("{}/{}/{name}", env::var("TRAINYARD_PROC").unwrap(), id.trim())
    }

    fn process_file(&self, name: &str) -> String {
        fs::read_to_string(self.process_path(name)).unwrap()
    }

    /// Has the kernel count the peak of its memory from now on.
    pub fn reset_peak(&self) {
        fs::write(self.process_path("clear_refs"), "5").unwrap();
    }

    /// The milliseconds in a field of its `stat`, by the number that proc(5) gives it.
    fn time_in_stat(&self, field: usize) -> f64 {
        let stat = self.process_file("stat");
        stat.rsplit_once(") ").unwrap().1.split(' ').nth(field - 3).unwrap().parse::<f64>().unwrap() * TICK_MS
    }

    /// In the program and in the kernel, over all its threads.
    pub fn cpu_ms(&self) -> f64 {
        self.time_in_stat(14) + self.time_in_stat(15)
    }

    /// Since its process was launched.
    pub fn age_s(&self) -> f64 {
        let uptime = fs::read_to_string("/proc/uptime").unwrap();
        uptime.split(' ').next().unwrap().parse::<f64>().unwrap() - self.time_in_stat(22) / 1000.0
    }

    /// With the pages of its program and libraries.
    pub fn resident_mib(&self) -> f64 {
        self.memory("VmRSS:")
    }

    pub fn peak_mib(&self) -> f64 {
        self.memory("VmHWM:")
    }

    fn memory(&self, field: &str) -> f64 {
        let status = self.process_file("status");
        let kib = status.split_whitespace().skip_while(|word| *word != field).nth(1).unwrap();
        kib.parse::<f64>().unwrap() / 1024.0
    }

    /// All so far, refused ones too, but for those of its lease.
    pub fn writes(&mut self) -> f64 {
        while self.audit.read_line(&mut self.unfinished_line).unwrap() > 0 && self.unfinished_line.ends_with('\n') {
            let call: Value = serde_json::from_str(&mem::take(&mut self.unfinished_line)).unwrap();
            let is_read = ["get", "list", "watch"].contains(&call.text("verb"));
            self.writes += u32::from(!is_read && call.text("objectRef.resource") != "leases");
        }
        self.writes.into()
    }

    /// Waits until its writes have ceased and `is_done` holds, which is asked only then, since asking loads the server.
    pub fn settle(&mut self, is_done: impl Fn() -> bool) {
        let (began, mut known, mut since) = (Instant::now(), self.writes(), Instant::now());
        loop {
            assert!(began.elapsed() < PATIENCE, "the operator does not settle");
            thread::sleep(Duration::from_millis(500));
            let writes = self.writes();
            if writes > known {
                (known, since) = (writes, Instant::now());
            } else if since.elapsed() >= QUIET {
                if is_done() {
                    return;
                }
                since = Instant::now();
            }
        }
    }

    /// The writes that it makes while nothing happens for this long.
    pub fn writes_within(&mut self, time: Duration) -> f64 {
        let before = self.writes();
        thread::sleep(time);
        self.writes() - before
    }
}
