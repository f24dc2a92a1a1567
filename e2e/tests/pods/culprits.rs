//! Crashes in which the pod to blame is not the first to fail, and causes that only the catalogue knows.

use serde_json::{Value, json};
use trainyard_e2e::{Json, Lab, assert_contains, busybox, example, with_setting};

use crate::causes::{assert_says, running, without_restarts};
use crate::crashes::{on_sigterm, start, with_grace};

/// A job of two real ranks under torchrun, which run `body` once they have met. A collective times out after 10 s.
fn two_ranks(body: &str) -> Value {
    let script = format!(
        "import datetime, time, torch.distributed as dist
dist.init_process_group('gloo')
dist.barrier()
group = dist.new_group(timeout=datetime.timedelta(seconds=10))
{body}"
    );
    let command = json!(["sh", "-c", "printf %s \"$0\" >/dev/shm/train.py; exec torchrun /dev/shm/train.py", script]);
    let trainer = json!({"numNodes": 2, "numProcPerNode": 1, "command": command});
    with_setting(example("torch").with("spec.trainer", &trainer.to_string()), "max-restarts", "0")
}

#[test]
fn a_rank_that_is_busy_while_the_other_times_out_is_the_culprit() {
    let lab = Lab::with_busy_pods();
    lab.create(&two_ranks(
        "if dist.get_rank() == 0:\n    print('tokenizing', flush=True)\n    time.sleep(600)\ndist.barrier(group)",
    ));
    let job = lab.wait_for_failure("j", "CollectiveTimeout");
    assert!(job.text("status.diagnosis.pods.0").starts_with("j-node-0-0-"), "{job}");
    assert_says(&job, "Failed", "(rank 0) was still running, and had printed no error, so it probably kept the others");
    assert_eq!(job.at("status.diagnosis.rank"), 0);
    assert_contains(&lab.logs(&["--rank", "0"]).unwrap(), "[rank 0] tokenizing\n");
}

#[test]
fn a_rank_whose_finally_block_makes_it_exit_last_is_the_culprit() {
    let lab = Lab::with_busy_pods();
    let body = "import signal
def load_batch():
    return {}['label']
try:
    if dist.get_rank() == 1:
        load_batch()
    dist.barrier(group)
finally:
    if dist.get_rank() == 1:
        is_stopped = []
        signal.signal(signal.SIGTERM, lambda *_: is_stopped.append(True))
        while not is_stopped:
            time.sleep(0.1)";
    lab.create(&two_ranks(body));
    let job = lab.wait_for_failure("j", "ContainerFailed");
    assert!(job.text("status.diagnosis.pods.0").starts_with("j-node-0-1-"), "{job}");
    assert_eq!(
        json!([job.at("status.diagnosis.rank"), job.at("status.diagnosis.location")]),
        json!([1, "train.py:7 in load_batch"])
    );
    assert_contains(&lab.why(&["j", "-n", &lab.namespace]).unwrap(), "| [rank1]: KeyError: 'label'\n");
}

#[test]
fn a_native_abort_in_a_terminating_pod_is_found_behind_the_launchers_summary() {
    let lab = Lab::with_pods();
    let pods = start(&lab, &with_grace(without_restarts(&lab)), 2);
    let abort = "echo \"terminate called after throwing an instance of 'c10::DistBackendError'\"; \
        echo '  what():  CUDA error: uncorrectable ECC error encountered'; for i in $(seq 60); do echo \"frame #$i: c10::Error::Error() + 0x96 (0x7f3a1c4b9446)\"; done; \
        echo 'E0314 api.py:869] failed (exitcode: -6) local_rank: 0 (pid: 71)'; exit 1";
    on_sigterm(&lab, &pods[1], abort);
    lab.tell(&pods[0], "echo 'ncclRemoteError: remote process exited or there was a network error'; exit 134");
    let job = lab.wait_for_failure("j", "GpuHardwareError");
    let (pod, node) = (pods[1].text("metadata.name"), pods[1].text("spec.nodeName"));
    assert_says(
        &job,
        "Failed",
        &format!("pod {pod} on node {node} exited with code 1: a GPU had an uncorrectable ECC error"),
    );
    assert_eq!([job.text("status.diagnosis.pods.0"), job.text("status.lastFailure.class")], [pod, "node"]);
}

#[test]
fn a_signal_is_named_and_so_is_the_line_that_the_fault_handler_shows() {
    let crash = json!(["python", "-X", "faulthandler", "-c", "import ctypes\nctypes.string_at(0)"]);
    let cases = [
        ("NativeCrash", running(&crash), "(SIGSEGV) in native code (at <string>:2)"),
        ("ProcessKilled", busybox(1, "timeout -s KILL 1 sleep 600; exit $?"), "killed by SIGKILL"),
    ];
    Lab::with_pods().side_by_side(cases, |lab, (reason, job, words)| {
        lab.submit_with(&without_restarts(lab), job);
        assert_says(&lab.diagnosed_as_failed(reason), "Failed", words);
    });
}

#[test]
fn a_clusters_own_cause_is_found() {
    let lab = Lab::alone_with_pods();
    let cause = "{reason: LustreEvicted, class: node, message: it lost Lustre, fix: have it remounted, patterns: ['client * evicted']}";
    let _configured = lab.configure(&format!("{{causes: [{cause}]}}"));
    lab.submit_with(&without_restarts(&lab), busybox(1, "echo 'LustreError: client 7 evicted'; exit 5"));
    let job = lab.wait_for_failure("j", "LustreEvicted");
    assert_eq!(job.text("status.diagnosis.hint"), "have it remounted");
    assert_eq!(lab.why_as_json("j").text("diagnosis.reason"), "LustreEvicted");
}
