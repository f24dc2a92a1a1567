//! What the operator knows of the cluster without asking the API server.

mod caches;
mod config_maps;
mod informer;
mod informers;
mod lookup;
mod nodes;
mod pod_groups;
mod pods;
mod sync_state;
mod table;
pub mod trim;

pub use self::caches::{Caches, Queue, StoredJob};
pub use self::config_maps::KeptConfigMap;
pub use self::informers::Informers;
pub use self::lookup::{FOR_KUEUE, Lookup, kind_of};
pub use self::sync_state::{ResourceVersion, SyncState};
