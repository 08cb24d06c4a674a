apiVersion: v1
kind: Namespace
metadata:
  name: godwit
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: controller
  namespace: godwit
automountServiceAccountToken: false
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: controller
  namespace: godwit
spec:
  replicas: 1
  selector:
    matchLabels:
      app: controller
  template:
    metadata:
      labels:
        app: controller
    spec:
      terminationGracePeriodSeconds: 1
      serviceAccountName: controller
      containers:
      - name: main
        image: 10.77.0.1:5000/busybox:lab
        command:
        - sh
        - -c
        - |
          cat /var/run/secrets/kubernetes.io/serviceaccount/token >/dev/null 2>&1 || {
            echo "fatal: unable to load in-cluster configuration" >&2
            exit 1
          }
          while true; do sleep 3600; done
