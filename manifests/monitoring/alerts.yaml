# An alert on a rate has a `for` that is longer than the rate's window, so that one burst does not fire it.
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  name: trainyard
spec:
  groups:
    - name: trainyard
      rules:
        - alert: TrainyardDown
          expr: absent(up{job="trainyard"} == 1)
          for: 5m
          labels: {severity: critical}
          annotations:
            summary: No replica of Trainyard can be scraped.
            description: If none runs, no job can be submitted. Check the operator's pods, then the scrape's error.
        - alert: TrainyardReplicaDown
          expr: up{job="trainyard"} == 0 and on (job) up{job="trainyard"} == 1
          for: 15m
          labels: {severity: warning}
          annotations:
            summary: A replica of Trainyard cannot be scraped.
            description: Pod {{ $labels.pod }} may be unable to take over. Describe it, and read its log.
        - alert: TrainyardNoLeader
          expr: max(trainyard_leader{job="trainyard"}) == 0
          for: 5m
          labels: {severity: critical}
          annotations:
            summary: No replica of Trainyard leads.
            description: No job starts, and no status changes. Check the Lease trainer.kubeflow.org and the operator's log.
        - alert: TrainyardSeveralLeaders
          expr: sum(trainyard_leader{job="trainyard"}) > 1
          # After Prometheus restarts, the last sample of a pod that is gone counts for 5 minutes.
          for: 10m
          labels: {severity: critical}
          annotations:
            summary: Several replicas of Trainyard lead.
            description: "{{ $value }} replicas act on the same jobs. Check that leaderElection.leaderElect is true."
        - alert: TrainyardLeaderFlapping
          # A rolling upgrade hands over twice at most.
          expr: round(sum(increase(trainyard_leader_terms_total{job="trainyard"}[30m]))) > 5
          labels: {severity: warning}
          annotations:
            summary: Trainyard's leader keeps changing.
            description: The lead was taken {{ $value }} times in 30 minutes. Check the API server's latency and the operator's CPU.
        - alert: TrainyardReconcileErrors
          expr: >-
            sum(rate(trainyard_reconciles_total{job="trainyard", result="error"}[5m]))
            / sum(rate(trainyard_reconciles_total{job="trainyard"}[5m])) > 0.1
          for: 15m
          labels: {severity: warning}
          annotations:
            summary: Trainyard fails to reconcile jobs.
            description: "{{ $value | humanizePercentage }} of reconciles fail. The leader's log has each job and its error."
        - alert: TrainyardWebhookErrors
          # Submissions are sparse, so the window is longer.
          expr: >-
            sum by (webhook) (rate(trainyard_webhook_duration_seconds_count{job="trainyard", result="error"}[10m]))
            / sum by (webhook) (rate(trainyard_webhook_duration_seconds_count{job="trainyard"}[10m])) > 0.05
          for: 15m
          labels: {severity: critical}
          annotations:
            summary: A webhook of Trainyard cannot judge what is submitted.
            description: "{{ $value | humanizePercentage }} of the calls to {{ $labels.webhook }} fail. Read each replica's log."
        - alert: TrainyardWebhookSlow
          expr: >-
            histogram_quantile(0.99,
            sum by (webhook, le) (rate(trainyard_webhook_duration_seconds_bucket{job="trainyard"}[10m]))) > 2.5
          for: 15m
          labels: {severity: warning}
          annotations:
            summary: A webhook of Trainyard is slow.
            description: >-
              The 99th percentile of {{ $labels.webhook }} is {{ $value | humanizeDuration }}; at 10s a submission fails.
              Check the API server's latency and the operator's CPU.
        - alert: TrainyardApiErrors
          # The other 4xx codes are normal, or come from one user's job, as a quota's 403 does.
          expr: >-
            sum(rate(trainyard_api_requests_total{job="trainyard", code=~"401|429|5..|none"}[5m]))
            / sum(rate(trainyard_api_requests_total{job="trainyard"}[5m])) > 0.1
          for: 15m
          labels: {severity: warning}
          annotations:
            summary: Trainyard's calls to the API server fail.
            description: "{{ $value | humanizePercentage }} of the calls fail. Look at them by code and resource."
        - alert: TrainyardCertificateErrors
          expr: sum(rate(trainyard_certificate_errors_total{job="trainyard"}[5m])) > 0
          for: 15m
          labels: {severity: warning}
          annotations:
            summary: Trainyard cannot issue, load or publish its certificate.
            description: Without a trusted certificate, no job can be submitted. The operator's log has the error.
        - alert: TrainyardConnectionsDropped
          expr: sum by (server) (rate(trainyard_connections_dropped_total{job="trainyard"}[5m])) > 0
          for: 15m
          labels: {severity: warning}
          annotations:
            summary: A server of Trainyard has too many connections.
            description: The {{ $labels.server }} server keeps closing connections to make room. Find the client that opens them.
        - alert: TrainyardStalledAccelerators
          # The gauge is 0 during a handover, which must not start the wait again.
          expr: max(max_over_time(trainyard_stalled_accelerators{job="trainyard"}[5m])) > 0
          for: 30m
          labels: {severity: warning}
          annotations:
            summary: Stalled jobs hold accelerators.
            description: Stalled jobs hold {{ $value }} of the cluster's accelerators. Find them with `kubectl get trainjob -A`.
        - alert: TrainyardSuspectNode
          # One tenant can print any log, so it takes two.
          expr: max by (node) (max_over_time(trainyard_suspect_node_namespaces{job="trainyard"}[5m])) >= 2
          labels: {severity: warning}
          annotations:
            summary: Jobs keep failing on one node.
            description: Jobs of {{ $value }} namespaces have had a fault on {{ $labels.node }}. See them with `trainyard nodes`.
