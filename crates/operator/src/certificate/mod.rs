//! The servers' TLS certificate.

mod bundle;
mod rotation;
mod serving;
pub mod tls;

pub use self::bundle::certificates;
pub use self::rotation::Rotator;
pub use self::serving::Certificate;
