//! The probe: how soon it names a rank, what it costs the job and the operator, and whether it cries wolf.

pub mod alarms;
pub mod cost;
pub mod hangs;
pub mod ranks;
