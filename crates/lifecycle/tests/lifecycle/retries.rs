//! Which failures are tried again, and how soon.

use trainyard_api::pod::Placements;
use trainyard_api::trainjob::State;
use trainyard_lifecycle::JobSetChange;

use crate::log_matches::raised;
use crate::output::Output;
use crate::scene::{Scene, at};

const THROTTLED: &str = "HTTPError: 429 Client Error: Too Many Requests for url: https://example.com";

impl Scene {
    /// JobSet restarts the job, and its new pods run.
    pub fn next_attempt(&mut self) {
        self.restart();
        self.settle();
        self.start_again();
    }

    fn start_again(&mut self) {
        let count = self.cluster().pods.len();
        self.cluster().pods.clear();
        self.cluster().read.clear();
        self.now += 1;
        self.children[1].attempt = self.jobset().restarts();
        (0..count).for_each(|index| self.add_pod("node", index.try_into().unwrap()));
        for index in 0..count {
            self.set_container(
                index,
                "Running",
                serde_json::json!({"state": {"running": {"startedAt": at(self.now)}}}),
            );
        }
        self.count("node", |counts| (counts.active, counts.ready) = (1, 1));
        self.settle();
    }

    /// The second pod fails after this many seconds. The first has printed `output`.
    fn fail_after(&mut self, seconds: i64, output: &str, code: i32, log: &str) {
        self.now += seconds;
        self.cluster().logs.insert("p0".into(), output.into());
        self.exit_with_log(1, code, log);
    }
}

fn with_restarts() -> Scene {
    let mut scene = Scene::training(2);
    scene.jobset().spec.failure_policy = serde_json::from_value(serde_json::json!({"maxRestarts": 3})).unwrap();
    scene
}

/// True if the job fails after these two attempts. Each has its length, the first pod's output, and the second's end.
fn gives_up(mut scene: Scene, attempts: [(i64, &str, i32, &str); 2]) -> bool {
    for (index, (seconds, output, code, log)) in attempts.into_iter().enumerate() {
        if index > 0 {
            scene.next_attempt();
        }
        scene.fail_after(seconds, output, code, log);
        assert!(scene.settled_state() != State::Failed || index > 0);
    }
    scene.status().is_finished()
}

#[test]
fn only_the_same_bug_at_the_same_place_is_given_up() {
    let typo = raised("NameError: name 'modle' is not defined");
    let (elsewhere, other) = (typo.replace("line 1", "line 2"), raised("KeyError: 1"));
    let ecc = raised("RuntimeError: CUDA error: uncorrectable ECC error encountered");
    let (timeout, victim) = (raised("TimeoutError"), raised("RuntimeError: DDP expects same model across all ranks"));
    let long = raised(&format!("RuntimeError: Error(s) in loading state_dict:{}", "\n\tsize mismatch".repeat(9)));
    let under_tee: String = typo.lines().flat_map(|line| ["[rank0]:", line, "\n"]).collect();
    let reset = raised("ConnectionResetError: [Errno 104] Connection reset by peer");
    for (first, second, code, expected) in [
        (typo.as_str(), typo.as_str(), 1, true),
        ("sh: 1: torchrn: not found\n", "sh: 1: torchrn: not found\n", 127, true),
        (&typo, &elsewhere, 1, false),
        (&typo, &other, 1, false),
        (&ecc, &ecc, 1, false),
        (&timeout, &timeout, 1, false),
        (&victim, &victim, 1, false),
        (&long, &long, 1, true),
        (&under_tee, &under_tee, 1, true),
        (&reset, &reset, 1, false),
        ("", "", 1, false),
        ("", "", 137, false),
    ] {
        assert_eq!(
            gives_up(with_restarts(), [(5, "", code, first), (5, "", code, second)]),
            expected,
            "{second} {code}"
        );
    }
}

#[test]
fn a_job_that_gets_further_is_tried_again() {
    let bug = raised("KeyError: 1");
    for (seconds, first, second, expected) in [
        (5, "step 20 loss 0.31", "step 40 loss 0.2", false),
        (5, "{'loss': 2.3, 'epoch': 0.11}", "{'loss': 2.2, 'epoch': 0.25}", false),
        (5, " 4%|# | 20/500 [00:01<00:24]", " 8%|# | 40/500 [00:01<00:23]", false),
        (5, "epoch 1 batch 900", "epoch 2 batch 3", false),
        (5, "", "resuming from 20", false),
        (5, "saved checkpoint-20.pt\nglobal_step=5", "saved checkpoint-40.pt\nglobal_step=5", false),
        (3600, "", "", false),
        (
            3600,
            "Loading shards: 100%|##| 4/4 [00:01]\nsteps: 900",
            "Loading shards: 100%|##| 4/4 [00:01]\nsteps: 900",
            false,
        ),
        (5, "step 20\nmax_steps=9000\n    train(steps=9000)", "step 40\nmax_steps=9000\n    train(steps=9000)", false),
        (5, "10:02:03 pid 71: step 20 loss 0.31", "10:02:09 pid 85: step 20 loss 0.33", true),
        (5, "step 25", "resuming from 20\nstep 25", true),
        (3600, "step 499\nstep 500", "step 499\nstep 500", true),
    ] {
        assert_eq!(
            gives_up(with_restarts(), [(seconds, first, 1, &bug), (seconds, second, 1, &bug)]),
            expected,
            "{second}"
        );
    }
}

#[test]
fn max_restarts_is_honoured_whatever_the_cause() {
    let (mut scene, bug) = (with_restarts(), raised("KeyError: 1"));
    scene.cluster().output = Some(Output::default());
    scene.set("max-restarts", "3");
    assert!(!gives_up(scene, [(5, "", 1, &bug); 2]));
}

fn failed_twice() -> Scene {
    let mut scene = with_restarts();
    scene.fail_after(5, "", 1, &raised("KeyError: 1"));
    scene.settle();
    scene.next_attempt();
    // The victim is seen first, and must not make the operator forget the attempt before.
    scene.now += 5;
    scene.exit_with_log(0, 1, &raised("RuntimeError: Connection closed by peer"));
    scene.cluster().logs.insert("p1".into(), String::new());
    scene.settle();
    scene.now += 1;
    scene.exit_with_log(1, 1, &raised("KeyError: 1"));
    scene
}

#[test]
fn a_job_that_is_given_up_says_why_and_has_jobset_fail_with_the_pod_in_place() {
    let mut scene = failed_twice();
    assert_eq!(scene.settle(), [JobSetChange::CountRestarts(3)]);
    assert_eq!(scene.conditions(), ["Failed=True:RepeatedFailure"]);
    assert!(scene.diagnosis().message.contains("it raised KeyError at train.py:1; the job was not tried again"));
    scene.report("Failed", "ReachedMaxRestarts");
    scene.now += 60;
    assert_eq!((scene.settle(), scene.conditions()), (vec![], vec!["Failed=True:RepeatedFailure".into()]));
}

#[test]
fn a_restart_that_jobset_has_begun_meanwhile_is_stopped_and_not_counted() {
    let mut scene = failed_twice();
    scene.restart();
    assert_eq!(scene.settle(), [JobSetChange::Update { suspend: true, placements: Placements::new() }]);
    assert_eq!((scene.settled_state(), scene.status().restarts), (State::Failed, Some(1)));
}

#[test]
fn a_transient_failure_waits_longer_before_each_restart_and_is_no_suspension() {
    let mut scene = with_restarts();
    for wait in [10, 20, 40, 80, 160, 300, 300] {
        scene.fail_after(5, "", 1, &raised(THROTTLED));
        assert_eq!(scene.settle(), []);
        scene.restart();
        scene.settle();
        let until = scene.now + wait;
        assert_eq!((scene.jobset().is_suspended(), scene.decide().requeue_at), (true, Some(at(until).0)));
        assert_eq!((scene.verdict_at(until - 1).0, scene.conditions()), (State::Restarting, vec![]));
        assert!(scene.jobset().is_suspended() && scene.diagnosis().message.contains("so the job waits until"));
        scene.verdict_at(until);
        assert_eq!((scene.jobset().is_suspended(), scene.status().last_resume_time.clone()), (false, None));
        scene.start_again();
    }
}

#[test]
fn a_suspension_ends_the_wait() {
    let mut scene = with_restarts();
    scene.fail_after(5, "", 1, &raised(THROTTLED));
    scene.restart();
    scene.settle();
    scene.job.spec.suspend = true;
    assert_eq!(scene.settled_state(), State::Suspended);
    scene.job.spec.suspend = false;
    scene.settle();
    assert!(!scene.jobset().is_suspended());
}
