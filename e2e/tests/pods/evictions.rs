//! Pods that are evicted, preempted or lost, and what that costs a job.
