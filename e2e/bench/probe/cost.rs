//! What the probe adds to a start and to a step, measured in one pod by `cost.py`.

use serde_json::from_str;
use trainyard_e2e::{Json, Lab, training_job, with_setting};

use crate::samples::Figures;

pub fn measure(lab: &Lab) -> Figures {
    let idle = training_job(1, &["python", "-c", "import os; os.execvp('sleep', ['sleep', 'infinity'])"]);
    lab.submit_with(&lab.runtime_with_scripts("torch"), with_setting(idle, "progress-timeout", "never"));
    let pod = lab.wait_until_running("j", 1).remove(0);
    let wrapper = pod.items("spec.containers.0.command").iter().take(4).map(|word| word.as_str().unwrap());
    let command: Vec<_> = ["python", "/scripts/cost.py"].into_iter().chain(wrapper).collect();
    from_str(&lab.exec_with_input(&pod, &command, "")).unwrap()
}
