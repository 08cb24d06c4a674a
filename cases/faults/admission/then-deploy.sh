# shellcheck shell=bash
# Makes a Deployment in the namespace $2, once what is to refuse its pod is in force.
[[ $1 == break ]] || exit 0
sleep 3 # The API server needs a moment to take up what was just applied.
kubectl apply -f - >/dev/null <<END
apiVersion: apps/v1
kind: Deployment
metadata: {name: web, namespace: $2}
spec:
  replicas: 1
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec:
      terminationGracePeriodSeconds: 1
      containers:
      - name: main
        image: 10.77.0.1:5000/busybox:lab
        command: [sh, -c, 'while :; do sleep 60; done']
END
