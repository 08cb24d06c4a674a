apiVersion: v1
kind: Namespace
metadata: {name: traffic-alias}
---
apiVersion: v1
kind: Service
metadata: {name: orders, namespace: traffic-alias}
spec: {type: ExternalName, externalName: orders-v1.traffic-alias.svc.cluster.local}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: web, namespace: traffic-alias}
spec:
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec:
      terminationGracePeriodSeconds: 1
      containers:
      - name: main
        image: 10.77.0.1:5000/busybox:lab
        env: [{name: API_URL, value: "http://orders"}]
        command:
        - sh
        - -c
        - |
          while timeout 4 wget -q -O /dev/null "$API_URL/passwd"; do sleep 10; done
          exit 1
