apiVersion: slipway.dev/v1alpha1
kind: CatalogueEntry
name: local-storage
kubernetes: 1.24-1.36
when: persistence.localStorage.enabled
providesStorageClass: local
releases:
  - name: localpv-provisioner
    namespace: kube-system
    chart:
      repository: https://openebs.github.io/dynamic-localpv-provisioner
      name: localpv-provisioner
      version: 4.0.0
    values:
      analytics: {enabled: false}
      localpv:
        $merge: ${{ pods(persistence.localStorage) }}
        basePath: ${{ persistence.localStorage.path }}
        image:
          registry: ${{ local_registry }}/
      helperPod:
        image:
          registry: ${{ local_registry }}/
      hostpathClass:
        name: local
        isDefaultClass: ${{ not defaultStorageClass }}
proofs:
  - settings:
      local_registry: registry.test
      persistence:
        localStorage: {enabled: true, path: /data, nodeSelector: {pool: a}, resources: {limits: {cpu: 7}}}
    expect:
      localpv-provisioner:
        - kind: StorageClass
          metadata: {name: local, annotations: {cas.openebs.io/config: ~/data}}
        - /spec/template/spec:
            nodeSelector: {pool: a}
            containers: [{/resources/limits/cpu: 7, env: [{value: ~registry.test/openebs/linux-utils}]}]
