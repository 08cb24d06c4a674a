package dev.slipway.hosting.objects;

import dev.slipway.fleet.install.HostedHubs;
import dev.slipway.fleet.install.Manifest;
import dev.slipway.kube.object.Key;
import dev.slipway.kube.object.Resource;
import java.util.Map;

/** Where a host keeps what is not a workload. */
public final class Names {
  /** The Secret with the CAs. */
  public static final String AUTHORITIES = "hub-authorities";

  /** The Secret with all that the CAs have signed. */
  public static final String CERTIFICATES = "hub-certificates";

  /** The Secret that opens an external etcd. */
  public static final String EXTERNAL_ETCD = "hub-external-etcd";

  /** The Secret with the controllers' proxy variables, which may hold a login. */
  public static final String PROXY = "hub-proxy";

  /** The CronJob, and its account and role. */
  public static final String RENEWAL = "hub-renewal";

  /** The Lease that one command at a time holds. */
  public static final String LOCK = "hub-lock";

  public static final Resource CLAIMS =
      Resource.namespaced("v1", "PersistentVolumeClaim", "persistentvolumeclaims");
  public static final Resource VOLUMES =
      Resource.clusterScoped("v1", "PersistentVolume", "persistentvolumes");
  public static final Resource BUDGETS =
      Resource.namespaced("policy/v1", "PodDisruptionBudget", "poddisruptionbudgets");
  public static final Resource CRON_JOBS = Resource.namespaced("batch/v1", "CronJob", "cronjobs");
  public static final Resource ROLES =
      Resource.namespaced("rbac.authorization.k8s.io/v1", "Role", "roles");
  public static final Resource ROLE_BINDINGS =
      Resource.namespaced("rbac.authorization.k8s.io/v1", "RoleBinding", "rolebindings");

  private Names() {}

  /** An object that carries the hub's mark, from the fields that stand beside its metadata. */
  public static Manifest marked(Resource resource, Key key, Map<String, ?> fields) {
    Manifest manifest = Manifest.of(resource, key, fields);
    manifest
        .object()
        .withObject("/metadata/labels")
        .put(HostedHubs.MARK.getKey(), HostedHubs.MARK.getValue());
    return manifest;
  }
}
