# Run by e2e/cluster/alerts.sh, which writes rules.json. Each value is a minute, and a case with no exp_alerts is quiet.
rule_files: [rules.json]
evaluation_interval: 1m
tests:
  - name: a handover with a gap, then a rolling upgrade with two more and an overlap
    interval: 1m
    input_series:
      - series: up{job="trainyard", pod="a"}
        values: 1x29 0 stale
      - series: up{job="trainyard", pod="b"}
        values: 1x31 0 stale
      - series: up{job="trainyard", pod="c"}
        values: _x28 0 1x40
      - series: up{job="trainyard", pod="d"}
        values: _x30 0 1x38
      - series: trainyard_leader{job="trainyard", pod="a"}
        values: 1x9 0x19 stale
      - series: trainyard_leader{job="trainyard", pod="b"}
        values: 0x11 1x19 stale
      - series: trainyard_leader{job="trainyard", pod="c"}
        values: _x29 0 0 1x38
      - series: trainyard_leader{job="trainyard", pod="d"}
        values: _x31 0x38
      - series: trainyard_leader_terms_total{job="trainyard", pod="a"}
        values: 1x29 stale
      - series: trainyard_leader_terms_total{job="trainyard", pod="b"}
        values: 0x11 1x19 stale
      - series: trainyard_leader_terms_total{job="trainyard", pod="c"}
        values: _x29 0 0 1x38
      - series: trainyard_leader_terms_total{job="trainyard", pod="d"}
        values: _x31 0x38
    promql_expr_test:
      - expr: count_over_time(ALERTS{alertstate="firing"}[65m])
        eval_time: 65m
        exp_samples: []

  - name: one burst of each fault, while nothing else happens
    interval: 1m
    input_series:
      - series: up{job="trainyard", pod="a"}
        values: 1x60
      - series: trainyard_leader{job="trainyard", pod="a"}
        values: 1x60
      - series: trainyard_reconciles_total{job="trainyard", pod="a", result="error"}
        values: 0x9 50x50
      - series: trainyard_webhook_duration_seconds_count{job="trainyard", pod="a", webhook="validate-job", result="error"}
        values: 0x9 50x50
      - series: trainyard_webhook_duration_seconds_bucket{job="trainyard", pod="a", webhook="validate-job", le="4.096"}
        values: 0x60
      - series: trainyard_webhook_duration_seconds_bucket{job="trainyard", pod="a", webhook="validate-job", le="8.192"}
        values: 0x9 50x50
      - series: trainyard_webhook_duration_seconds_bucket{job="trainyard", pod="a", webhook="validate-job", le="+Inf"}
        values: 0x9 50x50
      - series: trainyard_api_requests_total{job="trainyard", pod="a", code="503"}
        values: 0x9 50x50
      - series: trainyard_certificate_errors_total{job="trainyard", pod="a"}
        values: 0x9 50x50
      - series: trainyard_connections_dropped_total{job="trainyard", pod="a", server="webhook"}
        values: 0x9 50x50
    promql_expr_test:
      - expr: count_over_time(ALERTS{alertstate="firing"}[60m])
        eval_time: 60m
        exp_samples: []

  - name: an idle operator
    interval: 1m
    input_series:
      - series: up{job="trainyard", pod="a"}
        values: 1x60
      - series: trainyard_leader{job="trainyard", pod="a"}
        values: 1x60
      - series: trainyard_reconciles_total{job="trainyard", pod="a", result="error"}
        values: 0x60
      - series: trainyard_webhook_duration_seconds_count{job="trainyard", pod="a", webhook="validate-job", result="error"}
        values: 0x60
      - series: trainyard_webhook_duration_seconds_bucket{job="trainyard", pod="a", webhook="validate-job", le="8.192"}
        values: 0x60
      - series: trainyard_webhook_duration_seconds_bucket{job="trainyard", pod="a", webhook="validate-job", le="+Inf"}
        values: 0x60
      - series: trainyard_stalled_accelerators{job="trainyard", pod="a"}
        values: 0x60
    promql_expr_test:
      - expr: count_over_time(ALERTS{alertstate="firing"}[60m])
        eval_time: 60m
        exp_samples: []

  - name: both replicas fail their scrapes
    interval: 1m
    input_series:
      - series: up{job="trainyard", pod="a"}
        values: 1x9 0x30
      - series: up{job="trainyard", pod="b"}
        values: 1x4 0x35
    alert_rule_test:
      - {alertname: TrainyardDown, eval_time: 14m}
      - alertname: TrainyardDown
        eval_time: 15m
        exp_alerts:
          - exp_labels: {severity: critical}
            exp_annotations:
              summary: No replica of Trainyard can be scraped.
              description: If none runs, no job can be submitted. Check the operator's pods, then the scrape's error.
      - {alertname: TrainyardReplicaDown, eval_time: 30m}

  - name: there is no target, though other jobs have one
    interval: 1m
    input_series:
      - series: up{job="other", pod="a"}
        values: 1x10
    alert_rule_test:
      - {alertname: TrainyardDown, eval_time: 4m}
      - alertname: TrainyardDown
        eval_time: 5m
        exp_alerts:
          - exp_labels: {severity: critical}
            exp_annotations:
              summary: No replica of Trainyard can be scraped.
              description: If none runs, no job can be submitted. Check the operator's pods, then the scrape's error.

  - name: one replica fails its scrapes
    interval: 1m
    input_series:
      - series: up{job="trainyard", pod="a"}
        values: 1x30
      - series: up{job="trainyard", pod="b"}
        values: 1x9 0x20
    alert_rule_test:
      - {alertname: TrainyardReplicaDown, eval_time: 24m}
      - alertname: TrainyardReplicaDown
        eval_time: 25m
        exp_alerts:
          - exp_labels: {severity: warning, job: trainyard, pod: b}
            exp_annotations:
              summary: A replica of Trainyard cannot be scraped.
              description: Pod b may be unable to take over. Describe it, and read its log.
      - {alertname: TrainyardDown, eval_time: 30m}

  - name: nobody takes over
    interval: 1m
    input_series:
      - series: trainyard_leader{job="trainyard", pod="a"}
        values: 1x9 0x10
      - series: trainyard_leader{job="trainyard", pod="b"}
        values: 0x20
    alert_rule_test:
      - {alertname: TrainyardNoLeader, eval_time: 14m}
      - alertname: TrainyardNoLeader
        eval_time: 15m
        exp_alerts:
          - exp_labels: {severity: critical}
            exp_annotations:
              summary: No replica of Trainyard leads.
              description: No job starts, and no status changes. Check the Lease trainer.kubeflow.org and the operator's log.

  - name: both replicas lead
    interval: 1m
    input_series:
      - series: trainyard_leader{job="trainyard", pod="a"}
        values: 1x20
      - series: trainyard_leader{job="trainyard", pod="b"}
        values: 0x9 1x10
    alert_rule_test:
      - {alertname: TrainyardSeveralLeaders, eval_time: 19m}
      - alertname: TrainyardSeveralLeaders
        eval_time: 20m
        exp_alerts:
          - exp_labels: {severity: critical}
            exp_annotations:
              summary: Several replicas of Trainyard lead.
              description: 2 replicas act on the same jobs. Check that leaderElection.leaderElect is true.

  - name: the last sample of an old leader is never marked stale
    interval: 1m
    input_series:
      - series: trainyard_leader{job="trainyard", pod="a"}
        values: 1x9
      - series: trainyard_leader{job="trainyard", pod="b"}
        values: 0x8 1x20
    alert_rule_test:
      - {alertname: TrainyardSeveralLeaders, eval_time: 14m}
      - {alertname: TrainyardSeveralLeaders, eval_time: 20m}

  - name: the lead changes five times, and then once more
    interval: 1m
    input_series:
      - series: trainyard_leader_terms_total{job="trainyard", pod="a"}
        values: 1x34 2x3 3x3 4x40
      - series: trainyard_leader_terms_total{job="trainyard", pod="b"}
        values: 0x32 1x3 2x3 3x42
    alert_rule_test:
      - {alertname: TrainyardLeaderFlapping, eval_time: 42m}
      - alertname: TrainyardLeaderFlapping
        eval_time: 43m
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations:
              summary: Trainyard's leader keeps changing.
              description: The lead was taken 6 times in 30 minutes. Check the API server's latency and the operator's CPU.
      - {alertname: TrainyardLeaderFlapping, eval_time: 70m}

  - name: 11% of reconciles fail
    interval: 1m
    input_series:
      - series: trainyard_reconciles_total{job="trainyard", pod="a", result="ok"}
        values: 0+89x30
      - series: trainyard_reconciles_total{job="trainyard", pod="a", result="error"}
        values: 0+11x30
    alert_rule_test:
      - {alertname: TrainyardReconcileErrors, eval_time: 15m}
      - alertname: TrainyardReconcileErrors
        eval_time: 16m
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations:
              summary: Trainyard fails to reconcile jobs.
              description: 11% of reconciles fail. The leader's log has each job and its error.

  - name: 9% fail, and the others are blocked or conflict
    interval: 1m
    input_series:
      - series: trainyard_reconciles_total{job="trainyard", pod="a", result="blocked"}
        values: 0+50x30
      - series: trainyard_reconciles_total{job="trainyard", pod="a", result="conflict"}
        values: 0+41x30
      - series: trainyard_reconciles_total{job="trainyard", pod="a", result="error"}
        values: 0+9x30
    alert_rule_test:
      - {alertname: TrainyardReconcileErrors, eval_time: 30m}

  - name: one webhook fails 6% of its calls, and another 4% and refuses the rest
    interval: 1m
    input_series:
      - series: trainyard_webhook_duration_seconds_count{job="trainyard", pod="a", webhook="validate-job", result="allowed"}
        values: 0+94x30
      - series: trainyard_webhook_duration_seconds_count{job="trainyard", pod="a", webhook="validate-job", result="error"}
        values: 0+6x30
      - series: trainyard_webhook_duration_seconds_count{job="trainyard", pod="a", webhook="validate-runtime", result="refused"}
        values: 0+96x30
      - series: trainyard_webhook_duration_seconds_count{job="trainyard", pod="a", webhook="validate-runtime", result="error"}
        values: 0+4x30
    alert_rule_test:
      - {alertname: TrainyardWebhookErrors, eval_time: 15m}
      - alertname: TrainyardWebhookErrors
        eval_time: 16m
        exp_alerts:
          - exp_labels: {severity: critical, webhook: validate-job}
            exp_annotations:
              summary: A webhook of Trainyard cannot judge what is submitted.
              description: 6% of the calls to validate-job fail. Read each replica's log.

  - name: a job comes every 8 minutes, and each fails
    interval: 1m
    input_series:
      - series: trainyard_webhook_duration_seconds_count{job="trainyard", pod="a", webhook="validate-job", result="error"}
        values: 0 1x7 2x7 3x7
    alert_rule_test:
      - {alertname: TrainyardWebhookErrors, eval_time: 15m}
      - alertname: TrainyardWebhookErrors
        eval_time: 16m
        exp_alerts:
          - exp_labels: {severity: critical, webhook: validate-job}
            exp_annotations:
              summary: A webhook of Trainyard cannot judge what is submitted.
              description: 100% of the calls to validate-job fail. Read each replica's log.

  - name: one webhook's 99th percentile is 3.1 s, and another's 2.4 s
    interval: 1m
    input_series:
      - series: trainyard_webhook_duration_seconds_bucket{job="trainyard", pod="a", webhook="validate-job", le="2.048"}
        values: 0+980x30
      - series: trainyard_webhook_duration_seconds_bucket{job="trainyard", pod="a", webhook="validate-job", le="4.096"}
        values: 0+1000x30
      - series: trainyard_webhook_duration_seconds_bucket{job="trainyard", pod="a", webhook="validate-job", le="+Inf"}
        values: 0+1000x30
      - series: trainyard_webhook_duration_seconds_bucket{job="trainyard", pod="a", webhook="default-job", le="2.048"}
        values: 0+988x30
      - series: trainyard_webhook_duration_seconds_bucket{job="trainyard", pod="a", webhook="default-job", le="4.096"}
        values: 0+1000x30
      - series: trainyard_webhook_duration_seconds_bucket{job="trainyard", pod="a", webhook="default-job", le="+Inf"}
        values: 0+1000x30
    alert_rule_test:
      - {alertname: TrainyardWebhookSlow, eval_time: 15m}
      - alertname: TrainyardWebhookSlow
        eval_time: 16m
        exp_alerts:
          - exp_labels: {severity: warning, webhook: validate-job}
            exp_annotations:
              summary: A webhook of Trainyard is slow.
              description: >-
                The 99th percentile of validate-job is 3.072s; at 10s a submission fails.
                Check the API server's latency and the operator's CPU.

  - name: 11% of API calls fail, in four ways
    interval: 1m
    input_series:
      - series: trainyard_api_requests_total{job="trainyard", pod="a", code="200"}
        values: 0+89x30
      - series: trainyard_api_requests_total{job="trainyard", pod="a", code="401"}
        values: 0+2x30
      - series: trainyard_api_requests_total{job="trainyard", pod="a", code="429"}
        values: 0+3x30
      - series: trainyard_api_requests_total{job="trainyard", pod="a", code="503"}
        values: 0+3x30
      - series: trainyard_api_requests_total{job="trainyard", pod="a", code="none"}
        values: 0+3x30
    alert_rule_test:
      - {alertname: TrainyardApiErrors, eval_time: 15m}
      - alertname: TrainyardApiErrors
        eval_time: 16m
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations:
              summary: Trainyard's calls to the API server fail.
              description: 11% of the calls fail. Look at them by code and resource.

  - name: 9% fail, and the others are turned down as they should be
    interval: 1m
    input_series:
      - series: trainyard_api_requests_total{job="trainyard", pod="a", code="403"}
        values: 0+30x30
      - series: trainyard_api_requests_total{job="trainyard", pod="a", code="404"}
        values: 0+30x30
      - series: trainyard_api_requests_total{job="trainyard", pod="a", code="409"}
        values: 0+31x30
      - series: trainyard_api_requests_total{job="trainyard", pod="a", code="500"}
        values: 0+9x30
    alert_rule_test:
      - {alertname: TrainyardApiErrors, eval_time: 30m}

  - name: a follower keeps failing at the certificate, and then recovers
    interval: 1m
    input_series:
      - series: trainyard_certificate_errors_total{job="trainyard", pod="a"}
        values: 0x30
      - series: trainyard_certificate_errors_total{job="trainyard", pod="b"}
        values: 0+12x20 240x9
    alert_rule_test:
      - {alertname: TrainyardCertificateErrors, eval_time: 15m}
      - alertname: TrainyardCertificateErrors
        eval_time: 16m
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations:
              summary: Trainyard cannot issue, load or publish its certificate.
              description: Without a trusted certificate, no job can be submitted. The operator's log has the error.
      - {alertname: TrainyardCertificateErrors, eval_time: 26m}

  - name: one server keeps dropping connections
    interval: 1m
    input_series:
      - series: trainyard_connections_dropped_total{job="trainyard", pod="a", server="reports"}
        values: 0+1x30
      - series: trainyard_connections_dropped_total{job="trainyard", pod="a", server="webhook"}
        values: 7x30
    alert_rule_test:
      - {alertname: TrainyardConnectionsDropped, eval_time: 15m}
      - alertname: TrainyardConnectionsDropped
        eval_time: 16m
        exp_alerts:
          - exp_labels: {severity: warning, server: reports}
            exp_annotations:
              summary: A server of Trainyard has too many connections.
              description: The reports server keeps closing connections to make room. Find the client that opens them.

  - name: a stall lasts through a handover, and its devices count once
    interval: 1m
    input_series:
      - series: trainyard_stalled_accelerators{job="trainyard", pod="a"}
        values: 8x26 0x20
      - series: trainyard_stalled_accelerators{job="trainyard", pod="b"}
        values: 0x28 8x6 0x10
    alert_rule_test:
      - {alertname: TrainyardStalledAccelerators, eval_time: 29m}
      - alertname: TrainyardStalledAccelerators
        eval_time: 30m
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations:
              summary: Stalled jobs hold accelerators.
              description: Stalled jobs hold 8 of the cluster's accelerators. Find them with `kubectl get trainjob -A`.
      - {alertname: TrainyardStalledAccelerators, eval_time: 41m}

  - name: a stall ends after 24 minutes
    interval: 1m
    input_series:
      - series: trainyard_stalled_accelerators{job="trainyard", pod="a"}
        values: 8x24 0x15
    alert_rule_test:
      - {alertname: TrainyardStalledAccelerators, eval_time: 29m}
      - {alertname: TrainyardStalledAccelerators, eval_time: 30m}

  - name: a second namespace has a fault on a node, and the alert lasts through a handover
    interval: 1m
    input_series:
      - series: trainyard_suspect_node_namespaces{job="trainyard", pod="a", node="gpu-17"}
        values: 1x9 2x4 stale
    alert_rule_test:
      - {alertname: TrainyardSuspectNode, eval_time: 9m}
      - alertname: TrainyardSuspectNode
        eval_time: 17m
        exp_alerts:
          - exp_labels: {severity: warning, node: gpu-17}
            exp_annotations:
              summary: Jobs keep failing on one node.
              description: Jobs of 2 namespaces have had a fault on gpu-17. See them with `trainyard nodes`.
