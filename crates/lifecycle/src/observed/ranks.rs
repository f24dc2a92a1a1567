//! Which global ranks run in which pod.

use trainyard_api::device;
use trainyard_api::jobset::JobSet;
use trainyard_api::runtime::Step;
use trainyard_api::trainjob::Ranks;

use super::{JobSetFacts, PodFacts};

/// The variables in which torchrun and mpirun get the number of processes for each pod.
const PROCESS_VARIABLES: [&str; 2] = ["PET_NPROC_PER_NODE", "OMPI_MCA_orte_set_default_slots"];

/// This is absent if the launcher counts devices that the pod's spec does not.
pub(super) fn per_pod(jobset: &JobSet) -> Option<i32> {
    let trainer = jobset.spec.job_for(Step::Trainer)?.step_container()?;
    let variable = trainer.env.iter().find(|variable| PROCESS_VARIABLES.contains(&variable.name.as_str()));
    let Some(variable) = variable else { return Some(1) };
    let devices = || device::count(trainer.resources.as_ref()?).try_into().ok();
    variable.value.as_ref()?.parse().ok().or_else(devices).filter(|count| *count > 0)
}

impl JobSetFacts {
    /// The ranks that the pod runs. An MPI launcher that runs any has the first.
    pub(crate) fn ranks_in(&self, pod: &PodFacts) -> Option<Ranks> {
        let job = self.job(&pod.replicated_job).filter(|job| job.runs_ranks)?;
        let launcher = self.trainer().filter(|trainer| trainer.runs_ranks && trainer.name != job.name);
        let pods_before = launcher.map_or(0, |launcher| launcher.total_pods).checked_add(pod.rank_in(self))?;
        let first = pods_before.checked_mul(self.ranks_per_pod?)?;
        Some(Ranks { first, last: first.checked_add(self.ranks_per_pod? - 1)? })
    }

    /// True if the replicated job of this name is that of MPI's workers, whose logs have no rank's output.
    pub fn is_of_workers(&self, replicated_job: &str) -> bool {
        self.workers().is_some_and(|workers| workers.name == replicated_job)
    }

    /// The ranks whose output is in the log of this container. mpirun passes on that of all.
    pub fn ranks_in_log(&self, pod: &PodFacts, container: &str) -> Option<Ranks> {
        if self.trainer()?.name != pod.replicated_job || pod.work_container(self)?.name != container {
            return None;
        }
        if self.workers().is_none() {
            return self.ranks_in(pod);
        }
        let pods = self.replicated_jobs.iter().filter(|job| job.runs_ranks).map(|job| job.total_pods);
        Some(Ranks { first: 0, last: pods.fold(0, i32::saturating_add).checked_mul(self.ranks_per_pod?)? - 1 })
    }
}
