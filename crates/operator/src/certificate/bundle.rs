//! A serving certificate, its key, and the authorities that clients are to trust.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result};
use k8s_openapi::ByteString;
use rcgen::{
    BasicConstraints, CertificateParams, CertifiedIssuer, DnType, ExtendedKeyUsagePurpose, IsCa, KeyPair,
    KeyUsagePurpose,
};
use rustls::RootCertStore;
use rustls::client::WebPkiServerVerifier;
use rustls::client::danger::ServerCertVerifier;
use rustls::crypto::CryptoProvider;
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, PrivateKeyDer, UnixTime};
use rustls::sign::CertifiedKey;

const DAY: u64 = 24 * 60 * 60;
const LIFETIME: Duration = Duration::from_secs(365 * DAY);
const RENEW_BEFORE: Duration = Duration::from_secs(90 * DAY);
/// Certificates are backdated, because the API server's clock may be behind ours.
const BACKDATING: Duration = Duration::from_secs(DAY);
const KEYS: [&str; 3] = ["ca.crt", "tls.crt", "tls.key"];
const PEM_END: &str = "-----END CERTIFICATE-----";

#[expect(deprecated, reason = "it lacks post-quantum key exchange, but kube's client uses it, and one is enough")]
pub(super) fn provider() -> Arc<CryptoProvider> {
    rustls::crypto::ring::default_provider().into()
}

/// The content of the Secret. Each field is in PEM. The methods take times as durations since 1970.
#[derive(Clone, Default, PartialEq, Eq)]
pub(super) struct Bundle {
    /// The authority that signed `certificate` comes first.
    pub authorities: String,
    certificate: String,
    key: String,
}

impl Bundle {
    /// A key that the Secret lacks gives an empty field.
    pub fn from_secret(data: Option<&BTreeMap<String, ByteString>>) -> Self {
        let text = |key| data.and_then(|data| data.get(key)).map(|it| String::from_utf8_lossy(&it.0).into_owned());
        let [authorities, certificate, key] = KEYS.map(|key| text(key).unwrap_or_default());
        Self { authorities, certificate, key }
    }

    pub fn to_secret(&self) -> BTreeMap<&'static str, ByteString> {
        let values = [&self.authorities, &self.certificate, &self.key].map(|text| ByteString(text.clone().into()));
        KEYS.into_iter().zip(values).collect()
    }

    /// Issues a certificate with a new authority, whose key is not kept. The old authority stays trusted, because
    /// its certificate is served until clients know the new one.
    pub fn renew(&self, host: &str, now: Duration) -> Result<Self> {
        let params = |names: &[String], common_name: &str| {
            let mut params = CertificateParams::new(names)?;
            params.distinguished_name.push(DnType::CommonName, common_name);
            params.not_before = rcgen::date_time_ymd(1970, 1, 1) + now.saturating_sub(BACKDATING);
            params.not_after = rcgen::date_time_ymd(1970, 1, 1) + now + LIFETIME;
            anyhow::Ok(params)
        };
        let mut authority = params(&[], "trainyard-ca")?;
        authority.is_ca = IsCa::Ca(BasicConstraints::Constrained(0));
        authority.key_usages = vec![KeyUsagePurpose::KeyCertSign];
        let authority = CertifiedIssuer::self_signed(authority, KeyPair::generate()?)?;

        let (mut server, key) = (params(&[host.into()], "trainyard")?, KeyPair::generate()?);
        server.extended_key_usages = vec![ExtendedKeyUsagePurpose::ServerAuth];
        server.use_authority_key_identifier_extension = true;
        let outgoing = match self.authorities.split_once(PEM_END) {
            Some((first, _)) if self.is_trusted(&self.authorities, host, now) => format!("{first}{PEM_END}\n"),
            _ => String::new(),
        };
        Ok(Self {
            authorities: authority.pem() + &outgoing,
            certificate: server.signed_by(&key, &authority)?.pem(),
            key: key.serialize_pem(),
        })
    }

    /// Whether the certificate is unusable, or soon will be.
    pub fn is_due(&self, host: &str, now: Duration) -> bool {
        [now, now + RENEW_BEFORE].into_iter().any(|time| !self.is_trusted(&self.authorities, host, time))
    }

    /// Whether a client with these authorities would accept the certificate.
    pub fn is_trusted(&self, authorities: &str, host: &str, time: Duration) -> bool {
        let verify = || {
            let mut roots = RootCertStore::empty();
            roots.add_parsable_certificates(certificates(authorities)?);
            let verifier = WebPkiServerVerifier::builder_with_provider(roots.into(), provider()).build()?;
            let key = self.certified_key()?;
            let (own, intermediates) = key.cert.split_first().context("there is no certificate")?;
            verifier.verify_server_cert(
                own,
                intermediates,
                &host.try_into()?,
                &[],
                UnixTime::since_unix_epoch(time),
            )?;
            anyhow::Ok(())
        };
        verify().is_ok()
    }

    pub fn certified_key(&self) -> Result<Arc<CertifiedKey>> {
        let key = PrivateKeyDer::from_pem_slice(self.key.as_bytes())?;
        Ok(CertifiedKey::from_der(certificates(&self.certificate)?, key, &provider())?.into())
    }
}

pub fn certificates(pem: &str) -> Result<Vec<CertificateDer<'static>>> {
    Ok(CertificateDer::pem_slice_iter(pem.as_bytes()).collect::<Result<_, _>>()?)
}

#[cfg(test)]
mod tests {
    use super::*;

    const HOST: &str = "operator.team.svc";

    fn day(number: u64) -> Duration {
        Duration::from_secs((20_000 + number) * DAY)
    }

    fn first() -> Bundle {
        Bundle::default().renew(HOST, day(0)).unwrap()
    }

    #[test]
    fn a_certificate_is_due_ninety_days_before_it_ends() {
        let bundle = first();
        assert_eq!([0, 274, 276].map(|number| bundle.is_due(HOST, day(number))), [false, false, true]);
        assert_eq!([364, 366].map(|number| bundle.is_trusted(&bundle.authorities, HOST, day(number))), [true, false]);
    }

    #[test]
    fn one_that_is_empty_damaged_or_for_another_name_is_due() {
        assert!(Bundle::from_secret(None).is_due(HOST, day(0)));
        assert!(Bundle { key: first().key, ..first() }.is_due(HOST, day(0)));
        assert!(Bundle { authorities: first().authorities, ..first() }.is_due(HOST, day(0)));
        assert!(first().is_due("operator.other.svc", day(0)));
    }

    #[test]
    fn a_renewal_keeps_the_outgoing_certificate_trusted_and_no_older_one() {
        let first = first();
        let second = first.renew(HOST, day(1)).unwrap();
        let third = second.renew(HOST, day(2)).unwrap();
        let trusted = [&first, &second, &third].map(|it| it.is_trusted(&third.authorities, HOST, day(2)));
        assert_eq!(trusted, [false, true, true]);
    }
}
