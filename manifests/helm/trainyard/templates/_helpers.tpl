{{/*
The files in base/ are copies of the Kustomize sources. Each template loads one, edits its objects, and prints them.
*/}}

{{/* The objects of a file in base/, in the release's namespace, as a JSON list. Takes (list $ FILE). */}}
{{- define "trainyard.load" -}}
{{- $root := first . -}}
{{- $objects := list -}}
{{- range $root.Files.Get (print "base/" (last .)) | splitList "\n---\n" -}}
  {{- $object := fromYaml . -}}
  {{- if not (regexMatch "^Cluster|WebhookConfiguration$" $object.kind) -}}
    {{- $_ := set $object.metadata "namespace" $root.Release.Namespace -}}
  {{- end -}}
  {{- range $object.subjects -}}
    {{- if eq .kind "ServiceAccount" }}{{ $_ := set . "namespace" $root.Release.Namespace }}{{ end -}}
  {{- end -}}
  {{- range $object.webhooks -}}
    {{- $_ := set .clientConfig.service "namespace" $root.Release.Namespace -}}
  {{- end -}}
  {{- $objects = append $objects $object -}}
{{- end -}}
{{- toJson $objects -}}
{{- end -}}

{{- define "trainyard.print" }}
---
{{ toYaml . }}
{{ end -}}

{{/* The configuration's text before the `config` value, as Kustomize gives it. */}}
{{- define "trainyard.shippedConfig" -}}
{{- .Files.Get "base/configuration.yaml" -}}
{{- if .Values.certManager.enabled }}{{ "\ncertManagement: {enable: false}\n" }}{{ end -}}
{{- end -}}

{{/* Its text with that value. If nothing changes, it keeps its comments. */}}
{{- define "trainyard.config" -}}
{{- $shipped := include "trainyard.shippedConfig" . -}}
{{- $merged := mergeOverwrite (fromYaml $shipped) (deepCopy (.Values.config | default dict)) -}}
{{- /* --set makes a number of "0". */ -}}
{{- $_ := set $merged.metrics "bindAddress" (toString $merged.metrics.bindAddress) -}}
{{- if eq (toJson $merged) (toJson (fromYaml $shipped)) }}{{ $shipped }}{{ else }}{{ toYaml $merged }}{{ "\n" }}{{ end -}}
{{- end -}}

{{/* The port of an address. Takes (list FIELD ADDRESS). */}}
{{- define "trainyard.port" -}}
{{- if not (regexMatch `^(0\.0\.0\.0|\[::\])?:[0-9]{1,5}$` (last .)) -}}
  {{- fail (printf "config.%s is %q, where the cluster cannot reach it; write a port alone, such as \":8080\"" (first .) (last .)) -}}
{{- end -}}
{{- last . | splitList ":" | last | atoi -}}
{{- end -}}

{{/* What the other objects take from the configuration, as JSON. Fails on what they cannot follow. */}}
{{- define "trainyard.settings" -}}
{{- $config := include "trainyard.config" . | fromYaml -}}

{{- if not (has (dig "webhook" "host" "" $config) (list "" "0.0.0.0" "::" "[::]")) -}}
  {{- fail "config.webhook.host would hide the webhooks from the API server; leave it out" -}}
{{- end -}}
{{- $health := dig "health" "healthProbeBindAddress" "" $config | default ":8081" -}}
{{- $ports := dict
  "webhook" (int $config.webhook.port)
  "status-server" (dig "statusServer" "port" 10443 $config | int)
  "health" (include "trainyard.port" (list "health.healthProbeBindAddress" $health) | atoi) -}}
{{- if ne $config.metrics.bindAddress "0" -}}
  {{- $_ := set $ports "metrics" (include "trainyard.port" (list "metrics.bindAddress" $config.metrics.bindAddress) | atoi) -}}
{{- else if .Values.monitoring.enabled -}}
  {{- fail "monitoring.enabled needs the metrics, which config.metrics.bindAddress turns off" -}}
{{- end -}}
{{- $taken := dict -}}
{{- range $name, $port := $ports -}}
  {{- if or (lt $port 1024) (gt $port 65535) -}}
    {{- fail (printf "config sets the %s port to %d; the operator is not root, so choose one from 1024 to 65535" $name $port) -}}
  {{- end -}}
  {{- with get $taken (toString $port) -}}
    {{- fail (printf "config gives the %s port and the %s port the same number, %d" . $name $port) -}}
  {{- end -}}
  {{- $_ := set $taken (toString $port) $name -}}
{{- end -}}

{{- $certs := $config.certManagement | default dict -}}
{{- range $short, $long := dict "serviceName" "webhookServiceName" "secretName" "webhookSecretName" -}}
  {{- if and (hasKey $certs $short) (hasKey $certs $long) -}}
    {{- fail (printf "config.certManagement has both %s and %s, which are one field; keep one" $short $long) -}}
  {{- end -}}
{{- end -}}
{{- $service := "kubeflow-trainer-controller-manager" -}}
{{- if ne (coalesce $certs.serviceName $certs.webhookServiceName $service) $service -}}
  {{- fail (printf "config.certManagement names another Service, but the chart's is always %s; leave the name out" $service) -}}
{{- end -}}
{{- $secret := coalesce $certs.secretName $certs.webhookSecretName "kubeflow-trainer-webhook-cert" -}}
{{- $issues := dig "enable" true $certs -}}
{{- if and .Values.certManager.enabled $issues -}}
  {{- fail "certManager.enabled and config.certManagement.enable would both write the certificate; choose one" -}}
{{- end -}}
{{- if and .Values.certManager.enabled (eq $secret "kubeflow-trainer-ca") -}}
  {{- fail "config.certManagement names the Secret kubeflow-trainer-ca, which holds the authority; choose another" -}}
{{- end -}}

{{- $election := $config.leaderElection -}}
{{- if and (not $election.leaderElect) (gt (int .Values.replicas) 1) -}}
  {{- fail "with config.leaderElection.leaderElect=false, every replica would run every job; set replicas=1" -}}
{{- end -}}
{{- if ne ($election.resourceNamespace | default .Release.Namespace) .Release.Namespace -}}
  {{- fail "config.leaderElection.resourceNamespace is not the release's, where the Role is; leave it out" -}}
{{- end -}}

{{- dict "ports" $ports "host" (printf "%s.%s.svc" $service .Release.Namespace) "secret" $secret "issuesCertificate" $issues
  "elects" $election.leaderElect "lease" $election.resourceName "taintsNodes" (dig "trainyard" "nodeTaints" "enabled" false $config)
  "readsLogs" $config.trainyard.readLogs | toJson -}}
{{- end -}}
