apiVersion: v1
kind: Namespace
metadata: {name: job-deadline}
---
apiVersion: batch/v1
kind: Job
metadata: {name: export, namespace: job-deadline}
spec:
  activeDeadlineSeconds: 10
  template:
    spec:
      restartPolicy: Never
      terminationGracePeriodSeconds: 1
      containers:
      - name: main
        image: 10.77.0.1:5000/busybox:lab
        command:
        - sh
        - -c
        - |
          exec sleep 86400
