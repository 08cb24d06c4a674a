apiVersion: v2
name: app
version: 1.0.0
kubeVersion: ">=1.24.0-0"
