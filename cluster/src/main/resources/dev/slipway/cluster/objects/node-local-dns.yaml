# The cache listens on a link-local address alone, which kubelets hand to their pods. As it does
# not take over the address of the Service, it is the same for every mode of kube-proxy.
apiVersion: v1
kind: ConfigMap
metadata: {name: node-local-dns, namespace: kube-system}
---
apiVersion: apps/v1
kind: DaemonSet
metadata:
  name: node-local-dns
  namespace: kube-system
  labels: {k8s-app: node-local-dns}
spec:
  selector:
    matchLabels: {k8s-app: node-local-dns}
  updateStrategy:
    type: RollingUpdate
    rollingUpdate: {maxUnavailable: 10%}
  template:
    metadata:
      labels: {k8s-app: node-local-dns}
      annotations: {prometheus.io/port: "9253", prometheus.io/scrape: "true"}
    spec:
      automountServiceAccountToken: false
      priorityClassName: system-node-critical
      hostNetwork: true
      dnsPolicy: Default
      nodeSelector: {kubernetes.io/os: linux}
      tolerations:
      - operator: Exists
      containers:
      - name: node-cache
        args: [-conf, /etc/Corefile, -upstreamsvc, kube-dns]
        resources:
          requests: {cpu: 25m, memory: 32Mi}
        readinessProbe:
          httpGet: {path: /health, port: 9254}
          periodSeconds: 2
          timeoutSeconds: 2
        livenessProbe:
          httpGet: {path: /health, port: 9254}
          initialDelaySeconds: 60
          timeoutSeconds: 5
        securityContext:
          capabilities: {add: [NET_ADMIN]}
        volumeMounts:
        - {name: config, mountPath: /etc/coredns, readOnly: true}
        - {name: xtables-lock, mountPath: /run/xtables.lock}
      volumes:
      - name: config
        configMap: {name: node-local-dns}
      - name: xtables-lock
        hostPath: {path: /run/xtables.lock, type: FileOrCreate}
