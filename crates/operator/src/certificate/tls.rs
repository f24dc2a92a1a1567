//! Narrows what the servers offer to what the configuration's `tls` allows.

use std::sync::Arc;

use anyhow::{Result, ensure};
use rustls::crypto::CryptoProvider;
use rustls::version::{TLS12, TLS13};
use rustls::{ServerConfig, SupportedCipherSuite, SupportedProtocolVersion};
use trainyard_api::configuration::Tls;

use super::bundle::provider;
use super::serving::Certificate;

pub struct TlsOptions {
    provider: CryptoProvider,
    versions: Vec<&'static SupportedProtocolVersion>,
    /// One sentence for each setting that cannot be honoured.
    pub unsupported: Vec<String>,
}

impl TlsOptions {
    pub fn of(tls: &Tls) -> Result<Self> {
        let (mut provider, mut unsupported) = (Arc::unwrap_or_clone(provider()), Vec::new());
        if !["", "1.2", "1.3"].contains(&tls.min_version.as_str()) {
            unsupported.push(format!("tls.minVersion {:?} has no effect: the oldest offered is 1.2", tls.min_version));
        }
        if !tls.cipher_suites.is_empty() {
            // As in Go, the suites of TLS 1.3 cannot be configured.
            provider.cipher_suites.retain(|suite| suite.tls13().is_some() || is_among(*suite, &tls.cipher_suites));
            let is_offered = |name: &&String| provider.cipher_suites.iter().any(|it| is_among(*it, &[name]));
            let lacking = tls.cipher_suites.iter().filter(|name| !is_offered(name));
            unsupported.extend(lacking.map(|name| format!("tls.cipherSuites: {name:?} is not supported")));
        }
        if !tls.curve_preferences.is_empty() {
            let group = |number: &u16| provider.kx_groups.iter().copied().find(|it| u16::from(it.name()) == *number);
            let lacking = tls.curve_preferences.iter().filter(|number| group(number).is_none());
            unsupported.extend(lacking.map(|number| format!("tls.curvePreferences: {number} is not supported")));
            provider.kx_groups = tls.curve_preferences.iter().filter_map(group).collect();
            ensure!(!provider.kx_groups.is_empty(), "tls.curvePreferences needs one of 23, 24 and 29");
        }
        let protocols = tls.next_protos.iter().filter(|name| *name != "http/1.1");
        unsupported.extend(protocols.map(|name| format!("tls.nextProtos: {name:?} is not supported, only http/1.1")));

        let allows_older = tls.min_version != "1.3" && provider.cipher_suites.iter().any(|it| it.tls13().is_none());
        let versions = [&TLS13].into_iter().chain(allows_older.then_some(&TLS12)).collect();
        Ok(Self { provider, versions, unsupported })
    }

    pub fn server_config(self, certificate: Arc<Certificate>) -> Result<ServerConfig> {
        let builder = ServerConfig::builder_with_provider(self.provider.into());
        Ok(builder.with_protocol_versions(&self.versions)?.with_no_client_auth().with_cert_resolver(certificate))
    }
}

/// rustls marks the suites of TLS 1.3 in their names, and Go also knows `ChaCha20`'s without the hash.
fn is_among(suite: SupportedCipherSuite, names: &[impl AsRef<str>]) -> bool {
    let own = suite.suite().as_str().unwrap_or_default().replace("TLS13_", "TLS_");
    names.iter().any(|name| own == name.as_ref() || own == format!("{}_SHA256", name.as_ref()))
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;

    fn offer(tls: Value) -> Result<TlsOptions> {
        TlsOptions::of(&serde_json::from_value(tls).unwrap())
    }

    fn older_suites(offer: &TlsOptions) -> Vec<&'static str> {
        let older = offer.provider.cipher_suites.iter().filter(|it| it.tls13().is_none());
        older.filter_map(|it| it.suite().as_str()).collect()
    }

    #[test]
    fn only_the_chosen_versions_suites_and_curves_are_offered() {
        assert_eq!(offer(json!({})).unwrap().versions, [&TLS13, &TLS12]);
        assert_eq!(offer(json!({"minVersion": "1.3"})).unwrap().versions, [&TLS13]);
        let suites = ["TLS_ECDHE_ECDSA_WITH_CHACHA20_POLY1305", "TLS_AES_128_GCM_SHA256"];
        let chosen = offer(json!({"cipherSuites": suites, "curvePreferences": [24, 23], "nextProtos": ["http/1.1"]}));
        let chosen = chosen.unwrap();
        assert_eq!(older_suites(&chosen), ["TLS_ECDHE_ECDSA_WITH_CHACHA20_POLY1305_SHA256"]);
        assert_eq!(chosen.provider.kx_groups.iter().map(|it| u16::from(it.name())).collect::<Vec<_>>(), [24, 23]);
        assert_eq!(chosen.unsupported, [""; 0]);
    }

    #[test]
    fn what_is_lacking_is_named_and_nothing_is_offered_in_its_place() {
        let suites = ["TLS_RSA_WITH_AES_128_CBC_SHA"];
        let tls =
            json!({"minVersion": "1.0", "cipherSuites": suites, "curvePreferences": [4588, 29], "nextProtos": ["h2"]});
        let lacking = offer(tls).unwrap();
        let fields: Vec<_> = lacking.unsupported.iter().filter_map(|it| it.split([' ', ':']).next()).collect();
        assert_eq!(fields, ["tls.minVersion", "tls.cipherSuites", "tls.curvePreferences", "tls.nextProtos"]);
        assert_eq!(lacking.versions, [&TLS13]);
        lacking.server_config(Arc::default()).unwrap();
        assert!(offer(json!({"curvePreferences": [4588]})).err().unwrap().to_string().contains("23, 24 and 29"));
    }
}
