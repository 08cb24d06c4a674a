package dev.slipway.cluster.config;

/** What API servers write to the audit log. */
public final class AuditPolicy {
  public static final String PATH = "/etc/kubernetes/audit/policy.yaml";

  private AuditPolicy() {}

  public static String text() {
    return """
        apiVersion: audit.k8s.io/v1
        kind: Policy
        omitStages: [RequestReceived]
        rules:
        # Probes, heartbeats and events would drown all else.
        - level: None
          nonResourceURLs: ["/healthz*", "/livez*", "/readyz*", /version]
        - level: None
          resources:
          - {group: "", resources: [events]}
          - {group: events.k8s.io}
        - level: None
          verbs: [get, update]
          resources:
          - {group: coordination.k8s.io, resources: [leases]}
        # Any use of a secret is kept, even a node's.
        - level: Metadata
          resources:
          - {group: "", resources: [secrets]}
        - level: None
          verbs: [get, list, watch]
          userGroups: ["system:nodes"]
        - level: None
          verbs: [get, list, watch]
          users: ["system:apiserver", "system:kube-controller-manager", "system:kube-scheduler"]
        # Only changes of rights have their bodies kept: any other body may hold a secret.
        - level: Request
          verbs: [create, update, patch, delete, deletecollection]
          resources:
          - {group: rbac.authorization.k8s.io}
        - level: Metadata
        """;
  }
}
