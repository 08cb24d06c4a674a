apiVersion: v1
kind: Namespace
metadata: {name: namespace-stuck}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: state, namespace: namespace-stuck, finalizers: [widgets.example.org/cleanup]}
