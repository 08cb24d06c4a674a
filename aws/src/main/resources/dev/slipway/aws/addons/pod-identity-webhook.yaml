apiVersion: v1
kind: ServiceAccount
metadata: {name: pod-identity-webhook, namespace: kube-system}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: pod-identity-webhook}
rules: [{apiGroups: [""], resources: [serviceaccounts], verbs: [get, list, watch]}]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: pod-identity-webhook}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: pod-identity-webhook}
subjects: [{kind: ServiceAccount, name: pod-identity-webhook, namespace: kube-system}]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {name: pod-identity-webhook, namespace: kube-system}
rules: [{apiGroups: [""], resources: [configmaps], verbs: [get, list, watch]}]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: pod-identity-webhook, namespace: kube-system}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: pod-identity-webhook}
subjects: [{kind: ServiceAccount, name: pod-identity-webhook, namespace: kube-system}]
---
# It gets the roles of the file's service accounts, which so need no annotation.
apiVersion: v1
kind: ConfigMap
metadata: {name: pod-identity-webhook, namespace: kube-system}
---
apiVersion: cert-manager.io/v1
kind: Issuer
metadata: {name: pod-identity-webhook, namespace: kube-system}
spec: {selfSigned: {}}
---
apiVersion: cert-manager.io/v1
kind: Certificate
metadata: {name: pod-identity-webhook, namespace: kube-system}
spec:
  secretName: pod-identity-webhook
  commonName: pod-identity-webhook.kube-system.svc
  dnsNames: [pod-identity-webhook.kube-system.svc]
  issuerRef: {kind: Issuer, name: pod-identity-webhook}
---
apiVersion: v1
kind: Service
metadata: {name: pod-identity-webhook, namespace: kube-system}
spec:
  selector: {app: pod-identity-webhook}
  ports: [{name: https, port: 443, targetPort: 8443}]
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: pod-identity-webhook, namespace: kube-system}
spec:
  selector: {matchLabels: {app: pod-identity-webhook}}
  template:
    metadata: {labels: {app: pod-identity-webhook}}
    spec:
      serviceAccountName: pod-identity-webhook
      priorityClassName: system-cluster-critical
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector: {matchLabels: {app: pod-identity-webhook}}
      volumes: [{name: certificate, secret: {secretName: pod-identity-webhook}}]
      containers:
        - name: webhook
          command:
            - /webhook
            - --port=8443
            - --in-cluster=false
            - --namespace=kube-system
            - --service-name=pod-identity-webhook
            - --watch-config-map
            - --sts-regional-endpoint
          readinessProbe: {httpGet: {scheme: HTTPS, port: 8443, path: /healthz}}
          resources: {requests: {cpu: 10m, memory: 32Mi}}
          securityContext:
            runAsUser: 65534
            allowPrivilegeEscalation: false
            capabilities: {drop: [ALL]}
          volumeMounts: [{name: certificate, mountPath: /etc/webhook/certs, readOnly: true}]
---
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingWebhookConfiguration
metadata:
  name: pod-identity-webhook
  annotations: {cert-manager.io/inject-ca-from: kube-system/pod-identity-webhook}
webhooks:
  - name: pod-identity-webhook.amazonaws.com
    admissionReviewVersions: [v1beta1]
    sideEffects: None
    # A pod must not start without its role, and the cluster's own must start without the webhook.
    failurePolicy: Fail
    namespaceSelector:
      matchExpressions: [{key: kubernetes.io/metadata.name, operator: NotIn, values: [kube-system]}]
    clientConfig: {service: {name: pod-identity-webhook, namespace: kube-system, path: /mutate}}
    rules: [{operations: [CREATE], apiGroups: [""], apiVersions: [v1], resources: [pods]}]
  - name: system.pod-identity-webhook.amazonaws.com
    admissionReviewVersions: [v1beta1]
    sideEffects: None
    failurePolicy: Ignore
    timeoutSeconds: 3
    namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: kube-system}}
    clientConfig: {service: {name: pod-identity-webhook, namespace: kube-system, path: /mutate}}
    rules: [{operations: [CREATE], apiGroups: [""], apiVersions: [v1], resources: [pods]}]
