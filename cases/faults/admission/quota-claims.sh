# shellcheck shell=bash
[[ $1 == break ]] || exit 0
sleep 3 # The API server needs a moment to take up what was just applied.
kubectl apply -f - >/dev/null <<'END'
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: db, namespace: quota-claims}
spec:
  replicas: 1
  selector: {matchLabels: {app: db}}
  volumeClaimTemplates:
  - metadata: {name: data}
    spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 5Gi}}}
  template:
    metadata: {labels: {app: db}}
    spec:
      terminationGracePeriodSeconds: 1
      containers:
      - name: main
        image: 10.77.0.1:5000/busybox:lab
        command: [sh, -c, 'while :; do sleep 60; done']
END
