apiVersion: v1
kind: Namespace
metadata: {name: native-sidecar}
---
apiVersion: batch/v1
kind: Job
metadata: {name: report, namespace: native-sidecar}
spec:
  template:
    spec:
      restartPolicy: Never
      terminationGracePeriodSeconds: 1
      initContainers:
      - name: proxy
        image: 10.77.0.1:5000/busybox:lab
        command:
        - sh
        - -c
        - |
          mkdir -p /tmp && echo ok > /tmp/healthz
          echo "listening on :8080"
          exec httpd -f -p 8080 -h /tmp
        restartPolicy: Always
      containers:
      - name: main
        image: 10.77.0.1:5000/busybox:lab
        command:
        - sh
        - -c
        - |
          echo done
---
apiVersion: batch/v1
kind: Job
metadata: {name: later, namespace: native-sidecar}
spec:
  suspend: true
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
