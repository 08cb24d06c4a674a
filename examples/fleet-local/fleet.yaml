# A fleet that needs no machines: its hub and its members run on this one.
#
#   slipway apply  -f examples/fleet-local
#   slipway kubectl get clusters
#   slipway delete -f examples/fleet-local
apiVersion: slipway.dev/v1alpha1
kind: Fleet
metadata:
  name: trial
spec:
  hub:
    local: true
  members:
    # Real control planes with simulated nodes: pods turn Ready, and no container runs.
    - {name: east, simulated: true, labels: {tier: web}}
    - {name: west, simulated: true, labels: {tier: web}, mode: Pull}
