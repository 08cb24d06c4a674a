apiVersion: v1
entries:
  auditing: [{apiVersion: v2, name: auditing, version: 1.0.0, urls: [auditing.tgz]}]
  store: [{apiVersion: v2, name: store, version: 1.0.0, urls: [store.tgz]}]
