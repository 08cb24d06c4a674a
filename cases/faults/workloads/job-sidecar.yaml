apiVersion: v1
kind: Namespace
metadata: {name: job-sidecar}
---
apiVersion: batch/v1
kind: Job
metadata: {name: report, namespace: job-sidecar}
spec:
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
          echo done
      - name: proxy
        image: 10.77.0.1:5000/busybox:lab
        command:
        - sh
        - -c
        - |
          mkdir -p /tmp && echo ok > /tmp/healthz
          echo "listening on :8080"
          exec httpd -f -p 8080 -h /tmp
        ports: [{containerPort: 8080}]
