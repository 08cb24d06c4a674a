apiVersion: v1
kind: ServiceAccount
metadata: {name: slipway-operator, namespace: slipway-system}
---
# Charts make ClusterRoles of their own, and nobody may grant more than they have.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: slipway-operator}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: cluster-admin}
subjects: [{kind: ServiceAccount, name: slipway-operator, namespace: slipway-system}]
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: slipway-operator, namespace: slipway-system}
spec:
  replicas: 1
  selector:
    matchLabels: {app.kubernetes.io/name: slipway-operator}
  template:
    metadata:
      labels: {app.kubernetes.io/name: slipway-operator}
    spec:
      serviceAccountName: slipway-operator
      enableServiceLinks: false
      nodeSelector: {kubernetes.io/os: linux}
      tolerations:
        - {key: node-role.kubernetes.io/control-plane, operator: Exists, effect: NoSchedule}
        - {key: node-role.kubernetes.io/master, operator: Exists, effect: NoSchedule}
      securityContext:
        runAsNonRoot: true
        runAsUser: 65532
        runAsGroup: 65532
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: operator
          args: [operator, --health-port=8081]
          env:
            - {name: POD_NAME, valueFrom: {fieldRef: {fieldPath: metadata.name}}}
            - {name: HOME, value: /tmp}
            # The first NO_PROXY is the Secret's.
            - {name: NO_PROXY, value: "$(NO_PROXY),$(KUBERNETES_SERVICE_HOST)"}
          envFrom: [{secretRef: {name: slipway-operator}}]
          ports: [{name: health, containerPort: 8081}]
          startupProbe: {httpGet: {path: /livez, port: health}, periodSeconds: 2, timeoutSeconds: 5, failureThreshold: 150}
          livenessProbe: {httpGet: {path: /livez, port: health}, periodSeconds: 20, timeoutSeconds: 10, failureThreshold: 6}
          readinessProbe: {httpGet: {path: /readyz, port: health}, periodSeconds: 5, timeoutSeconds: 5}
          resources:
            requests: {cpu: 20m, memory: 256Mi}
            limits: {memory: 1536Mi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts: [{name: tmp, mountPath: /tmp}]
      volumes: [{name: tmp, emptyDir: {}}]
