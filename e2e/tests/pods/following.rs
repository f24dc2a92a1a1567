//! `submit`, `logs --follow` and `wait` follow a job to its end.

use serde_json::Value;
use trainyard_e2e::{
    BUSYBOX, Exit, JOB, Json, Kind, Lab, OBEY, POD, assert_contains, busybox, folder, obedient, with_setting,
};

fn numbered(word: &str, last: usize) -> impl Iterator<Item = String> {
    (1..=last).map(move |number| format!("{word} {number}"))
}

fn count_to(lab: &Lab, pods: &[Value], word: &str, last: usize) {
    for pod in pods {
        lab.tell(pod, &format!("seq {last} | sed 's/^/{word} /'"));
        lab.wait_for_log(pod, &format!("{word} {last}\n"));
    }
}

#[track_caller]
fn assert_each_rank_printed(exit: &Exit, expected: impl Iterator<Item = String>) {
    let expected: Vec<_> = expected.collect();
    assert!(["rank 0", "rank 1"].iter().all(|rank| exit.lines_of(rank) == expected), "{exit:#?}");
}

#[test]
fn no_line_is_lost_or_doubled_across_dropped_connections_and_a_restart_meanwhile() {
    let lab = Lab::with_pods();
    let (user, folder) = (lab.user_with("edit"), folder(&[]));
    let relay = user.through_relay();
    let mut run =
        user.start(folder.path(), &format!("submit --name j --image {BUSYBOX} --nodes 2"), &["sh", "-c", OBEY]);
    let pods = lab.wait_until_running("j", 2);
    count_to(&lab, &pods, "a", 2000);
    run.wait_for("[rank 1] a 1\n");
    relay.cut();
    count_to(&lab, &pods, "b", 2000);
    run.wait_for("will keep trying");
    relay.mend();
    run.wait_for("[rank 0] b 2000\n");
    run.wait_for("[rank 1] b 2000\n");

    // These pods go while the command is cut off, so only the kept logs have their last lines.
    relay.cut();
    count_to(&lab, &pods, "c", 50);
    lab.tell(&pods[1], "exit 3");
    let pods = lab.running_pods_of_attempt("j", 1, 2);
    relay.mend();
    run.wait_for("[rank 1] c 50\n");
    count_to(&lab, &pods, "d", 2000);
    lab.finish(&pods);
    let exit = run.end();
    exit.expect(0, "(restarts: 1)");
    for rank in ["rank 0", "rank 1"] {
        for (word, last) in [("a", 2000), ("b", 2000), ("c", 50), ("d", 2000)] {
            let lines: Vec<_> = exit.lines_of(rank).into_iter().filter(|line| line.starts_with(word)).collect();
            // Only the log of the pod that failed is sure to be kept.
            let is_excused =
                (rank, word) == ("rank 0", "c") && lines.is_empty() && exit.errors.contains("may be missing");
            assert!(is_excused || lines == numbered(word, last).collect::<Vec<_>>(), "{rank}, {word}: {exit:#?}");
        }
    }
}

#[test]
fn a_read_that_begins_within_a_long_progress_bar_goes_on_to_the_next_line() {
    let lab = Lab::with_pods();
    let (user, folder) = (lab.user_with("edit"), folder(&[]));
    let relay = user.through_relay();
    lab.create(&obedient(1));
    let pods = lab.wait_until_running("j", 1);
    let mut run = user.start(folder.path(), "logs -f j", &[]);
    // The bar must be drawn over several seconds, in pieces that the node stores apart.
    lab.tell(&pods[0], r"for part in 1 2 3 4; do sleep 1; printf '%20000s\r' $part; done; echo bar; echo after");
    run.wait_for("[rank 0] after\n");
    relay.cut();
    lab.tell(&pods[0], "echo last; exit 0");
    relay.mend();
    assert_eq!(run.end().expect(0, ""), "[rank 0] bar\n[rank 0] after\n[rank 0] last\n");
}

#[test]
fn each_attempt_of_a_job_that_dies_at_once_is_printed_and_then_the_cause_and_the_fix() {
    let lab = Lab::with_pods();
    let script = "echo attempt $TRAINYARD_ATTEMPT; echo \"ModuleNotFoundError: No module named 'absent'\"; exit 1";
    let (user, folder) = (lab.user_with("edit"), folder(&[("train.sh", script)]));
    let flags = format!("submit --name j --image {BUSYBOX} --set max-restarts=2");
    let exit = user.start(folder.path(), &flags, &["sh", "train.sh"]).end();
    exit.expect(1, "\nCause\n  MissingPythonModule: ");
    assert_contains(&exit.errors, "\nFix\n  use an image that has it");
    // A later reader gets the same from the kept logs.
    for exit in [exit, user.run("logs --follow j")] {
        let mut attempts: Vec<_> =
            exit.lines_of("rank 0").into_iter().filter_map(|it| it.strip_prefix("attempt ")).collect();
        attempts.sort_unstable();
        assert_eq!((exit.code, attempts, exit.output.lines().count()), (1, vec!["0", "1", "2"], 6), "{exit:#?}");
    }
    user.run("wait j").expect(1, "MissingPythonModule");
}

#[test]
fn a_waiting_job_says_why_ctrl_c_detaches_and_the_others_take_it_up() {
    let lab = Lab::with_pods();
    lab.create(&lab.quick_runtime().with(&format!("{POD}.schedulingGates"), "[{name: example.com/room}]"));
    let (user, folder) = (lab.user_with("edit"), folder(&[]));
    let flags = format!("submit --name j --runtime own --image {BUSYBOX} --nodes 2");
    let mut run = user.start(folder.path(), &flags, &["sh", "-c", "seq 300 | sed 's/^/a /'"]);
    run.wait_for("j is Pending; SchedulingGated: ");
    run.interrupt().expect(130, &format!("to stop it:   kubectl delete trainjob/j -n {}", lab.namespace));
    user.run("wait j --timeout 1s").expect(124, "goes on");
    user.run("wait absent").expect(2, "there is no TrainJob");

    let [wait, all, one] =
        ["wait j", "logs -f trainjob/j", "logs -f j --rank 1"].map(|it| user.start(folder.path(), it, &[]));
    for pod in lab.wait_for_pending_pods("j", 2) {
        lab.set(Kind::Pod, pod.text("metadata.name"), "spec.schedulingGates", "[]");
    }
    assert_eq!(wait.end().expect(0, "j is Complete"), "");
    assert_each_rank_printed(&all.end(), numbered("a", 300));
    let one = one.end();
    assert_eq!((one.lines_of("rank 1").len(), one.expect(0, "").lines().count()), (300, 300));
}

#[test]
fn a_job_that_is_deleted_has_failed_unless_it_had_completed() {
    let lab = Lab::with_pods();
    let (user, folder) = (lab.user_with("edit"), folder(&[]));
    for (name, code, words) in [("deleted", 1, "was deleted before"), ("expires", 0, "is Complete")] {
        lab.create(&with_setting(obedient(1), "ttl-after-finished", "0s").with("metadata.name", name));
        let mut run = user.start(folder.path(), &format!("logs -f {name}"), &[]);
        let pods = lab.wait_until_running(name, 1);
        count_to(&lab, &pods, "a", 1);
        run.wait_for("[rank 0] a 1\n");
        run.wait_for("is Running");
        if code == 0 {
            lab.finish(&pods);
        } else {
            lab.delete(Kind::TrainJob, name);
        }
        run.end().expect(code, words);
    }
}

#[test]
fn each_run_of_a_container_that_restarts_in_its_pod_is_printed_once() {
    let lab = Lab::with_pods();
    let runtime = lab.quick_runtime().with("spec.template.spec.failurePolicy", "null");
    let runtime =
        runtime.with(&format!("{POD}.restartPolicy"), "OnFailure").with(&format!("{JOB}.podFailurePolicy"), "null");
    let script = format!("[ -e /dev/shm/ran ] || {{ touch /dev/shm/ran; echo first; exit 1; }}; echo second; {OBEY}");
    lab.submit_with(&runtime.with(&format!("{JOB}.backoffLimit"), "3"), busybox(1, &script));
    let pods = lab.running_pods("j", 1);
    lab.wait_for_log(&pods[0], "second");
    let (user, folder) = (lab.user_with("edit"), folder(&[]));
    let mut run = user.start(folder.path(), "logs -f j", &[]);
    run.wait_for("second");
    lab.finish(&pods);
    assert_eq!(run.end().expect(0, ""), "[rank 0] first\n[rank 0] second\n");
}
