{{- $settings := include "trainyard.settings" . | fromJson -}}

{{- range include "trainyard.load" (list $ "rbac.yaml") | fromJsonArray -}}
  {{- range .rules -}}
    {{- $isSecret := has "secrets" .resources -}}
    {{- if $isSecret }}{{ $_ := set . "resourceNames" (list $settings.secret) }}{{ end -}}
    {{- if and (has "leases" .resources) .resourceNames $settings.lease -}}
      {{- $_ := set . "resourceNames" (list $settings.lease) -}}
    {{- end -}}
    {{- if and (not $settings.issuesCertificate) (or $isSecret (has "admissionregistration.k8s.io" .apiGroups)) -}}
      {{- $_ := set . "verbs" (list "get" "list" "watch") -}}
    {{- end -}}
  {{- end -}}
  {{- include "trainyard.print" . -}}
{{- end -}}

{{- $files := list "rbac-users.yaml" "public.yaml" "pod-policy.yaml" -}}
{{- if $settings.readsLogs }}{{ $files = append $files "rbac-logs.yaml" }}{{ end -}}
{{- if .Values.rbac.mpi }}{{ $files = append $files "rbac-mpi.yaml" }}{{ end -}}
{{- if $settings.taintsNodes }}{{ $files = append $files "rbac-nodes.yaml" }}{{ end -}}
{{- if or $settings.readsLogs .Values.rbac.mpi }}{{ $files = append $files "secret-policy.yaml" }}{{ end -}}
{{- range $files -}}
  {{- range include "trainyard.load" (list $ .) | fromJsonArray -}}
    {{- /* Kubernetes can bring an aggregated role back as its parts go, and the next install would not own that one. */ -}}
    {{- if .aggregationRule }}{{ $_ := set .metadata "annotations" (dict "helm.sh/resource-policy" "keep") }}{{ end -}}
    {{- include "trainyard.print" . -}}
  {{- end -}}
{{- end -}}
