# Says where the workload goes. Slipway applies policies ahead of workloads, whatever the files' order.
apiVersion: policy.karmada.io/v1alpha1
kind: PropagationPolicy
metadata:
  name: web
  namespace: shop
spec:
  resourceSelectors:
    - {apiVersion: apps/v1, kind: Deployment, name: web}
    - {apiVersion: v1, kind: Service, name: web}
  placement:
    clusterAffinity:
      labelSelector:
        matchLabels: {tier: web}
    replicaScheduling:
      # Equal shares, which can move to the other members while one is upgraded.
      replicaSchedulingType: Divided
