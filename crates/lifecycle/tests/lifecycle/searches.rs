//! Which trials a search runs, and how it ends.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::{Value, from_value, json};
use trainyard_api::optimization::{OptimizationJob, OptimizationJobStatus};
use trainyard_api::trainjob::{State, TrainJob};
use trainyard_lifecycle::TrainJobFacts;
use trainyard_lifecycle::search::decide;

use crate::scene::at;

struct Search {
    object: OptimizationJob,
    jobs: Vec<TrainJobFacts>,
    made: usize,
}

fn ended(type_: &str, mut status: Value) -> Value {
    status["conditions"] =
        json!([{"type": type_, "status": "True", "reason": "R", "message": "", "lastTransitionTime": at(0)}]);
    status
}

fn scored(value: &str) -> Value {
    ended("Complete", json!({"trainerStatus": {"metrics": [{"name": "loss", "value": value}]}}))
}

fn crashed(reason: &str, class: &str, line: usize) -> Value {
    let diagnosis = json!({"reason": reason, "message": format!("at line {line}"), "hint": "mend it", "since": at(0)});
    let failure = json!({
        "reason": reason, "class": class, "message": "", "hint": "", "pod": "p", "exitCode": 1,
        "location": format!("train.py:{line}"), "count": 1, "attempt": 0, "inARow": 1, "time": at(0),
    });
    ended("Failed", json!({"diagnosis": diagnosis, "lastFailure": failure}))
}

fn bug() -> Value {
    crashed("ContainerFailed", "bug", 7)
}

impl Search {
    fn new(trials: usize, parallel: usize, direction: &str) -> Self {
        let choices: Vec<_> = (0..trials).map(|it| format!("x{it}")).collect();
        let spec = json!({
            "objectives": [{"metric": "loss", "direction": direction}], "searchAlgorithm": {"grid": {}},
            "parameters": [{"name": "x", "searchSpace": {"categorical": {"choices": choices}}}],
            "numTrials": 100, "parallelTrials": parallel, "trainJobTemplate": {"spec": {"runtimeRef": {"name": "r"}}},
        });
        let object = from_value(json!({"metadata": {"name": "s", "uid": "u"}, "spec": spec})).unwrap();
        Self { object, jobs: Vec::new(), made: 0 }
    }

    /// Ends each trial in turn, for as long as the search makes them.
    fn with_results(results: &[Value], direction: &str) -> Self {
        let mut search = Self::new(results.len(), 1, direction);
        for (index, result) in results.iter().enumerate() {
            if search.settle().trials.len() > index {
                search.set(index, result);
            }
        }
        search.settle();
        search
    }

    fn status(&self) -> &OptimizationJobStatus {
        self.object.status.as_ref().unwrap()
    }

    fn store(&mut self) {
        self.object.status = Some(decide(&self.object, &self.jobs.iter().collect::<Vec<_>>(), at(0).0));
    }

    fn create(&mut self) {
        for index in 0..self.object.status.as_ref().map_or(0, |status| status.trials.len()) {
            let entry = &self.status().trials[index];
            if entry.state.is_none() && self.jobs.iter().all(|job| job.name() != entry.train_job_name) {
                self.made += 1;
                self.set(index, &Value::Null);
            }
        }
    }

    fn settle(&mut self) -> &OptimizationJobStatus {
        self.store();
        self.create();
        self.store();
        self.status()
    }

    fn set(&mut self, index: usize, status: &Value) {
        let owner = json!({"apiVersion": trainyard_api::API_VERSION, "kind": "OptimizationJob", "name": "s", "uid": "u", "controller": true});
        let metadata = json!({"name": format!("s-{index}"), "ownerReferences": [owner]});
        let job: TrainJob =
            from_value(json!({"metadata": metadata, "spec": {"runtimeRef": {"name": "r"}}, "status": status})).unwrap();
        self.jobs.retain(|other| other.metadata.name != job.metadata.name);
        self.jobs.push((&job).into());
    }

    fn outcome(&self) -> String {
        self.status().outcome().map(|it| format!("{} {}: {}", it.type_, it.reason, it.message)).unwrap_or_default()
    }
}

#[test]
fn the_best_trial_has_a_finite_objective_and_the_others_are_explained() {
    let results =
        [scored("NaN"), bug(), scored("10"), scored("-inf"), ended("Complete", json!({})), scored("9"), scored("good")];
    let search = Search::with_results(&results, "Minimize");
    assert_eq!(
        search.outcome(),
        "Complete MaxTrialsReached: 2 of 7 trials have a result; the best is s-5, with loss=9.0"
    );
    assert_eq!(search.status().result.as_ref().unwrap().parameters[0].value, "x5");
    let reasons: Vec<_> = search.status().trials.iter().map(|it| it.reason.as_deref().unwrap_or("-")).collect();
    assert_eq!(reasons.join(" "), "ObjectiveNotFinite ContainerFailed - ObjectiveNotFinite NoObjective - NoObjective");
    assert_eq!(Search::with_results(&results, "Maximize").status().result.as_ref().unwrap().train_job_name, "s-2");
}

#[test]
fn only_a_bug_that_the_first_trials_share_stops_the_search() {
    let twelve =
        |result: &dyn Fn(usize) -> Value| Search::with_results(&(0..12).map(result).collect::<Vec<_>>(), "Minimize");
    let expected = "Failed RepeatedFailure: the first 3 trials all had the same bug; in s-0, ContainerFailed: at line 7. Fix: mend it";
    assert_eq!(twelve(&|_| bug()).outcome(), expected);
    for (search, made, outcome) in [
        (twelve(&|_| ended("Complete", json!({}))), 3, "Failed NoObjective"),
        (twelve(&|_| crashed("GpuOutOfMemory", "bug", 7)), 10, "Failed RepeatedFailure"),
        (twelve(&|_| ended("Complete", json!({"objectiveError": "its pods were gone"}))), 12, "Failed NoObjective"),
        (twelve(&|_| scored("nan")), 12, "Failed NoObjective"),
        (twelve(&|index| crashed("ContainerFailed", "bug", index)), 12, "Failed AllTrialsFailed"),
        (twelve(&|_| crashed("ContainerFailed", "transient", 7)), 12, "Failed AllTrialsFailed"),
        (twelve(&|index| if index == 0 { scored("1") } else { bug() }), 12, "Complete"),
    ] {
        assert!(search.made == made && search.outcome().starts_with(outcome), "{}: {}", search.made, search.outcome());
    }
}

#[test]
fn quick_failures_hold_new_trials_back_until_a_slow_one_has_succeeded() {
    let mut search = Search::new(8, 4, "Minimize");
    search.settle();
    (1..4).for_each(|index| search.set(index, &bug()));
    assert_eq!((search.settle().state, search.made), (Some(State::Running), 4));
    search.set(0, &scored("1"));
    assert_eq!((search.settle().state, search.made), (Some(State::Running), 8));
}

#[test]
fn no_trial_begins_before_the_folder_is_there() {
    let mut search = Search::new(2, 2, "Minimize");
    search.object.metadata.annotations =
        Some([(trainyard_api::folder::SENDING_ANNOTATION.into(), "true".into())].into());
    assert_eq!((search.settle().conditions[0].reason.clone(), search.made), ("WaitingForFolder".into(), 0));
    search.object.metadata.annotations = None;
    assert_eq!((search.settle().conditions[0].status.clone(), search.made), ("True".into(), 2));
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    /// The operator may stop between any two steps, and a job may be deleted once the search has seen it.
    #[test]
    fn each_trial_is_made_once_and_never_too_many_run(
        (trials, parallel) in (1..9_usize, 1..5_usize),
        steps in prop::collection::vec((0..4, 0..9_usize), 0..80),
    ) {
        let mut search = Search::new(trials, parallel, "Minimize");
        let to_the_end = (0..=trials).flat_map(|index| [(0, 0), (1, 0), (2, index)]);
        search.store();
        for (step, index) in steps.into_iter().chain(to_the_end) {
            let name = format!("s-{index}");
            match step {
                0 => search.store(),
                1 => search.create(),
                2 if search.jobs.iter().any(|job| job.name() == name) => search.set(index, &scored("1")),
                3 if search.status().trials.get(index).is_some_and(|it| it.state.is_some()) => {
                    search.jobs.retain(|job| job.name() != name);
                }
                _ => {}
            }
            prop_assert!(search.jobs.iter().filter(|job| !job.is_finished()).count() <= parallel);
        }
        prop_assert_eq!((search.made, search.status().outcome().is_some()), (trials, true));
    }
}
