# Generated from manifests/monitoring/ by `make generate`. Do not edit.
apiVersion: v1
data:
  trainyard.json: |
    {
      "uid": "trainyard",
      "title": "Trainyard",
      "description": "TrainJobs, and the operator that runs them.",
      "tags": ["trainyard", "kubeflow"],
      "schemaVersion": 39,
      "graphTooltip": 1,
      "refresh": "1m",
      "time": {"from": "now-6h", "to": "now"},
      "templating": {"list": [{"name": "datasource", "label": "Data source", "type": "datasource", "query": "prometheus"}]},
      "panels": [
        {
          "id": 1,
          "type": "stat",
          "title": "Running",
          "description": "Jobs whose training pods have all become ready.",
          "gridPos": {"x": 0, "y": 0, "w": 4, "h": 4},
          "datasource": {"type": "prometheus", "uid": "${datasource}"},
          "targets": [
            {
              "refId": "A",
              "expr": "sum(max by (state, reason) (trainyard_jobs{job=\"trainyard\", state=\"Running\"}))",
              "instant": true,
              "range": false
            }
          ],
          "fieldConfig": {
            "defaults": {"decimals": 0, "thresholds": {"mode": "absolute", "steps": [{"color": "green", "value": null}]}},
            "overrides": []
          },
          "options": {"graphMode": "none", "colorMode": "value", "reduceOptions": {"calcs": ["lastNotNull"]}}
        },
        {
          "id": 2,
          "type": "stat",
          "title": "Stalled",
          "description": "Jobs that hang, or whose pods do not start.",
          "gridPos": {"x": 4, "y": 0, "w": 4, "h": 4},
          "datasource": {"type": "prometheus", "uid": "${datasource}"},
          "targets": [
            {
              "refId": "A",
              "expr": "sum(max by (state, reason) (trainyard_jobs{job=\"trainyard\", state=\"Stalled\"}))",
              "instant": true,
              "range": false
            }
          ],
          "fieldConfig": {
            "defaults": {
              "decimals": 0,
              "thresholds": {
                "mode": "absolute",
                "steps": [{"color": "green", "value": null}, {"color": "orange", "value": 1}]
              }
            },
            "overrides": []
          },
          "options": {"graphMode": "none", "colorMode": "value", "reduceOptions": {"calcs": ["lastNotNull"]}}
        },
        {
          "id": 3,
          "type": "stat",
          "title": "Misconfigured",
          "description": "Jobs that wait for someone to change something.",
          "gridPos": {"x": 8, "y": 0, "w": 4, "h": 4},
          "datasource": {"type": "prometheus", "uid": "${datasource}"},
          "targets": [
            {
              "refId": "A",
              "expr": "sum(max by (state, reason) (trainyard_jobs{job=\"trainyard\", state=\"Misconfigured\"}))",
              "instant": true,
              "range": false
            }
          ],
          "fieldConfig": {
            "defaults": {
              "decimals": 0,
              "thresholds": {
                "mode": "absolute",
                "steps": [{"color": "green", "value": null}, {"color": "orange", "value": 1}]
              }
            },
            "overrides": []
          },
          "options": {"graphMode": "none", "colorMode": "value", "reduceOptions": {"calcs": ["lastNotNull"]}}
        },
        {
          "id": 4,
          "type": "stat",
          "title": "Accelerator hours lost",
          "description": "Lost to stalls and restarts, over the time range.",
          "gridPos": {"x": 12, "y": 0, "w": 4, "h": 4},
          "datasource": {"type": "prometheus", "uid": "${datasource}"},
          "targets": [
            {
              "refId": "A",
              "expr": "(sum(increase(trainyard_lost_accelerator_seconds_total{job=\"trainyard\"}[$__range])) or vector(0)) / 3600",
              "instant": true,
              "range": false
            }
          ],
          "fieldConfig": {
            "defaults": {
              "decimals": 1,
              "thresholds": {
                "mode": "absolute",
                "steps": [{"color": "green", "value": null}, {"color": "orange", "value": 1}]
              }
            },
            "overrides": []
          },
          "options": {"graphMode": "none", "colorMode": "value", "reduceOptions": {"calcs": ["lastNotNull"]}}
        },
        {
          "id": 5,
          "type": "stat",
          "title": "Replicas up",
          "description": "Replicas that Prometheus can scrape.",
          "gridPos": {"x": 16, "y": 0, "w": 4, "h": 4},
          "datasource": {"type": "prometheus", "uid": "${datasource}"},
          "targets": [{"refId": "A", "expr": "sum(up{job=\"trainyard\"})", "instant": true, "range": false}],
          "fieldConfig": {
            "defaults": {
              "decimals": 0,
              "thresholds": {
                "mode": "absolute",
                "steps": [{"color": "red", "value": null}, {"color": "orange", "value": 1}, {"color": "green", "value": 2}]
              }
            },
            "overrides": []
          },
          "options": {"graphMode": "none", "colorMode": "value", "reduceOptions": {"calcs": ["lastNotNull"]}}
        },
        {
          "id": 6,
          "type": "stat",
          "title": "Leaders",
          "description": "There must be one.",
          "gridPos": {"x": 20, "y": 0, "w": 4, "h": 4},
          "datasource": {"type": "prometheus", "uid": "${datasource}"},
          "targets": [{"refId": "A", "expr": "sum(trainyard_leader{job=\"trainyard\"})", "instant": true, "range": false}],
          "fieldConfig": {
            "defaults": {
              "decimals": 0,
              "thresholds": {
                "mode": "absolute",
                "steps": [{"color": "red", "value": null}, {"color": "green", "value": 1}, {"color": "red", "value": 2}]
              }
            },
            "overrides": []
          },
          "options": {"graphMode": "none", "colorMode": "value", "reduceOptions": {"calcs": ["lastNotNull"]}}
        },
        {
          "id": 7,
          "type": "timeseries",
          "title": "Jobs by state",
          "description": "A finished job counts until it is deleted. Click a state to see it alone.",
          "gridPos": {"x": 0, "y": 4, "w": 14, "h": 9},
          "datasource": {"type": "prometheus", "uid": "${datasource}"},
          "targets": [
            {
              "refId": "A",
              "expr": "sum by (state) (max by (state, reason) (trainyard_jobs{job=\"trainyard\"}))",
              "legendFormat": "{{state}}"
            }
          ],
          "fieldConfig": {
            "defaults": {
              "unit": "short",
              "min": 0,
              "decimals": 0,
              "color": {"mode": "palette-classic"},
              "custom": {"fillOpacity": 40, "stacking": {"mode": "normal"}, "lineInterpolation": "stepAfter"}
            },
            "overrides": [
              {
                "matcher": {"id": "byName", "options": "Pending"},
                "properties": [{"id": "color", "value": {"mode": "fixed", "fixedColor": "yellow"}}]
              },
              {
                "matcher": {"id": "byName", "options": "Suspended"},
                "properties": [{"id": "color", "value": {"mode": "fixed", "fixedColor": "text"}}]
              },
              {
                "matcher": {"id": "byName", "options": "Initializing"},
                "properties": [{"id": "color", "value": {"mode": "fixed", "fixedColor": "light-blue"}}]
              },
              {
                "matcher": {"id": "byName", "options": "Running"},
                "properties": [{"id": "color", "value": {"mode": "fixed", "fixedColor": "green"}}]
              },
              {
                "matcher": {"id": "byName", "options": "Restarting"},
                "properties": [{"id": "color", "value": {"mode": "fixed", "fixedColor": "purple"}}]
              },
              {
                "matcher": {"id": "byName", "options": "Stalled"},
                "properties": [{"id": "color", "value": {"mode": "fixed", "fixedColor": "orange"}}]
              },
              {
                "matcher": {"id": "byName", "options": "Misconfigured"},
                "properties": [{"id": "color", "value": {"mode": "fixed", "fixedColor": "light-red"}}]
              },
              {
                "matcher": {"id": "byName", "options": "Complete"},
                "properties": [{"id": "color", "value": {"mode": "fixed", "fixedColor": "dark-blue"}}]
              },
              {
                "matcher": {"id": "byName", "options": "Failed"},
                "properties": [{"id": "color", "value": {"mode": "fixed", "fixedColor": "dark-red"}}]
              }
            ]
          },
          "options": {"tooltip": {"mode": "multi", "sort": "desc"}}
        },
        {
          "id": 8,
          "type": "table",
          "title": "Jobs by reason",
          "description": "The jobs that have a diagnosis now. `trainyard why NAME` has the cause and the fix.",
          "gridPos": {"x": 14, "y": 4, "w": 10, "h": 9},
          "datasource": {"type": "prometheus", "uid": "${datasource}"},
          "targets": [
            {
              "refId": "A",
              "expr": "max by (state, reason) (trainyard_jobs{job=\"trainyard\", reason!=\"\"}) > 0",
              "instant": true,
              "range": false,
              "format": "table"
            }
          ],
          "fieldConfig": {"defaults": {"noValue": "No job has a diagnosis"}, "overrides": []},
          "options": {"sortBy": [{"displayName": "Jobs", "desc": true}]},
          "transformations": [
            {
              "id": "organize",
              "options": {
                "excludeByName": {"Time": true},
                "indexByName": {"Time": 0, "state": 1, "reason": 2, "Value": 3},
                "renameByName": {"state": "State", "reason": "Reason", "Value": "Jobs"}
              }
            }
          ]
        },
        {
          "id": 9,
          "type": "timeseries",
          "title": "Unfinished jobs by reason",
          "description": "Why jobs wait, restart or hang.",
          "gridPos": {"x": 0, "y": 13, "w": 8, "h": 7},
          "datasource": {"type": "prometheus", "uid": "${datasource}"},
          "targets": [
            {
              "refId": "A",
              "expr": "sum by (reason) (max by (state, reason) (trainyard_jobs{job=\"trainyard\", state!~\"Complete|Failed\", reason!=\"\"}))",
              "legendFormat": "{{reason}}"
            }
          ],
          "fieldConfig": {
            "defaults": {
              "unit": "short",
              "min": 0,
              "decimals": 0,
              "color": {"mode": "palette-classic"},
              "custom": {"fillOpacity": 40, "stacking": {"mode": "normal"}, "lineInterpolation": "stepAfter"}
            },
            "overrides": []
          },
          "options": {"tooltip": {"mode": "multi", "sort": "desc"}}
        },
        {
          "id": 10,
          "type": "timeseries",
          "title": "Accelerators held by stalled jobs",
          "description": "Device claims and time-sliced GPUs are not counted.",
          "gridPos": {"x": 8, "y": 13, "w": 8, "h": 7},
          "datasource": {"type": "prometheus", "uid": "${datasource}"},
          "targets": [
            {"refId": "A", "expr": "max(trainyard_stalled_accelerators{job=\"trainyard\"})", "legendFormat": "held"}
          ],
          "fieldConfig": {
            "defaults": {
              "unit": "short",
              "min": 0,
              "decimals": 0,
              "color": {"mode": "palette-classic"},
              "custom": {"fillOpacity": 10, "lineInterpolation": "stepAfter"}
            },
            "overrides": [
              {
                "matcher": {"id": "byName", "options": "held"},
                "properties": [{"id": "color", "value": {"mode": "fixed", "fixedColor": "orange"}}]
              }
            ]
          },
          "options": {"tooltip": {"mode": "multi", "sort": "desc"}}
        },
        {
          "id": 11,
          "type": "timeseries",
          "title": "Time to Running",
          "description": "From a job's start or latest resume, for the jobs that got there in the hour before.",
          "gridPos": {"x": 16, "y": 13, "w": 8, "h": 7},
          "datasource": {"type": "prometheus", "uid": "${datasource}"},
          "targets": [
            {
              "refId": "A",
              "expr": "histogram_quantile(0.5, sum by (le) (rate(trainyard_time_to_running_seconds_bucket{job=\"trainyard\"}[1h])))",
              "legendFormat": "median"
            },
            {
              "refId": "B",
              "expr": "histogram_quantile(0.9, sum by (le) (rate(trainyard_time_to_running_seconds_bucket{job=\"trainyard\"}[1h])))",
              "legendFormat": "90th percentile"
            }
          ],
          "fieldConfig": {
            "defaults": {"unit": "s", "min": 0, "color": {"mode": "palette-classic"}, "custom": {"fillOpacity": 10}},
            "overrides": []
          },
          "options": {"tooltip": {"mode": "multi", "sort": "desc"}}
        },
        {
          "id": 21,
          "type": "timeseries",
          "title": "Goodput",
          "description": "The share of training in the time that the unfinished jobs have spent outside the queue.",
          "gridPos": {"x": 0, "y": 20, "w": 8, "h": 7},
          "datasource": {"type": "prometheus", "uid": "${datasource}"},
          "targets": [
            {
              "refId": "A",
              "expr": "max(trainyard_goodput_ratio{job=\"trainyard\"})",
              "legendFormat": "goodput"
            }
          ],
          "fieldConfig": {
            "defaults": {
              "unit": "percentunit",
              "min": 0,
              "max": 1,
              "color": {"mode": "palette-classic"},
              "custom": {"fillOpacity": 10}
            },
            "overrides": []
          },
          "options": {"tooltip": {"mode": "multi", "sort": "desc"}}
        },
        {
          "id": 22,
          "type": "timeseries",
          "title": "Accelerator hours lost, by cause",
          "description": "Lost to stalls and restarts in the hour before.",
          "gridPos": {"x": 8, "y": 20, "w": 8, "h": 7},
          "datasource": {"type": "prometheus", "uid": "${datasource}"},
          "targets": [
            {
              "refId": "A",
              "expr": "sum by (reason) (increase(trainyard_lost_accelerator_seconds_total{job=\"trainyard\"}[1h])) / 3600",
              "legendFormat": "{{reason}}"
            }
          ],
          "fieldConfig": {
            "defaults": {
              "unit": "short",
              "min": 0,
              "color": {"mode": "palette-classic"},
              "custom": {"fillOpacity": 10}
            },
            "overrides": []
          },
          "options": {"tooltip": {"mode": "multi", "sort": "desc"}}
        },
        {
          "id": 23,
          "type": "timeseries",
          "title": "Suspect nodes",
          "description": "How many namespaces have had a fault on each node within a day. trainyard nodes lists the jobs.",
          "gridPos": {"x": 16, "y": 20, "w": 8, "h": 7},
          "datasource": {"type": "prometheus", "uid": "${datasource}"},
          "targets": [
            {
              "refId": "A",
              "expr": "max by (node) (trainyard_suspect_node_namespaces{job=\"trainyard\"}) or on () vector(0)",
              "legendFormat": "{{node}}"
            }
          ],
          "fieldConfig": {
            "defaults": {
              "unit": "short",
              "min": 0,
              "decimals": 0,
              "color": {"mode": "palette-classic"},
              "custom": {"fillOpacity": 10}
            },
            "overrides": []
          },
          "options": {"tooltip": {"mode": "multi", "sort": "desc"}}
        },
        {
          "id": 12,
          "type": "timeseries",
          "title": "Reconciles",
          "description": "blocked: someone must change the job or the cluster. conflict: a write rested on an outdated read, which is harmless.",
          "gridPos": {"x": 0, "y": 27, "w": 8, "h": 7},
          "datasource": {"type": "prometheus", "uid": "${datasource}"},
          "targets": [
            {
              "refId": "A",
              "expr": "sum by (result) (rate(trainyard_reconciles_total{job=\"trainyard\"}[$__rate_interval]))",
              "legendFormat": "{{result}}",
              "interval": "30s"
            }
          ],
          "fieldConfig": {
            "defaults": {
              "unit": "ops",
              "min": 0,
              "color": {"mode": "palette-classic"},
              "custom": {"fillOpacity": 40, "stacking": {"mode": "normal"}}
            },
            "overrides": [
              {
                "matcher": {"id": "byName", "options": "ok"},
                "properties": [{"id": "color", "value": {"mode": "fixed", "fixedColor": "green"}}]
              },
              {
                "matcher": {"id": "byName", "options": "blocked"},
                "properties": [{"id": "color", "value": {"mode": "fixed", "fixedColor": "yellow"}}]
              },
              {
                "matcher": {"id": "byName", "options": "conflict"},
                "properties": [{"id": "color", "value": {"mode": "fixed", "fixedColor": "blue"}}]
              },
              {
                "matcher": {"id": "byName", "options": "error"},
                "properties": [{"id": "color", "value": {"mode": "fixed", "fixedColor": "red"}}]
              }
            ]
          },
          "options": {"tooltip": {"mode": "multi", "sort": "desc"}}
        },
        {
          "id": 13,
          "type": "timeseries",
          "title": "Webhook calls",
          "description": "refused: the user's object is invalid. error: the webhook could not judge it.",
          "gridPos": {"x": 8, "y": 27, "w": 8, "h": 7},
          "datasource": {"type": "prometheus", "uid": "${datasource}"},
          "targets": [
            {
              "refId": "A",
              "expr": "sum by (result) (rate(trainyard_webhook_duration_seconds_count{job=\"trainyard\"}[$__rate_interval]))",
              "legendFormat": "{{result}}",
              "interval": "30s"
            }
          ],
          "fieldConfig": {
            "defaults": {
              "unit": "reqps",
              "min": 0,
              "color": {"mode": "palette-classic"},
              "custom": {"fillOpacity": 40, "stacking": {"mode": "normal"}}
            },
            "overrides": [
              {
                "matcher": {"id": "byName", "options": "allowed"},
                "properties": [{"id": "color", "value": {"mode": "fixed", "fixedColor": "green"}}]
              },
              {
                "matcher": {"id": "byName", "options": "refused"},
                "properties": [{"id": "color", "value": {"mode": "fixed", "fixedColor": "yellow"}}]
              },
              {
                "matcher": {"id": "byName", "options": "error"},
                "properties": [{"id": "color", "value": {"mode": "fixed", "fixedColor": "red"}}]
              }
            ]
          },
          "options": {"tooltip": {"mode": "multi", "sort": "desc"}}
        },
        {
          "id": 14,
          "type": "timeseries",
          "title": "API calls by code",
          "description": "Each try counts. none: no answer came.",
          "gridPos": {"x": 16, "y": 27, "w": 8, "h": 7},
          "datasource": {"type": "prometheus", "uid": "${datasource}"},
          "targets": [
            {
              "refId": "A",
              "expr": "sum by (code) (rate(trainyard_api_requests_total{job=\"trainyard\"}[$__rate_interval]))",
              "legendFormat": "{{code}}",
              "interval": "30s"
            }
          ],
          "fieldConfig": {
            "defaults": {
              "unit": "reqps",
              "min": 0,
              "color": {"mode": "palette-classic"},
              "custom": {"fillOpacity": 40, "stacking": {"mode": "normal"}}
            },
            "overrides": []
          },
          "options": {"tooltip": {"mode": "multi", "sort": "desc"}}
        },
        {
          "id": 15,
          "type": "timeseries",
          "title": "Reconcile time",
          "description": "How long one pass over one job takes.",
          "gridPos": {"x": 0, "y": 34, "w": 8, "h": 7},
          "datasource": {"type": "prometheus", "uid": "${datasource}"},
          "targets": [
            {
              "refId": "A",
              "expr": "histogram_quantile(0.5, sum by (le) (rate(trainyard_reconcile_duration_seconds_bucket{job=\"trainyard\"}[$__rate_interval])))",
              "legendFormat": "median",
              "interval": "30s"
            },
            {
              "refId": "B",
              "expr": "histogram_quantile(0.99, sum by (le) (rate(trainyard_reconcile_duration_seconds_bucket{job=\"trainyard\"}[$__rate_interval])))",
              "legendFormat": "99th percentile",
              "interval": "30s"
            }
          ],
          "fieldConfig": {
            "defaults": {"unit": "s", "min": 0, "color": {"mode": "palette-classic"}, "custom": {"fillOpacity": 10}},
            "overrides": []
          },
          "options": {"tooltip": {"mode": "multi", "sort": "desc"}}
        },
        {
          "id": 16,
          "type": "timeseries",
          "title": "Webhook time, 99th percentile",
          "description": "The API server gives up after 10 s.",
          "gridPos": {"x": 8, "y": 34, "w": 8, "h": 7},
          "datasource": {"type": "prometheus", "uid": "${datasource}"},
          "targets": [
            {
              "refId": "A",
              "expr": "histogram_quantile(0.99, sum by (webhook, le) (rate(trainyard_webhook_duration_seconds_bucket{job=\"trainyard\"}[$__rate_interval])))",
              "legendFormat": "{{webhook}}",
              "interval": "30s"
            }
          ],
          "fieldConfig": {
            "defaults": {"unit": "s", "min": 0, "color": {"mode": "palette-classic"}, "custom": {"fillOpacity": 10}},
            "overrides": []
          },
          "options": {"tooltip": {"mode": "multi", "sort": "desc"}}
        },
        {
          "id": 17,
          "type": "timeseries",
          "title": "API call time, 99th percentile",
          "description": "The time to the reply's headers.",
          "gridPos": {"x": 16, "y": 34, "w": 8, "h": 7},
          "datasource": {"type": "prometheus", "uid": "${datasource}"},
          "targets": [
            {
              "refId": "A",
              "expr": "histogram_quantile(0.99, sum by (verb, le) (rate(trainyard_api_request_duration_seconds_bucket{job=\"trainyard\"}[$__rate_interval])))",
              "legendFormat": "{{verb}}",
              "interval": "30s"
            }
          ],
          "fieldConfig": {
            "defaults": {"unit": "s", "min": 0, "color": {"mode": "palette-classic"}, "custom": {"fillOpacity": 10}},
            "overrides": []
          },
          "options": {"tooltip": {"mode": "multi", "sort": "desc"}}
        },
        {
          "id": 18,
          "type": "timeseries",
          "title": "Replicas by version",
          "description": "Two versions show during an upgrade.",
          "gridPos": {"x": 0, "y": 41, "w": 8, "h": 7},
          "datasource": {"type": "prometheus", "uid": "${datasource}"},
          "targets": [
            {
              "refId": "A",
              "expr": "sum by (version) (trainyard_build_info{job=\"trainyard\"})",
              "legendFormat": "{{version}}"
            }
          ],
          "fieldConfig": {
            "defaults": {
              "unit": "short",
              "min": 0,
              "decimals": 0,
              "color": {"mode": "palette-classic"},
              "custom": {"fillOpacity": 40, "stacking": {"mode": "normal"}, "lineInterpolation": "stepAfter"}
            },
            "overrides": []
          },
          "options": {"tooltip": {"mode": "multi", "sort": "desc"}}
        },
        {
          "id": 19,
          "type": "timeseries",
          "title": "Handovers and faults",
          "description": "How many in the 5 minutes before. A rolling upgrade hands over twice at most.",
          "gridPos": {"x": 8, "y": 41, "w": 8, "h": 7},
          "datasource": {"type": "prometheus", "uid": "${datasource}"},
          "targets": [
            {
              "refId": "A",
              "expr": "round(sum(increase(trainyard_leader_terms_total{job=\"trainyard\"}[5m])))",
              "legendFormat": "handovers"
            },
            {
              "refId": "B",
              "expr": "round(sum(increase(trainyard_certificate_errors_total{job=\"trainyard\"}[5m])))",
              "legendFormat": "certificate errors"
            },
            {
              "refId": "C",
              "expr": "round(sum by (server) (increase(trainyard_connections_dropped_total{job=\"trainyard\"}[5m])))",
              "legendFormat": "dropped by {{server}}"
            }
          ],
          "fieldConfig": {
            "defaults": {
              "unit": "short",
              "min": 0,
              "decimals": 0,
              "color": {"mode": "palette-classic"},
              "custom": {"fillOpacity": 10, "lineInterpolation": "stepAfter"}
            },
            "overrides": []
          },
          "options": {"tooltip": {"mode": "multi", "sort": "desc"}}
        },
        {
          "id": 20,
          "type": "timeseries",
          "title": "API calls by resource",
          "description": "What the operator asks of the API server.",
          "gridPos": {"x": 16, "y": 41, "w": 8, "h": 7},
          "datasource": {"type": "prometheus", "uid": "${datasource}"},
          "targets": [
            {
              "refId": "A",
              "expr": "sum by (verb, resource) (rate(trainyard_api_requests_total{job=\"trainyard\"}[$__rate_interval]))",
              "legendFormat": "{{verb}} {{resource}}",
              "interval": "30s"
            }
          ],
          "fieldConfig": {
            "defaults": {
              "unit": "reqps",
              "min": 0,
              "color": {"mode": "palette-classic"},
              "custom": {"fillOpacity": 40, "stacking": {"mode": "normal"}}
            },
            "overrides": []
          },
          "options": {"tooltip": {"mode": "multi", "sort": "desc"}}
        }
      ]
    }
kind: ConfigMap
metadata:
  labels:
    app.kubernetes.io/name: trainer
    app.kubernetes.io/part-of: kubeflow
    grafana_dashboard: "1"
  name: trainyard-dashboard
  namespace: kubeflow-system
---
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  labels:
    app.kubernetes.io/name: trainer
    app.kubernetes.io/part-of: kubeflow
  name: trainyard
  namespace: kubeflow-system
spec:
  groups:
  - name: trainyard
    rules:
    - alert: TrainyardDown
      annotations:
        description: If none runs, no job can be submitted. Check the operator's pods,
          then the scrape's error.
        summary: No replica of Trainyard can be scraped.
      expr: absent(up{job="trainyard"} == 1)
      for: 5m
      labels:
        severity: critical
    - alert: TrainyardReplicaDown
      annotations:
        description: Pod {{ $labels.pod }} may be unable to take over. Describe it,
          and read its log.
        summary: A replica of Trainyard cannot be scraped.
      expr: up{job="trainyard"} == 0 and on (job) up{job="trainyard"} == 1
      for: 15m
      labels:
        severity: warning
    - alert: TrainyardNoLeader
      annotations:
        description: No job starts, and no status changes. Check the Lease trainer.kubeflow.org
          and the operator's log.
        summary: No replica of Trainyard leads.
      expr: max(trainyard_leader{job="trainyard"}) == 0
      for: 5m
      labels:
        severity: critical
    - alert: TrainyardSeveralLeaders
      annotations:
        description: '{{ $value }} replicas act on the same jobs. Check that leaderElection.leaderElect
          is true.'
        summary: Several replicas of Trainyard lead.
      expr: sum(trainyard_leader{job="trainyard"}) > 1
      for: 10m
      labels:
        severity: critical
    - alert: TrainyardLeaderFlapping
      annotations:
        description: The lead was taken {{ $value }} times in 30 minutes. Check the
          API server's latency and the operator's CPU.
        summary: Trainyard's leader keeps changing.
      expr: round(sum(increase(trainyard_leader_terms_total{job="trainyard"}[30m])))
        > 5
      labels:
        severity: warning
    - alert: TrainyardReconcileErrors
      annotations:
        description: '{{ $value | humanizePercentage }} of reconciles fail. The leader''s
          log has each job and its error.'
        summary: Trainyard fails to reconcile jobs.
      expr: sum(rate(trainyard_reconciles_total{job="trainyard", result="error"}[5m]))
        / sum(rate(trainyard_reconciles_total{job="trainyard"}[5m])) > 0.1
      for: 15m
      labels:
        severity: warning
    - alert: TrainyardWebhookErrors
      annotations:
        description: '{{ $value | humanizePercentage }} of the calls to {{ $labels.webhook
          }} fail. Read each replica''s log.'
        summary: A webhook of Trainyard cannot judge what is submitted.
      expr: sum by (webhook) (rate(trainyard_webhook_duration_seconds_count{job="trainyard",
        result="error"}[10m])) / sum by (webhook) (rate(trainyard_webhook_duration_seconds_count{job="trainyard"}[10m]))
        > 0.05
      for: 15m
      labels:
        severity: critical
    - alert: TrainyardWebhookSlow
      annotations:
        description: The 99th percentile of {{ $labels.webhook }} is {{ $value | humanizeDuration
          }}; at 10s a submission fails. Check the API server's latency and the operator's
          CPU.
        summary: A webhook of Trainyard is slow.
      expr: histogram_quantile(0.99, sum by (webhook, le) (rate(trainyard_webhook_duration_seconds_bucket{job="trainyard"}[10m])))
        > 2.5
      for: 15m
      labels:
        severity: warning
    - alert: TrainyardApiErrors
      annotations:
        description: '{{ $value | humanizePercentage }} of the calls fail. Look at
          them by code and resource.'
        summary: Trainyard's calls to the API server fail.
      expr: sum(rate(trainyard_api_requests_total{job="trainyard", code=~"401|429|5..|none"}[5m]))
        / sum(rate(trainyard_api_requests_total{job="trainyard"}[5m])) > 0.1
      for: 15m
      labels:
        severity: warning
    - alert: TrainyardCertificateErrors
      annotations:
        description: Without a trusted certificate, no job can be submitted. The operator's
          log has the error.
        summary: Trainyard cannot issue, load or publish its certificate.
      expr: sum(rate(trainyard_certificate_errors_total{job="trainyard"}[5m])) > 0
      for: 15m
      labels:
        severity: warning
    - alert: TrainyardConnectionsDropped
      annotations:
        description: The {{ $labels.server }} server keeps closing connections to
          make room. Find the client that opens them.
        summary: A server of Trainyard has too many connections.
      expr: sum by (server) (rate(trainyard_connections_dropped_total{job="trainyard"}[5m]))
        > 0
      for: 15m
      labels:
        severity: warning
    - alert: TrainyardStalledAccelerators
      annotations:
        description: Stalled jobs hold {{ $value }} of the cluster's accelerators.
          Find them with `kubectl get trainjob -A`.
        summary: Stalled jobs hold accelerators.
      expr: max(max_over_time(trainyard_stalled_accelerators{job="trainyard"}[5m]))
        > 0
      for: 30m
      labels:
        severity: warning
    - alert: TrainyardSuspectNode
      annotations:
        description: Jobs of {{ $value }} namespaces have had a fault on {{ $labels.node
          }}. See them with `trainyard nodes`.
        summary: Jobs keep failing on one node.
      expr: max by (node) (max_over_time(trainyard_suspect_node_namespaces{job="trainyard"}[5m]))
        >= 2
      labels:
        severity: warning
---
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  labels:
    app.kubernetes.io/name: trainer
    app.kubernetes.io/part-of: kubeflow
  name: trainyard
  namespace: kubeflow-system
spec:
  endpoints:
  - interval: 30s
    path: /metrics
    port: monitoring-port
    relabelings:
    - action: replace
      replacement: trainyard
      targetLabel: job
    scheme: https
    tlsConfig:
      insecureSkipVerify: true
  selector:
    matchLabels:
      app.kubernetes.io/component: manager
      app.kubernetes.io/name: trainer
      app.kubernetes.io/part-of: kubeflow
