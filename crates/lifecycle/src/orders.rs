//! Answers a pod's supervisor, from the stored status alone.

use trainyard_api::supervisor::{Order, Place, Report, RunState};
use trainyard_api::trainjob::TrainJobStatus;

use crate::observed::PodFacts;

/// The order is [`Order::Keep`] if the supervisor already does what the status asks.
pub fn order_for(status: &TrainJobStatus, pod: &PodFacts, report: Report) -> Order {
    let Some(launch) = status.launch.as_ref().filter(|launch| launch.job_uid == pod.job_uid) else {
        return Order::Keep;
    };
    let (attempt, is_graceful) = (launch.attempt, launch.is_graceful);
    let place = launch.pods.as_ref().map(|pods| {
        let rank = pods.iter().position(|name| *name == pod.name)?;
        Some(Place { nodes: pods.len(), rank, address: launch.address.clone()? })
    });
    match (report.state, place) {
        (RunState::Failed, _) if launch.exit_time.is_some() => Order::Exit,
        (RunState::Stopping, _) | (RunState::Waiting, Some(None)) => Order::Keep,
        _ if launch.exit_time.is_some() || report.attempt >= Some(attempt) => Order::Keep,
        (_, Some(None)) => Order::Wait { attempt, is_graceful },
        (_, place) => Order::Run { attempt, is_graceful, place: place.flatten() },
    }
}
