apiVersion: v1
kind: Namespace
metadata: {name: quota-claims}
---
apiVersion: v1
kind: ResourceQuota
metadata: {name: share, namespace: quota-claims}
spec: {hard: {requests.storage: 1Gi}}
