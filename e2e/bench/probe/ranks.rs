//! The operator while thousands of ranks report. The pods do not run, and `many_probes.py` reports with their tokens.

use std::io::Write;
use std::process::{Command, Stdio};
use std::thread;
use std::time::Duration;

use serde_json::json;
use trainyard_e2e::{CHECKOUT, Json, Kind, Lab, POD};

use crate::kubelet;
use crate::operator::Operator;
use crate::samples::Figures;
use crate::workload::{from_all_clients, running_job};

pub const SIZES: [usize; 2] = [1000, 5000];
const RANKS_PER_POD: usize = 8;
/// Each pod has reported by then, and its token has been reviewed.
const WARM_UP: Duration = Duration::from_secs(15);
const MEASURED: Duration = Duration::from_mins(1);

pub fn measure(lab: &Lab) -> Figures {
    lab.create(&lab.copy_of_runtime("torch").with(&format!("{POD}.nodeName"), "node0"));
    let mut operator = Operator::at_rest(lab);
    let mut all = Figures::new();
    let jobs = SIZES.map(|size| start(lab, size));
    operator.settle(|| true);
    // The larger job uses the memory that the smaller one has freed, so both count from here.
    let memory = operator.resident_mib();
    for (size, input) in SIZES.into_iter().zip(jobs) {
        let mut probes = Command::new(lab.client_tools().join("bin/python"));
        probes.arg(format!("{CHECKOUT}/e2e/python/many_probes.py")).stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut probes = probes.spawn().unwrap();
        writeln!(probes.stdin.as_ref().unwrap(), "{input}").unwrap();
        thread::sleep(WARM_UP);
        let cpu = operator.cpu_ms();
        let writes = operator.writes_within(MEASURED);
        let cpu = (operator.cpu_ms() - cpu) / 10.0 / MEASURED.as_secs_f64();
        let growth = operator.resident_mib() - memory;
        probes.stdin.take();
        let refused = String::from_utf8(probes.wait_with_output().unwrap().stdout).unwrap().trim().parse().unwrap();
        for (figure, value) in [("cpu_percent", cpu), ("growth_mib", growth), ("writes", writes), ("refused", refused)]
        {
            all.insert(format!("{size}_{figure}"), value);
        }
    }
    all
}

/// Returns the input for `many_probes.py`.
fn start(lab: &Lab, ranks: usize) -> String {
    let (name, count) = (format!("ranks{ranks}"), ranks / RANKS_PER_POD);
    lab.create(&running_job(&name, count));
    let pods = lab.wait_for_pending_pods(&name, count);
    let tokens = parking_lot::Mutex::new(vec![String::new(); count]);
    from_all_clients(lab, count, |lab, index| {
        kubelet::starts(lab, &pods[index]);
        let token = lab.token_of(&pods[index], "trainyard.dev/probe");
        tokens.lock()[index] = token;
    });
    lab.wait_for_state(&name, "Running");
    let files = lab.get(Kind::ConfigMap, &format!("{name}.probe"));
    json!({"authority": files.at("data")["ca.crt"], "tokens": tokens.into_inner(), "ranks": RANKS_PER_POD}).to_string()
}
