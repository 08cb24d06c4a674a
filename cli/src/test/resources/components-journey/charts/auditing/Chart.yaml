apiVersion: v2
name: auditing
version: 1.0.0
