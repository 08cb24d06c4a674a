apiVersion: v1
kind: Secret
metadata: {name: {{ .Release.Name }}}
stringData:
  given: {{ .Values.password | default "none" | toJson }}
  random: {{ randAlphaNum 12 | toJson }}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: {{ .Release.Name }}}
spec:
  replicas: {{ .Values.replicas | default 1 }}
  selector: {matchLabels: {app: {{ .Release.Name }}}}
  template:
    metadata: {labels: {app: {{ .Release.Name }}}}
    spec:
      serviceAccountName: {{ .Values.account | default "default" }}
      nodeSelector: {{ .Values.nodeSelector | default dict | toJson }}
      containers:
      - name: main
        image: {{ .Values.image | default "example/app" }}
        env: [{name: STORE, value: {{ printf "https://app:%s@store" (.Values.password | default "none") | toJson }}}]
{{- with .Values.volume }}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: {{ $.Release.Name }}}
spec: {accessModes: [ReadWriteOnce], storageClassName: {{ . }}, resources: {requests: {storage: 1Mi}}}
{{- end }}
