apiVersion: v1
kind: Namespace
metadata: {name: kubelet-refuses}
---
apiVersion: v1
kind: Pod
metadata: {name: pinned, namespace: kubelet-refuses}
spec:
  nodeName: node2
  containers:
  - {name: main, image: "10.77.0.1:5000/busybox:lab", resources: {requests: {cpu: "64"}}}
