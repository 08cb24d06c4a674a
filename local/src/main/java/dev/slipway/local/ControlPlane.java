package dev.slipway.local;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.slipway.core.json.Json;
import dev.slipway.core.pki.Identity;
import dev.slipway.core.state.AtomicFiles;
import dev.slipway.local.Pki.Authority;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BooleanSupplier;

/**
 * One control plane, with all its files in one folder. It listens on loopback only, and every port
 * asks for a certificate or token. This describes the processes; callers start and stop them.
 */
public record ControlPlane(String name, Role role, Path folder, Ports ports) {

  private static final String NO_POD_NETWORK = "/dev/null/a-local-member-has-no-pod-network";

  /** Relative to the folder in which the API server runs, since a socket's path must be short. */
  private static final String SIMULATED_NETWORK = "simulator.sock";

  public ControlPlane {
    folder = folder.toAbsolutePath();
  }

  /** The administrator's kubeconfig of the control plane in a folder. */
  public static Path kubeconfigIn(Path folder) {
    return folder.resolve(Leaf.ADMIN.stem() + ".kubeconfig");
  }

  /** Where the API server of the member in a folder looks for its simulator. */
  public static Path egressSocketIn(Path folder) {
    return folder.resolve(SIMULATED_NETWORK);
  }

  /**
   * A member's Services, pods and nodes have addresses that are made up, and may be anybody's on
   * this machine's network. So its calls to webhooks, API services and kubelets go to a socket that
   * cannot exist or, where nodes are simulated, to one that leads only to their metrics.
   */
  private String egress() {
    return """
      apiVersion: apiserver.k8s.io/v1beta1
      kind: EgressSelectorConfiguration
      egressSelections:
      - name: cluster
        connection:
          proxyProtocol: HTTPConnect
          transport: {uds: {udsName: %s}}
      """
        .formatted(role == Role.MEMBER ? SIMULATED_NETWORK : NO_POD_NETWORK);
  }

  Path egressFile() {
    return folder.resolve("egress.yaml");
  }

  /** Brings keys and kubeconfigs up to date. It writes nothing if they are. */
  public void prepare() throws IOException {
    AtomicFiles.createFolders(folder);
    pki().createOnce(name);
    AtomicFiles.writeText(egressFile(), egress());
    for (Leaf leaf : Leaf.values()) {
      Identity identity = leaf.in(pki());
      if (leaf == Leaf.ADMIN || leaf == Leaf.CONTROLLER_MANAGER || leaf == Leaf.SCHEDULER) {
        AtomicFiles.writeText(kubeconfigOf(leaf), kubeconfigFor(identity));
      }
    }
  }

  /** The arguments of a component. It reads no file, so the folder may be another machine's. */
  public List<String> flags(Component component) {
    return new Flags(this).of(component);
  }

  public Launch launch(Component component, Binaries binaries) {
    List<String> command = new ArrayList<>();
    command.add(binaries.program(component.program()).toString());
    command.addAll(flags(component));
    return new Launch(
        component.in(name),
        List.copyOf(command),
        environment(),
        folder.resolve(component.label() + ".log"));
  }

  private Map<String, String> environment() {
    // Collecting garbage half as often shortens the start. etcd 3.4 needs leave to run on Arm.
    Map<String, String> all =
        new TreeMap<>(Map.of("GOGC", "200", "ETCD_UNSUPPORTED_ARCH", "arm64"));
    if (role == Role.HUB) {
      // Only so does the API server learn from an old etcd that it may answer lists from memory.
      // As a flag, it would stop the releases that no longer know it.
      all.put("ETCD_EXPERIMENTAL_WATCH_PROGRESS_NOTIFY_INTERVAL", "1s");
    }
    return all;
  }

  /** A test of whether the component does its work, to be asked until it says yes. */
  public BooleanSupplier readiness(Component component) {
    if (component == Component.ETCD) {
      String authority = pki().authority(Authority.ETCD).certificatePem();
      Probe etcd = new Probe(etcdUrl(), authority, Leaf.ETCD_CLIENT.in(pki()));
      return () -> etcd.answers("/health");
    }
    Probe api = new Probe(url(), authorityPem(), admin());
    if (component == Component.CONTROLLER_MANAGER) {
      // It serves no port, so it is judged by the first thing that it makes.
      return role == Role.HUB
          ? () -> api.shows("/apis/rbac.authorization.k8s.io/v1/clusterroles/view", "\"verbs\"")
          : () -> api.answers("/api/v1/namespaces/default/serviceaccounts/default");
    }
    return () -> api.answers("/readyz") && api.answers("/api/v1/namespaces/default");
  }

  public String url() {
    return Loopback.url(ports.apiserver());
  }

  public Pki pki() {
    return new Pki(folder.resolve("pki"));
  }

  public String authorityPem() {
    return pki().authority(Authority.CLUSTER).certificatePem();
  }

  public Identity admin() {
    return Leaf.ADMIN.in(pki());
  }

  /** The administrator's kubeconfig, which refers to no other file. */
  public Path kubeconfig() {
    return kubeconfigIn(folder);
  }

  public String etcdUrl() {
    return Loopback.url(ports.etcd());
  }

  Path kubeconfigOf(Leaf leaf) {
    return folder.resolve(leaf.stem() + ".kubeconfig");
  }

  private String kubeconfigFor(Identity user) {
    return """
        apiVersion: v1
        kind: Config
        current-context: %1$s
        contexts:
        - name: %1$s
          context:
            cluster: %1$s
            user: %1$s
        clusters:
        - name: %1$s
          cluster:
            server: %2$s
            certificate-authority-data: %3$s
        users:
        - name: %1$s
          user:
            client-certificate-data: %4$s
            client-key-data: %5$s
        """
        .formatted(
            Json.tree(name),
            url(),
            base64(authorityPem()),
            base64(user.certificatePem()),
            base64(user.keyPem()));
  }

  private static String base64(String text) {
    return Base64.getEncoder().encodeToString(text.getBytes(UTF_8));
  }
}
