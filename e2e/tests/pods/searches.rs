//! OptimizationJobs, with trials that really run.

use std::collections::BTreeSet;

use serde_json::{Value, json};
use trainyard_e2e::{
    BUSYBOX, Json, Kind, Lab, assert_contains, busybox, example, folder, grid_of, obedient, time_in, uid, variable,
    with_setting,
};

fn of_trials(search: &Value, field: &str) -> Vec<String> {
    search.items("status.trials").iter().map(|trial| trial.text(field).into()).collect()
}

#[test]
fn a_sweep_sends_its_folder_once_outlasts_bad_trials_and_shows_the_best_first() {
    let lab = Lab::with_pods();
    let script = "case $KUBEFLOW_TRAINER_OPT_LR$KUBEFLOW_TRAINER_OPT_BATCH in
        132) exit 3 ;; 164) echo loss=nan ;; 232) ;; *) echo loss=0; echo loss=$KUBEFLOW_TRAINER_OPT_BATCH.$KUBEFLOW_TRAINER_OPT_LR ;;
    esac";
    let (user, folder) = (lab.user_with("edit"), folder(&[("train.sh", script)]));
    let flags = format!(
        "submit --name j --image {BUSYBOX} --set max-restarts=0 --sweep lr=1,2,3 --sweep batch=32,64 --minimize loss --parallel 3"
    );
    let exit = user.start(folder.path(), &flags, &["sh", "train.sh"]).end();
    let table = exit.expect(0, "j-2 (lr=3 batch=32) is Complete; loss=32.3");
    let rows: Vec<_> =
        table.lines().skip(3).take(7).map(|row| row.split_whitespace().collect::<Vec<_>>().join(" ")).collect();
    let expected = [
        "TRIAL STATE loss lr batch REASON",
        "j-2 Complete 32.3 3 32",
        "j-1 Complete 64.2 2 64",
        "j-5 Complete 64.3 3 64",
        "j-0 Failed - 1 32 ContainerFailed",
        "j-3 Complete NaN 1 64 ObjectiveNotFinite",
        "j-4 Complete - 2 32 NoObjective",
    ];
    assert_eq!(rows, expected, "{table}");
    assert_contains(table, "print a line such as loss=0.25");
    assert_eq!(user.trainyard(&["why", "j"]).unwrap(), table);
    let best = json!({"trainJobName": "j-2", "objective": "32.3", "parameters": [{"name": "lr", "value": "3"}, {"name": "batch", "value": "32"}]});
    assert_eq!(lab.wait_for_search("j", "Complete").at("status.result"), &best);
    assert_eq!(lab.why_as_json("optimizationjob/j").at("trials.0.parameters"), &best["parameters"]);

    assert_eq!(lab.list(Kind::Secret, "").iter().filter(|it| it["type"] == "trainyard.dev/folder").count(), 1);
    lab.delete(Kind::OptimizationJob, "j");
    lab.wait("all to go", || {
        [Kind::TrainJob, Kind::Secret].iter().all(|kind| lab.list(*kind, "").is_empty()).then_some(())
    });
}

#[test]
fn the_example_repeats_its_trials_and_their_results_outlast_their_time_to_live() {
    let lab = Lab::with_pods();
    let search = example("search").with("spec.parallelTrials", "4");
    lab.create(&search);
    let short_lived = search.with("spec.trainJobTemplate.metadata.annotations", "trainyard.dev/ttl-after-finished: 0s");
    lab.create(&short_lived.with("metadata.name", "again"));
    let [first, again] = ["j", "again"].map(|name| of_trials(&lab.wait_for_search(name, "Complete"), "objective"));
    assert_eq!((first.iter().collect::<BTreeSet<_>>().len(), &first), (4, &again));
    let lowest = first.iter().map(|it| it.parse::<f64>().unwrap()).fold(f64::MAX, f64::min);
    assert_eq!(lab.get(Kind::OptimizationJob, "j").text("status.result.objective"), format!("{lowest:?}"));
    lab.wait("the trials to go", || {
        lab.list(Kind::TrainJob, "trainyard.dev/optimization-job=again").is_empty().then_some(())
    });
}

#[test]
fn a_bug_that_the_first_trials_share_stops_the_search_and_is_named() {
    let lab = Lab::with_pods();
    let job =
        with_setting(busybox(1, "echo \"ModuleNotFoundError: No module named 'absent'\"; exit 1"), "max-restarts", "0");
    lab.create(&grid_of(&job, &["1", "2", "3", "4", "5", "6"], 1));
    let exit = lab.user_with("edit").run("wait j");
    let cause = "Cause\n  RepeatedFailure: the first 3 trials all had the same bug; in j-0, MissingPythonModule: ";
    assert_contains(exit.expect(1, ""), cause);
    assert_eq!(lab.list(Kind::TrainJob, "").len(), 3);
}

#[test]
fn a_trial_reports_with_no_gate_and_a_later_report_does_not_erase_its_objective() {
    let lab = Lab::with_pods();
    lab.create(&grid_of(&obedient(1).with("spec.trainer.image", "localhost/ml:1"), &["1"], 1));
    let pods = lab.wait_until_running("j-0", 1);
    let report = |name, value| {
        let status = json!({"lastUpdatedTime": time_in(0), "metrics": [{"name": name, "value": value}]});
        json!({"body": json!({"trainerStatus": status}).to_string()})
    };
    for reports in
        [[report("loss", "9"), report("loss", "0.5"), report("step", "1")], [(); 3].map(|()| report("end", "1"))]
    {
        assert!(lab.send_reports(&pods[0], &reports).iter().all(|(code, _)| *code == 200));
        lab.wait_for(Kind::TrainJob, "j-0", "status.trainerStatus.metrics.1.value", "'0.5'");
    }
    lab.tell(&pods[0], "echo loss=7; exit 0");
    assert_eq!(lab.wait_for_search("j", "Complete").text("status.result.objective"), "0.5");
}

#[test]
fn a_bad_search_is_refused_and_one_whose_trial_cannot_be_made_says_why_and_goes_on() {
    let lab = Lab::with_pods();
    let search = grid_of(&busybox(1, "echo loss=1"), &["1"], 1);
    for (path, yaml, words) in [
        (
            "spec.trainJobTemplate.spec.trainer.env",
            "[{name: PET_NNODES}]",
            "spec.trainJobTemplate.spec.trainer.env[0]: ",
        ),
        (
            "spec.trainJobTemplate.spec.runtimeRef.name",
            "absent",
            "spec.trainJobTemplate.spec.runtimeRef.name: there is no",
        ),
        ("spec.parameters.0.searchSpace", "uniform: {min: '1', max: '2'}", "cannot go through a range"),
        ("spec.parameters.0.searchSpace", "{}", "set exactly one of"),
        ("spec.parallelTrials", "2", "at most numTrials"),
    ] {
        assert_contains(&lab.verdict(&search.clone().with(path, yaml)).unwrap_err(), words);
    }
    lab.create(&obedient(1).with("metadata.name", "j-0").with("spec.suspend", "true"));
    lab.create(&search);
    assert_contains(
        &lab.try_patch(Kind::OptimizationJob, "j", &json!({"spec": {"numTrials": 2}})).unwrap_err(),
        "immutable",
    );
    lab.wait_for(Kind::OptimizationJob, "j", "status.trials.0.reason", "NameConflict");
    lab.delete(Kind::TrainJob, "j-0");
    assert_eq!(of_trials(&lab.wait_for_search("j", "Complete"), "reason"), [""]);
}

#[test]
fn crashes_of_the_operator_neither_lose_nor_double_a_trial_nor_run_too_many() {
    let lab = Lab::alone_with_pods();
    let mut changes = lab.watch(Kind::TrainJob);
    std::thread::scope(|scope| {
        scope.spawn(move || {
            let (mut made, mut ended) = (BTreeSet::new(), BTreeSet::new());
            changes.until(|job, _| {
                made.insert(uid(job).to_owned());
                ended.extend((job.text("status.state") == "Complete").then(|| uid(job).to_owned()));
                assert!(made.len() <= 4 && made.len() - ended.len() <= 2, "{made:?}, {ended:?}");
                ended.len() == 4
            });
        });
        lab.create(&grid_of(&obedient(1), &["4", "3", "1", "2"], 2));
        for pair in [["j-0", "j-1"], ["j-2", "j-3"]] {
            // The first crash comes as the trials are being made, and the second while they end.
            lab.wait("the trial", || lab.find(Kind::TrainJob, pair[0]));
            drop(lab.crash_operator());
            let pods = pair.map(|name| lab.wait_until_running(name, 1).remove(0));
            let _crashed = lab.crash_operator();
            for (pod, name) in pods.iter().zip(pair) {
                lab.tell(pod, &format!("echo loss={}; exit 0", variable(pod, "KUBEFLOW_TRAINER_OPT_X")));
                lab.wait_for(Kind::JobSet, name, "status.terminalState", "Completed");
            }
        }
    });
    assert_eq!(of_trials(&lab.wait_for_search("j", "Complete"), "objective"), ["4.0", "3.0", "1.0", "2.0"]);
}
