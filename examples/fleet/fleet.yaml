# Two machines become two clusters, a hub, and a web server that answers on both.
#
#   slipway image push registry.example.com/slipway:1   # once; the hub runs from it
#   slipway check  -f examples/fleet                    # offline
#   slipway apply  -f examples/fleet                    # one plan, one question
#   slipway delete -f examples/fleet
#
# First put your own image here, and your machines in east.yaml and west.yaml.
# docs/fleet.md describes every field.
apiVersion: slipway.dev/v1alpha1
kind: Fleet
metadata:
  name: shop
spec:
  image: registry.example.com/slipway:1
  hub:
    # The hub runs as pods of this member. With `local: true` it runs on your own machine.
    member: east
    registry: registry.k8s.io
    # One machine gains nothing from a second replica.
    replicas: 1
  members:
    - name: east
      file: east.yaml
      labels: {tier: web, region: east}
    - name: west
      file: west.yaml
      labels: {tier: web, region: west}
      # The hub calls this member. With Pull, an agent in the member calls the hub.
      mode: Push
