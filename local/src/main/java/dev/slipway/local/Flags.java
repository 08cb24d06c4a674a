package dev.slipway.local;

import dev.slipway.local.Pki.Authority;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** The arguments of each process of a control plane. */
final class Flags {
  /** kubeadm's default. Hub and members share it, so an address valid on one is valid on all. */
  private static final String SERVICE_RANGE = "10.96.0.0/12";

  private static final List<String> HUB_CONTROLLERS =
      List.of(
          "namespace-controller",
          "garbage-collector-controller",
          "serviceaccount-token-controller",
          "certificatesigningrequest-signing-controller",
          "certificatesigningrequest-approving-controller",
          "certificatesigningrequest-cleaner-controller",
          "token-cleaner-controller",
          "clusterrole-aggregation-controller");

  /** These wait for a controller to make an account, or to lift a finalizer or a taint. */
  private static final List<String> ADMISSION_NEEDING_CONTROLLERS =
      List.of("ServiceAccount", "StorageObjectInUseProtection", "TaintNodesByCondition");

  /** These would fill in or refuse a template by the hub's state, where a member's should count. */
  private static final List<String> ADMISSION_SPOILING_TEMPLATES =
      List.of(
          "DefaultIngressClass",
          "DefaultStorageClass",
          "DefaultTolerationSeconds",
          "LimitRanger",
          "PersistentVolumeClaimResize",
          "Priority",
          "ResourceQuota",
          "RuntimeClass");

  private final ControlPlane plane;
  private final Pki pki;

  Flags(ControlPlane plane) {
    this.plane = plane;
    this.pki = plane.pki();
  }

  List<String> of(Component component) {
    return switch (component) {
      case ETCD -> etcd();
      case APISERVER -> join(apiserver(), authentication(), admission(), egress());
      case CONTROLLER_MANAGER -> join(client(Leaf.CONTROLLER_MANAGER), controllerManager());
      case SCHEDULER -> client(Leaf.SCHEDULER);
    };
  }

  private List<String> etcd() {
    // A lone member has no peers, so the kernel may pick that port anew at each start.
    String peerUrl = Loopback.url(0);
    return List.of(
        "--name=local",
        "--data-dir=" + plane.folder().resolve("etcd"),
        "--listen-client-urls=" + plane.etcdUrl(),
        "--advertise-client-urls=" + plane.etcdUrl(),
        "--listen-peer-urls=" + peerUrl,
        "--initial-advertise-peer-urls=" + peerUrl,
        "--initial-cluster=local=" + peerUrl,
        "--client-cert-auth=true",
        "--trusted-ca-file=" + pki.certificateFile(Authority.ETCD),
        "--cert-file=" + file(Leaf.ETCD),
        "--key-file=" + file(Leaf.ETCD),
        "--peer-client-cert-auth=true",
        "--peer-trusted-ca-file=" + pki.certificateFile(Authority.ETCD),
        "--peer-cert-file=" + file(Leaf.ETCD),
        "--peer-key-file=" + file(Leaf.ETCD),
        "--quota-backend-bytes=" + (8L << 30),
        // A restart replays every entry since the last snapshot.
        "--snapshot-count=10000",
        "--enable-grpc-gateway=false",
        "--logger=zap",
        "--log-level=error");
  }

  private List<String> apiserver() {
    return List.of(
        "--bind-address=" + Loopback.ADDRESS,
        "--advertise-address=" + Loopback.ADDRESS,
        "--secure-port=" + plane.ports().apiserver(),
        // Endpoints may not hold a loopback address.
        "--endpoint-reconciler-type=none",
        "--tls-cert-file=" + file(Leaf.APISERVER),
        "--tls-private-key-file=" + file(Leaf.APISERVER),
        "--etcd-servers=" + plane.etcdUrl(),
        "--etcd-cafile=" + pki.certificateFile(Authority.ETCD),
        "--etcd-certfile=" + file(Leaf.ETCD_CLIENT),
        "--etcd-keyfile=" + file(Leaf.ETCD_CLIENT),
        "--service-cluster-ip-range=" + SERVICE_RANGE,
        "--allow-privileged=true",
        "--profiling=false",
        "--enable-priority-and-fairness=false",
        "--max-requests-inflight=4000",
        "--max-mutating-requests-inflight=2000",
        // Streamed lists need progress reports that etcd gives only from 3.4.31 and 3.5.13 on.
        "--feature-gates=WatchList=false");
  }

  private List<String> authentication() {
    return List.of(
        // A pull member reads the hub's CA as nobody, and shows its token only once that is
        // checked.
        "--anonymous-auth=" + (plane.role() == Role.HUB),
        "--enable-bootstrap-token-auth=" + (plane.role() == Role.HUB),
        "--authorization-mode=RBAC",
        "--client-ca-file=" + pki.certificateFile(Authority.CLUSTER),
        "--service-account-issuer=https://kubernetes.default.svc.cluster.local",
        "--service-account-key-file=" + pki.tokenPublicKeyFile(),
        "--service-account-signing-key-file=" + pki.tokenKeyFile(),
        "--requestheader-client-ca-file=" + pki.certificateFile(Authority.FRONT_PROXY),
        "--requestheader-allowed-names=" + Leaf.FRONT_PROXY_USER,
        "--requestheader-username-headers=X-Remote-User",
        "--requestheader-group-headers=X-Remote-Group",
        "--requestheader-extra-headers-prefix=X-Remote-Extra-",
        "--proxy-client-cert-file=" + file(Leaf.FRONT_PROXY_CLIENT),
        "--proxy-client-key-file=" + file(Leaf.FRONT_PROXY_CLIENT));
  }

  private List<String> admission() {
    List<String> disabled =
        switch (plane.role()) {
          case MEMBER -> List.of();
          case BARE -> ADMISSION_NEEDING_CONTROLLERS;
          case HUB -> join(ADMISSION_NEEDING_CONTROLLERS, ADMISSION_SPOILING_TEMPLATES);
        };
    return List.of("--disable-admission-plugins=" + String.join(",", disabled));
  }

  private List<String> egress() {
    return plane.role() == Role.HUB
        ? List.of()
        : List.of("--egress-selector-config-file=" + plane.egressFile());
  }

  private List<String> client(Leaf leaf) {
    return List.of(
        "--kubeconfig=" + plane.kubeconfigOf(leaf),
        "--secure-port=0",
        "--leader-elect=false",
        "--profiling=false",
        "--kube-api-qps=1000",
        "--kube-api-burst=2000");
  }

  private List<String> controllerManager() {
    return List.of(
        "--controllers=" + (plane.role() == Role.HUB ? String.join(",", HUB_CONTROLLERS) : "*"),
        "--root-ca-file=" + pki.certificateFile(Authority.CLUSTER),
        "--service-account-private-key-file=" + pki.tokenKeyFile(),
        "--cluster-signing-cert-file=" + pki.certificateFile(Authority.CLUSTER),
        "--cluster-signing-key-file=" + pki.keyFile(Authority.CLUSTER),
        // It creates this folder, by default under /usr.
        "--flex-volume-plugin-dir=" + plane.folder().resolve("volume-plugins"));
  }

  private Path file(Leaf leaf) {
    return pki.leafFile(leaf.stem());
  }

  @SafeVarargs
  private static List<String> join(List<String>... parts) {
    List<String> all = new ArrayList<>();
    for (List<String> part : parts) {
      all.addAll(part);
    }
    return all;
  }
}
