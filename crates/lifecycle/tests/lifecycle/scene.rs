//! A job and its surroundings, which a test changes step by step.

use k8s_openapi::apimachinery::pkg::apis::meta::v1::Time;
use k8s_openapi::jiff::Timestamp;
use serde_json::{Value, from_value, json};
use trainyard_api::jobset::JobSet;
use trainyard_api::pod::{Placement, Placements};
use trainyard_api::trainjob::{JobCounts, State, TrainJob, TrainJobStatus};
use trainyard_lifecycle::{
    Cause, ChildJob, Decision, JobSetChange, JobSetFacts, Observed, decide_status, decide_without_pods,
};

use crate::pods::Cluster;

/// This many seconds after the job's creation.
pub fn at(seconds: i64) -> Time {
    Time(Timestamp::from_second(1_700_000_000 + seconds).unwrap())
}

#[derive(Clone, Debug)]
pub struct Scene {
    pub job: TrainJob,
    pub jobset: Option<JobSet>,
    pub children: Vec<ChildJob>,
    pub placements: Option<Placements>,
    pub obstacle: Option<Cause>,
    /// Without it, decisions do not read pods.
    pub cluster: Option<Cluster>,
    pub now: i64,
}

fn replicated_job(name: &str, step: &str, pods: i32) -> Value {
    let metadata = json!({"labels": {"trainer.kubeflow.org/trainjob-ancestor-step": step}});
    json!({"name": name, "template": {"metadata": metadata, "spec": {"parallelism": pods}}})
}

impl Scene {
    /// A job that was just submitted.
    pub fn submitted() -> Self {
        let metadata = json!({"name": "demo", "uid": "job-uid", "generation": 1, "creationTimestamp": at(0)});
        Self {
            job: from_value(json!({"metadata": metadata, "spec": {"runtimeRef": {"name": "base"}}})).unwrap(),
            jobset: None,
            children: Vec::new(),
            placements: Some([("node".into(), Placement::default())].into()),
            obstacle: None,
            cluster: None,
            now: 0,
        }
    }

    /// A job whose JobSet was just created.
    pub fn created(suspend: bool) -> Self {
        let mut scene = Self::submitted();
        scene.job.spec.suspend = suspend;
        scene.settle();
        scene
    }

    /// A job whose training pods all run.
    pub fn running() -> Self {
        let mut scene = Self::created(false);
        scene.count("node", |counts| (counts.active, counts.ready) = (1, 1));
        assert_eq!(scene.settled_state(), State::Running);
        scene
    }

    pub fn new_jobset(&self) -> JobSet {
        let jobs = [replicated_job("fetch", "dataset-initializer", 1), replicated_job("node", "trainer", 2)];
        let spec = from_value(json!({"suspend": self.job.spec.suspend, "replicatedJobs": jobs})).unwrap();
        let mut metadata = self.job.child_metadata("demo".into());
        metadata.uid = Some(format!("jobset-{}", self.now));
        metadata.creation_timestamp = Some(at(self.now));
        JobSet { metadata, spec, status: None }
    }

    pub fn jobset(&mut self) -> &mut JobSet {
        self.jobset.as_mut().unwrap()
    }

    /// Has the JobSet report new counters for one of its jobs. The latest is listed first.
    pub fn count(&mut self, name: &str, change: impl FnOnce(&mut JobCounts)) {
        let mut counts = JobCounts { name: name.into(), ..JobCounts::default() };
        change(&mut counts);
        let all = &mut self.jobset().status.get_or_insert_default().replicated_jobs_status;
        all.retain(|counts| counts.name != name);
        all.insert(0, counts);
    }

    /// Has the JobSet report a true condition.
    pub fn report(&mut self, type_: &str, reason: &str) {
        let condition = json!({"type": type_, "status": "True", "reason": reason, "message": "why", "lastTransitionTime": at(self.now)});
        self.jobset().status.get_or_insert_default().conditions.push(from_value(condition).unwrap());
    }

    /// Calls `function` with the scene as the operator would observe it.
    pub fn observe<T>(&self, function: impl FnOnce(&Observed) -> T) -> T {
        let jobset = self.jobset.as_ref().map(JobSetFacts::from);
        function(&Observed {
            job: &(&self.job).into(),
            jobset: jobset.as_ref(),
            children: &self.children,
            placements: self.placements.as_ref(),
            obstacle: self.obstacle.as_ref(),
        })
    }

    pub fn decide(&self) -> Decision {
        self.observe(|observed| match self.evidence() {
            Some(evidence) => decide_status(observed, &evidence, at(self.now).0),
            None => decide_without_pods(observed, at(self.now).0),
        })
    }

    /// Stores the status, and returns the action without performing it.
    pub fn store(&mut self) -> Option<JobSetChange> {
        let mut decision = self.decide();
        self.keep_logs(&mut decision.status);
        self.job.status = Some(decision.status);
        decision.jobset_change
    }

    pub fn perform(&mut self, action: &JobSetChange) {
        match action {
            JobSetChange::Create => self.jobset = Some(self.new_jobset()),
            JobSetChange::Delete => self.jobset = None,
            JobSetChange::ReleaseTtl(seconds) => self.jobset().spec.ttl_seconds_after_finished = Some(*seconds),
            JobSetChange::CountRestarts(count) => {
                self.jobset().status.get_or_insert_default().restarts_count_towards_max = *count;
            }
            JobSetChange::SuspendOrDeleteJobs(_) => self.jobset().spec.suspend = Some(true),
            JobSetChange::DeleteJobs(doomed) => {
                self.children.iter_mut().filter(|it| doomed.contains(it)).for_each(|it| it.deleting = true);
            }
            JobSetChange::Update { suspend, placements } => {
                self.jobset().spec.suspend = Some(*suspend);
                for job in &mut self.jobset().spec.replicated_jobs {
                    if let Some(placement) = placements.get(&job.name) {
                        job.template.spec.template.place(placement.clone());
                    }
                }
            }
        }
    }

    /// Reconciles as the operator does until nothing changes, and returns the actions performed.
    pub fn settle(&mut self) -> Vec<JobSetChange> {
        let mut actions = Vec::new();
        for _ in 0..10 {
            self.read_what_is_due();
            let (before, action) =
                (self.job.status.clone(), self.decide().jobset_change.filter(|_| self.obstacle.is_none()));
            if let Some(action) = &action {
                self.perform(action);
            }
            self.store();
            if action.is_none() && self.job.status == before {
                return actions;
            }
            actions.extend(action);
        }
        panic!("never settles: {actions:#?}");
    }

    pub fn settled_state(&mut self) -> State {
        self.settle();
        self.status().state.unwrap()
    }

    pub fn status(&self) -> &TrainJobStatus {
        self.job.status.as_ref().unwrap()
    }

    /// Each stored condition as `Type=Value:Reason`.
    pub fn conditions(&self) -> Vec<String> {
        self.status().conditions.iter().map(|it| format!("{}={}:{}", it.type_, it.status, it.reason)).collect()
    }
}
