# A change to this Deployment goes to member1 first. The others get it after a promotion, one by one.
apiVersion: policy.karmada.io/v1alpha1
kind: PropagationPolicy
metadata:
  name: shop
spec:
  resourceSelectors:
    - {apiVersion: apps/v1, kind: Deployment, name: shop}
  rollout:
    progressDeadlineSeconds: 30
    autoRollback: true
    stages:
      - name: canary
        clusterAffinity: {clusterNames: [member1]}
        soakSeconds: 10
      - name: production
        gate: Manual
        maxConcurrent: 1
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: shop
spec:
  replicas: 1
  selector:
    matchLabels: {app: shop}
  template:
    metadata:
      labels: {app: shop}
    spec:
      containers:
        - {name: web, image: "nginx:1.28"}
