//! What the servers and the reconciler see of the certificate.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use parking_lot::RwLock;
use rustls::server::{ClientHello, ResolvesServerCert};
use rustls::sign::CertifiedKey;

/// The certificate that is served now.
#[derive(Debug, Default)]
pub struct Certificate {
    pub(super) key: RwLock<Option<Arc<CertifiedKey>>>,
    pub(super) authorities: RwLock<Option<String>>,
    pub(super) is_ready: AtomicBool,
}

impl Certificate {
    /// Whether it is served and trusted, or no webhook is installed that would need it.
    pub fn is_ready(&self) -> bool {
        self.is_ready.load(Ordering::Relaxed)
    }

    /// Returns the CA certificates that a client must trust, in PEM.
    pub fn authorities(&self) -> Option<String> {
        self.authorities.read().clone()
    }
}

impl ResolvesServerCert for Certificate {
    fn resolve(&self, _: ClientHello<'_>) -> Option<Arc<CertifiedKey>> {
        self.key.read().clone()
    }
}
