//! Reads the errors of the API server, also where a controller or the kubelet passes them on.

use trainyard_api::reason::Reason;

/// These mark a refusal. They come before any text that a user wrote, which could hold the words of an outage.
const REFUSALS: [&str; 3] = ["denied the request", "denied request", "\" is invalid: "];
/// The API server gives these the code of its own errors, but another try cannot help.
const TOO_LARGE: [&str; 2] = ["request is too large", "larger than max"];
const TERMINATING: &str = "because it is being terminated";
const UNAVAILABLE: [&str; 14] = [
    "failed calling webhook",
    "Internal error occurred",
    "etcdserver: ",
    "the server is currently unable to handle the request",
    "the server was unable to return a response",
    "the server has received too many requests",
    "request did not complete within",
    "not yet ready to handle request",
    "status unknown for quota",
    "context deadline exceeded",
    "dial tcp ",
    "connection reset by peer",
    "client connection lost",
    "unexpected EOF",
];

/// The reason why a request could not be served. There is none if it was refused, which needs someone to change the
/// job. `code` is absent for an error in an Event, which has only the message.
pub fn outage_in(message: &str, code: Option<u16>) -> Option<Reason> {
    let has_any = |marks: &[&str]| marks.iter().any(|mark| message.contains(mark));
    if has_any(&REFUSALS) || has_any(&TOO_LARGE) {
        None
    } else if message.contains(TERMINATING) {
        Some(Reason::NamespaceTerminating)
    } else {
        let is_out = matches!(code, Some(401 | 408 | 429 | 500..)) || has_any(&UNAVAILABLE);
        is_out.then_some(Reason::ClusterUnavailable)
    }
}

/// Reads an Event in which a controller says that it could not create an object. Returns the reason, which is
/// `if_refused` for an ordinary refusal, and the error without the object's name. That name is another with each try,
/// and would change the status each time.
pub(crate) fn creation_error(message: &str, if_refused: Reason) -> (Reason, &str) {
    let message = message.strip_prefix("Error creating: ").unwrap_or(message);
    let after_name = ["\" is forbidden: ", "\" is invalid: "].iter().find_map(|mark| message.split_once(mark));
    let error = after_name.map_or(message, |(_, rest)| rest);
    let refusal = if error.contains("exceeded quota") { Reason::QuotaExceeded } else { if_refused };
    (outage_in(message, None).unwrap_or(refusal), error)
}

/// The reason if the kubelet's message says that a variable or a volume lacks its Secret, ConfigMap or key.
pub(crate) fn missing_object(message: &str) -> Option<Reason> {
    let error = message.rsplit(": ").next().unwrap_or(message);
    let is_missing = |kind| error.starts_with(kind) && error.ends_with("\" not found");
    // A new namespace gets this ConfigMap within moments, and no user asked for it.
    let is_root_certificate = error.contains("kube-root-ca.crt");
    if message.contains("couldn't find key ") || message.contains("references non-existent ") {
        Some(Reason::KeyNotFound)
    } else if is_missing("secret \"") {
        Some(Reason::SecretNotFound)
    } else if is_missing("configmap \"") && !is_root_certificate {
        Some(Reason::ConfigMapNotFound)
    } else {
        None
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_request_that_was_not_judged_is_an_outage() {
        let (out, terminating) = (Some(Reason::ClusterUnavailable), Some(Reason::NamespaceTerminating));
        for (message, code, expected) in [
            ("Internal error occurred: failed calling webhook \"mpod.kb.io\": connection refused", None, out),
            ("Post \"https://10.0.0.1/apis/batch\": dial tcp 10.0.0.1:443: i/o timeout", None, out),
            ("pods \"j\" is forbidden: not yet ready to handle request", Some(403), out),
            ("anything", Some(503), out),
            ("anything", Some(429), out),
            ("unable to create new content in namespace a because it is being terminated", Some(403), terminating),
            ("etcdserver: request is too large", Some(500), None),
            ("admission webhook \"a\" denied the request: Internal error occurred", Some(500), None),
            ("Job.batch \"j\" is invalid: Invalid value: \"dial tcp \"", None, None),
            ("pods \"j\" is forbidden: exceeded quota: q", Some(403), None),
        ] {
            assert_eq!(outage_in(message, code), expected, "{message}");
        }
    }
}
