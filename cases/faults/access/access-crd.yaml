apiVersion: v1
kind: Namespace
metadata: {name: access-crd}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: agent, namespace: access-crd}
spec:
  selector: {matchLabels: {app: agent}}
  template:
    metadata: {labels: {app: agent}}
    spec:
      terminationGracePeriodSeconds: 1
      containers:
      - name: main
        image: 10.77.0.1:5000/busybox:lab
        command:
        - sh
        - -c
        - |
          echo 'unable to start: no matches for kind "Widget" in version "parts.example.com/v1"'
          exit 1
