//! What the operator knows of the cluster without asking the API server.

mod caches;
mod config_maps;
mod informer;
mod informers;
mod lookup;
mod nodes;
mod pod_groups;
mod pods;
mod queue;
mod sync_state;
mod table;
mod trainjobs;
pub mod trim;

pub use self::caches::Caches;
pub use self::informers::run_informers;
pub use self::lookup::{Lookup, resource_of};
pub use self::queue::{JobKey, Priority, Queue};
pub use self::sync_state::{ResourceVersion, SyncState};
pub use self::trainjobs::CachedJob;
