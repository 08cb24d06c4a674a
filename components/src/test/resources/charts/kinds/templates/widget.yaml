apiVersion: test.slipway.dev/v1
kind: Widget
metadata: {name: first}
