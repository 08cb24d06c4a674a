apiVersion: slipway.dev/v1alpha1
kind: CatalogueEntry
name: devops
kubernetes: 1.24-1.36
when: devops.enabled
status: [devops]
storageClass: ${{ persistence.storageClass }}
define:
  jenkinsHeap:
    least: "-Xms${{ devops.jenkinsJavaOpts_Xms }} "
    most: "-Xmx${{ devops.jenkinsJavaOpts_Xmx }} "
    machine: -XX:MaxRAM=${{ devops.jenkinsJavaOpts_MaxRAM }}
releases:
  - name: jenkins
    namespace: kubesphere-devops-system
    chart: {repository: "https://charts.jenkins.io", name: jenkins, version: 5.9.53}
    values:
      controller:
        $merge: ${{ placement(devops) }}
        admin:
          password: ${{ password('jenkins-admin') }}
        image:
          registry: ${{ local_registry }}
        sidecars:
          configAutoReload:
            image:
              registry: ${{ local_registry }}
        javaOpts: ${{ jenkinsHeap.least or '' }}${{ jenkinsHeap.most or '' }}${{ jenkinsHeap.machine or '' }}
        resources:
          requests:
            cpu: ${{ devops.jenkinsCpuReq }}
            memory: ${{ if(given(devops.jenkinsMemoryReq), devops.jenkinsMemoryReq, devops.jenkinsMemoryLim) }}
          limits:
            cpu: ${{ devops.jenkinsCpuLim }}
            memory: ${{ devops.jenkinsMemoryLim }}
      agent:
        image:
          registry: ${{ local_registry }}
      persistence:
        storageClass: ${{ storageClass }}
        size: ${{ devops.jenkinsVolumeSize }}
  - name: argocd
    namespace: argocd
    chart:
      repository: https://argoproj.github.io/argo-helm
      name: argo-cd
      versions: {"1.24": 7.3.11, 1.25-1.36: 10.1.1}
    values:
      global:
        nodeSelector: ${{ devops.nodeSelector }}
        tolerations: ${{ devops.tolerations }}
        image:
          repository: ${{ local_registry }}/argoproj/argocd
      dex:
        affinity: ${{ devops.affinity }}
        image:
          repository: ${{ local_registry }}/dexidp/dex
      redis:
        affinity: ${{ devops.affinity }}
        image:
          repository: ${{ local_registry }}/library/redis
      controller: &affinity
        affinity: ${{ devops.affinity }}
      server: *affinity
      repoServer: *affinity
      applicationSet: *affinity
      notifications: *affinity
proofs:
  - settings:
      local_registry: registry.test
      persistence: {storageClass: fast}
      devops:
        enabled: true
        nodeSelector: {pool: a}
        affinity: &zone {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{matchExpressions: [{key: zone, operator: Exists}]}]}}}
        jenkinsCpuLim: 7
        jenkinsMemoryReq: 1500Mi
        jenkinsVolumeSize: 9Gi
        jenkinsJavaOpts_Xmx: 600m
        jenkinsJavaOpts_MaxRAM: 2g
    expect:
      jenkins:
        - {kind: PersistentVolumeClaim, spec: {storageClassName: fast, /resources/requests/storage: 9Gi}}
        - {kind: ConfigMap, /data/jcasc-default-config.yaml: ~registry.test/jenkins/inbound-agent}
        - /spec/template/spec:
            nodeSelector: {pool: a}
            affinity: *zone
            containers:
              - resources: {requests: {cpu: 0.5, memory: 1500Mi}, limits: {cpu: 7}}
                env: [{name: JAVA_OPTS, value: "~-Xmx600m -XX:MaxRAM=2g"}]
      argocd:
        - {/metadata/name: argocd-server, /spec/template/spec: {nodeSelector: {pool: a}, affinity: *zone}}
