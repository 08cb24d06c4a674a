apiVersion: v1
kind: Namespace
metadata: {name: job-gives-up}
---
apiVersion: batch/v1
kind: Job
metadata: {name: import, namespace: job-gives-up}
spec:
  backoffLimit: 1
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
          echo "error: checksum of batch 7 differs"
          exit 3
