//! Kubeflow Trainer's Configuration file, as its releases spell it.
#![cfg(test)]

use trainyard_api::configuration::Configuration;
use trainyard_api::reason::Catalogue;
use trainyard_api::yaml;

fn read(fields: &str) -> Result<Configuration, String> {
    let text = format!("apiVersion: config.trainer.kubeflow.org/v1alpha1\nkind: Configuration\n{fields}");
    serde_json::from_value(yaml::read(text.as_bytes()).unwrap().remove(0)).map_err(|error| error.to_string())
}

/// What each warning says has no effect.
fn ignored(configuration: &Configuration) -> Vec<String> {
    configuration.warnings().iter().map(|it| it.split(" has no effect").next().unwrap().into()).collect()
}

#[test]
fn both_spellings_of_the_certificates_names_mean_the_same() {
    let older = read("certManagement: {enable: true, webhookServiceName: svc, webhookSecretName: cert}").unwrap();
    assert_eq!(older, read("certManagement: {enable: true, serviceName: svc, secretName: cert}").unwrap());
    assert_eq!((older.service_host("ops").as_str(), older.cert_management.secret()), ("svc.ops.svc", "cert"));
    assert!(read("certManagement: {serviceName: a, webhookServiceName: b}").unwrap_err().contains("duplicate"));
}

#[test]
fn an_empty_text_is_the_default() {
    let empty = "webhook: {host: ''}
health: {healthProbeBindAddress: '', readinessEndpointName: '', livenessEndpointName: ''}
certManagement: {webhookServiceName: '', secretName: ''}";
    assert_eq!(read(empty), read(""));
}

#[test]
fn addresses_and_the_number_of_workers_are_honoured() {
    let health = |address: &str| {
        let health = read(&format!("health: {{healthProbeBindAddress: '{address}'}}")).unwrap().health;
        (health.host().map(|it| it.to_string()).unwrap_or_default(), health.port())
    };
    let expected = [("", 9), ("127.0.0.1", 9), ("::1", 9), ("", 0)].map(|(host, port)| (host.to_owned(), port));
    assert_eq!([":9", "localhost:9", "[::1]:9", "0"].map(health), expected);
    let workers = "controller: {groupKindConcurrency: {TrainJob.trainer.kubeflow.org: 5, Other.example.com: 1}}";
    assert_eq!([workers, ""].map(|it| read(it).unwrap().controller.concurrency()), [5, 32]);
}

#[test]
fn what_is_asked_for_and_lacking_is_named_and_what_is_off_is_not() {
    let asked = "metrics: {bindAddress: ':8443', secureServing: true, auth: {enabled: true}}
leaderElection: {leaderElect: true, resourceName: lease, leaseDuration: 15s}
clientConnection: {qps: 50, burst: 100}
featureGates: {OptimizationJob: true, TrainJobStatus: true, TrainJobWorkloadAwareScheduling: true}";
    let expected = ["clientConnection", "the feature gate TrainJobWorkloadAwareScheduling"];
    assert_eq!(ignored(&read(asked).unwrap()), expected);
    let off = "metrics: {bindAddress: '0'}\nleaderElection: {leaderElect: false}\nfeatureGates: {OptimizationJob: no}";
    assert_eq!(ignored(&read(off).unwrap()), [""; 0]);
}

#[test]
fn metrics_and_the_election_are_on_unless_switched_off() {
    for silent in ["", "metrics:\nleaderElection:", "metrics: {}\nleaderElection: {leaseDuration: 0s}"] {
        let Configuration { metrics, leader_election: election, .. } = read(silent).unwrap();
        assert_eq!((metrics.address(), metrics.is_secure(), metrics.needs_token()), (Some((None, 8443)), true, false));
        assert_eq!((election.is_enabled(), election.lease()), (true, "trainer.kubeflow.org"));
        let times = election.times();
        assert_eq!([times.lease, times.renew_deadline, times.retry].map(|it| it.as_secs()), [15, 10, 2]);
    }
    let off = read("metrics: {bindAddress: '0'}\nleaderElection: {leaderElect: false}").unwrap();
    assert_eq!((off.metrics.address(), off.leader_election.is_enabled()), (None, false));
}

#[test]
fn unsafe_lease_times_and_a_bad_metrics_address_are_named_and_not_used() {
    let with = |times: &str| read(&format!("leaderElection: {{{times}}}")).unwrap();
    let times = with("leaseDuration: 1m30s, renewDeadline: 1m, retryPeriod: 500ms").leader_election.times();
    assert_eq!([times.lease, times.renew_deadline, times.retry].map(|it| it.as_millis()), [90_000, 60_000, 500]);
    for bad in ["leaseDuration: 10s", "retryPeriod: 10s", "retryPeriod: -1s", "leaseDuration: 2h", "retryPeriod: x"] {
        assert_eq!(ignored(&with(bad)), ["the timing of leaderElection"], "{bad}");
        assert_eq!(with(bad).leader_election.times(), with("").leader_election.times());
    }
    let named = read("metrics: {bindAddress: 'example.com:8443'}").unwrap();
    assert_eq!((named.metrics.address(), ignored(&named)), (None, vec!["metrics".into()]));
}

#[test]
fn a_gate_that_is_named_beats_all_alpha_in_any_order() {
    for flags in [["AllAlpha=true", "TrainJobStatus=0"], ["TrainJobStatus = False", "AllAlpha=T"]] {
        let mut configuration = read("").unwrap();
        flags.iter().try_for_each(|flag| configuration.feature_gates.set(flag)).unwrap();
        assert_eq!((configuration.feature_gates.train_job_status, ignored(&configuration).len()), (false, 1));
        assert!(configuration.defaults_from("ops").allows_device_claims());
    }
    let is_on = |gates| read(&format!("featureGates: {gates}")).unwrap().feature_gates.train_job_status;
    assert_eq!(["{AllAlpha: true}", "{AllBeta: true}"].map(is_on), [true, false]);
}

#[test]
fn a_bad_value_is_refused_with_what_to_write() {
    for (fields, words) in [
        ("featureGates: {TrainjobStatus: true}", "did you mean \"TrainJobStatus\"?"),
        ("health: {healthProbeBindAddress: '8081'}", "such as \":8081\""),
        ("webhook: {host: example.com}", "no IP address"),
        ("certManagement: {secretName: Not_A_Name}", "Not_A_Name"),
        ("metrics: {bindAdress: '0'}", "unknown field `bindAdress`"),
        ("controller: {groupKindConcurrency: {TrainJob.trainer.kubeflow.org: 0}}", "nonzero"),
    ] {
        let error = read(fields).unwrap_err();
        assert!(error.contains(words), "{error}");
    }
}

const CAUSE: &str = "reason: LustreEvicted, class: node, message: lost Lustre, fix: remount it";

fn causes(items: &str) -> Result<Catalogue, String> {
    Ok(read(&format!("trainyard: {{causes: [{items}]}}"))?.defaults.causes)
}

#[test]
fn a_clusters_own_causes_come_before_the_shipped_ones() {
    let block = "trainyard:\r\n  causes:\r\n  - reason: LustreEvicted\r\n    class: node\r\n    message: lost Lustre\r\n    \
        fix: |\r\n      remount\r\n      it\r\n    patterns:\r\n    - |\r\n      Client*Evicted\r\n";
    let catalogue = causes(&format!("{{{CAUSE}, patterns: [client*evicted]}}")).unwrap();
    assert_eq!(read(block).unwrap().defaults.causes, catalogue);
    let first = catalogue.causes().next().unwrap();
    assert_eq!((first.is_in_error("the client was evicted\n"), first.is_in_error("evicted client\n")), (true, false));
    assert_eq!(catalogue.causes().count(), Catalogue::default().causes().count() + 1);
}

#[test]
fn a_cause_that_is_wrong_or_could_make_matching_slow_is_refused() {
    let with = |fields: &str| format!("{{{CAUSE}, {fields}}}");
    let valid = with("patterns: [evicted]");
    for (items, words) in [
        (with("patterns: []"), "item 1 (LustreEvicted): it can never match"),
        (with("patterns: ['a*b*c']"), "would match too much"),
        (with("patterns: ['(evicted.+)+$']"), "looks like a regular expression"),
        (with(&format!("patterns: [{}]", "a".repeat(201))), "use at most 200"),
        (with(&format!("patterns: [{}]", "evicted,".repeat(257))), "257 patterns; use at most"),
        (with("pattern: [evicted]"), "unknown field `pattern`"),
        (with("warningPatterns: [evicted]"), "need each other"),
        (with("warningPatterns: [evicted], explains: [PeerLots]"), "it explains PeerLots, which no log can show"),
        (valid.replace("class: node", "class: fatal"), "expected one of `bug`, `transient`, `node`, `symptom`"),
        (valid.replace("LustreEvicted", "lustre-evicted"), "is not a reason"),
        (valid.replace("LustreEvicted", "Preempted"), "gives that reason for something else"),
        (valid.replace("remount it", "''"), "fix has 0 bytes"),
    ] {
        let error = causes(&items).unwrap_err();
        assert!(error.contains(words), "{error}");
    }
}

#[test]
fn the_clusters_domain_is_the_one_that_the_operators_pod_searches() {
    let domain = |text| Configuration::default().defaults.with_domain_of(text).cluster_domain().to_owned();
    assert_eq!(domain("nameserver 10.0.0.10\nsearch ops.svc.k8s.example svc.k8s.example k8s.example\n"), "k8s.example");
    assert_eq!(domain("search example.com\n"), "cluster.local");
}
