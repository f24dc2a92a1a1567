//! Tells a request that could not be served from one that was refused. Only a refusal needs anyone to change a job.

use trainyard_api::reason::Reason;

/// These come before any text that a user wrote, which could hold the words of an outage.
const VERDICTS: [&str; 3] = ["denied the request", "denied request", "\" is invalid: "];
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

/// What a failed request waits for, unless it was refused. An Event has only the message, and no HTTP status code.
pub fn outage_in(message: &str, code: Option<u16>) -> Option<Reason> {
    let has_any = |marks: &[&str]| marks.iter().any(|mark| message.contains(mark));
    if has_any(&VERDICTS) || has_any(&TOO_LARGE) {
        None
    } else if message.contains(TERMINATING) {
        Some(Reason::NamespaceTerminating)
    } else {
        let is_out = matches!(code, Some(401 | 408 | 429 | 500..)) || has_any(&UNAVAILABLE);
        is_out.then_some(Reason::ClusterUnavailable)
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
