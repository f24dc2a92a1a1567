//! A job whose pods have supervisors, for the tests of restarts in place and of elastic jobs.

use serde_json::{Value, from_value, json};
use trainyard_api::supervisor::{Order, Report, RunState};
use trainyard_api::trainjob::Launch;
use trainyard_lifecycle::actions::{Action, for_disruptions};
use trainyard_lifecycle::observed::LostNode;
use trainyard_lifecycle::{SupervisorReport, order_for};

use crate::scene::{Scene, at};

pub const STEPS: &str = "step 10\nstep 20\n";
pub const LOST_PEER: &str = "Traceback (most recent call last):\n  File \"/app/train.py\", line 9, in main\n\
    RuntimeError: [../third_party/gloo/gloo/transport/tcp/pair.cc:534] Connection closed by peer [10.0.0.2]:4\n";

impl Scene {
    /// A job with the shipped failure policy. Its supervisors have not reported yet.
    pub fn supervised(pods: i32, min_nodes: Option<i32>) -> Self {
        let mut scene = Self::with_coordinator(pods);
        let free = json!({"name": "Disrupted", "action": "RestartJobSetAndIgnoreMaxRestarts", "onJobFailureReasons": ["PodFailurePolicy"]});
        scene.jobset().spec.failure_policy = from_value(json!({"maxRestarts": 3, "rules": [free]})).unwrap();
        let job = &mut scene.jobset().spec.replicated_jobs[1].template.spec;
        let rule = json!({"action": "FailJob", "onPodConditions": [{"type": "DisruptionTarget", "status": "True"}]});
        job.rest.insert("podFailurePolicy".into(), json!({"rules": [rule]}));
        let variables = [("TRAINYARD_RESTARTS_IN_PLACE", Some(1)), ("TRAINYARD_MIN_NODES", min_nodes)];
        for (name, value) in variables.into_iter().filter_map(|(name, value)| Some((name, value?))) {
            job.template.spec.containers[0]
                .env
                .push(from_value(json!({"name": name, "value": value.to_string()})).unwrap());
        }
        for (index, pod) in scene.cluster().pods.iter_mut().enumerate() {
            pod["spec"]["nodeName"] = format!("n{index}").into();
            pod["status"]["podIP"] = format!("10.0.0.{index}").into();
        }
        scene.output().receives_reports_since = Some(0);
        scene
    }

    pub fn supervisor(&mut self, pod: usize, state: RunState, attempt: Option<i32>) {
        let report = Report { state, attempt, exit_code: (state == RunState::Failed).then_some(1), run_seconds: 0 };
        let (uid, now) = (format!("p{pod}"), at(self.now).0);
        let reports = &mut self.output().supervisors;
        reports.insert(uid.clone(), SupervisorReport::new(report, now, reports.get(&uid)));
    }

    /// The pod's torchrun fails, with this at the end of the container's log.
    pub fn fail_in_place(&mut self, pod: usize, log: &str) {
        let attempt = self.output().supervisors[&format!("p{pod}")].report.attempt;
        self.cluster().logs.entry(format!("p{pod}")).or_default().push_str(log);
        self.supervisor(pod, RunState::Failed, attempt);
    }

    pub fn order(&mut self, pod: usize) -> Order {
        let report = self.output().supervisors[&format!("p{pod}")].report;
        order_for(self.status(), &self.evidence().unwrap().pods[pod], report)
    }

    /// A second passes, in which these supervisors report and do as they are told, and the job is reconciled.
    pub fn tick(&mut self, pods: &[usize]) {
        self.now += 1;
        for &pod in pods {
            let report = self.output().supervisors[&format!("p{pod}")].report;
            match self.order(pod) {
                Order::Run { attempt, .. } => {
                    let line = format!("trainyard: attempt {attempt} starts, as node {pod} of 9\n");
                    self.cluster().logs.entry(format!("p{pod}")).or_default().push_str(&line);
                    self.supervisor(pod, RunState::Running, Some(attempt));
                }
                Order::Wait { .. } => self.supervisor(pod, RunState::Waiting, None),
                Order::Keep | Order::Exit => self.supervisor(pod, report.state, report.attempt),
            }
        }
        self.settle();
    }

    pub fn ticks(&mut self, seconds: i64, pods: &[usize]) {
        (0..seconds).for_each(|_| self.tick(pods));
    }

    /// Gives the node's condition `Ready` these fields.
    pub fn set_node(&mut self, name: &str, fields: &Value) {
        let mut ready = fields.clone();
        (ready["type"], ready["lastTransitionTime"]) = ("Ready".into(), json!(at(self.now)));
        self.output().lost_nodes = vec![LostNode::of(name, &[from_value(ready).unwrap()]).unwrap().into()];
    }

    pub fn launch(&self) -> Launch {
        self.status().launch.clone().unwrap_or_default()
    }

    /// The restarts in all, and those that JobSet has counted against the budget.
    pub fn restarts(&mut self) -> (i32, i32) {
        (self.status().restarts.unwrap(), self.jobset().status.as_ref().unwrap().restarts_count_towards_max)
    }

    pub fn disruption_actions(&self) -> Vec<String> {
        let evidence = self.evidence().unwrap();
        let name = |action: &Action| match action {
            Action::GiveUpPod { name, .. } => format!("give up {name}"),
            Action::RestartJobSet(_) => "restart".into(),
            other => panic!("{other:?}"),
        };
        self.observe(|observed| for_disruptions(observed, &evidence, at(self.now).0).iter().map(name).collect())
    }
}
