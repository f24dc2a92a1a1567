//! Groups the ranks by their stacks.

use std::collections::HashMap;

use trainyard_api::probe::{StackGroup, Stacks};

use super::probes::Probes;

impl Probes<'_> {
    pub fn stacks(&self) -> Stacks {
        let mut groups = HashMap::new();
        for process in self.processes.iter().filter(|process| !process.is_silent) {
            let group = groups.entry((process.state, process.waits, process.stack())).or_insert_with(|| StackGroup {
                ranks: Vec::new(),
                pod: process.pod.name.clone(),
                state: process.state,
                is_waiting: process.waits,
                still_seconds: u32::MAX,
                stack: process.stack().into(),
            });
            group.ranks.push(process.report.rank);
            group.still_seconds = group.still_seconds.min(process.report.still_seconds);
        }
        let mut groups: Vec<_> = groups.into_values().collect();
        groups.sort_by_key(|group| (group.is_waiting, group.ranks.len(), group.ranks[0]));

        let silent = self.processes.iter().filter(|process| process.is_silent).map(|process| process.pod);
        let mut silent: Vec<_> = silent.chain(self.unheard.iter().copied()).collect();
        silent.sort_by_key(|pod| (&pod.replicated_job, pod.index));
        silent.dedup_by_key(|pod| &pod.uid);
        Stacks { groups, silent_pods: silent.into_iter().map(|pod| pod.name.clone()).collect() }
    }
}
