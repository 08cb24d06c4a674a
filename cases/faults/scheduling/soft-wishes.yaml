apiVersion: v1
kind: Namespace
metadata: {name: soft-wishes}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: web, namespace: soft-wishes}
spec:
  replicas: 1
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec:
      terminationGracePeriodSeconds: 1
      topologySpreadConstraints:
      - {maxSkew: 1, topologyKey: rack, whenUnsatisfiable: ScheduleAnyway, labelSelector: {matchLabels: {app: web}}}
      containers:
      - name: main
        image: 10.77.0.1:5000/busybox:lab
        command: [sleep, "86400"]
---
apiVersion: apps/v1
kind: DaemonSet
metadata: {name: gpu-agent, namespace: soft-wishes}
spec:
  selector: {matchLabels: {app: gpu-agent}}
  template:
    metadata: {labels: {app: gpu-agent}}
    spec:
      terminationGracePeriodSeconds: 1
      nodeSelector: {gpu: "true"}
      containers:
      - name: main
        image: 10.77.0.1:5000/busybox:lab
        command: [sleep, "86400"]
