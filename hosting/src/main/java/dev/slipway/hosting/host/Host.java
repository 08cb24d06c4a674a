package dev.slipway.hosting.host;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.slipway.core.finding.Failure;
import dev.slipway.core.finding.Finding;
import dev.slipway.core.json.Json;
import dev.slipway.core.plan.Plan;
import dev.slipway.core.plan.Progress;
import dev.slipway.core.plan.Report;
import dev.slipway.core.plan.Step;
import dev.slipway.core.text.Sha256;
import dev.slipway.fleet.install.HostedHubs;
import dev.slipway.fleet.install.Manifest;
import dev.slipway.hosting.keys.HubKeys;
import dev.slipway.hosting.objects.Manifests;
import dev.slipway.hosting.objects.Names;
import dev.slipway.hosting.settings.HubRecord;
import dev.slipway.kube.client.KubeClient;
import dev.slipway.kube.client.Query;
import dev.slipway.kube.object.Key;
import dev.slipway.kube.object.KubeObject;
import dev.slipway.kube.object.Resource;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import tools.jackson.databind.node.ObjectNode;

/**
 * One namespace of a cluster, where a hub is or shall be. All of the hub's state is read from it.
 */
public record Host(KubeClient client, String namespace) {
  private static final String RECORD_FILE = "hub.json";

  public Key key(String name) {
    return new Key(namespace, name);
  }

  /** What tells this place from every other, whatever its address. */
  public String id() {
    return namespace
        + "-"
        + Sha256.of(
                client
                    .get(Resource.NAMESPACES, Key.of("kube-system"))
                    .map(KubeObject::uid)
                    .orElse(""))
            .substring(0, 8);
  }

  public String words() {
    return "the namespace " + namespace + " of " + client.endpoint().url();
  }

  public Optional<HubRecord> stored() {
    Key key = key(HostedHubs.RECORD);
    return client
        .get(Resource.CONFIG_MAPS, key)
        .map(
            map ->
                HubRecord.FORMAT.decode(
                    Json.text(map.json().path("data").path(RECORD_FILE)).getBytes(UTF_8),
                    "The ConfigMap " + key));
  }

  /** The record, for a command that needs a hub to be there. */
  public HubRecord hub() {
    return stored()
        .orElseThrow(
            () -> {
              List<String> others = HostedHubs.namespacesOn(client);
              return new Failure(
                  Finding.error(
                      "no-hub",
                      namespace,
                      "There is no hub in " + words() + ".",
                      others.isEmpty()
                          ? "Install one with `slipway fleet init`, or name the cluster that hosts it with --kubeconfig."
                          : "Add --namespace, with one of these: "
                              + String.join(", ", others)
                              + "."));
            });
  }

  public void save(HubRecord hub) {
    apply(recordOf(hub));
  }

  public Manifest recordOf(HubRecord hub) {
    return Names.marked(
        Resource.CONFIG_MAPS,
        key(HostedHubs.RECORD),
        Map.of("data", Map.of(RECORD_FILE, new String(HubRecord.FORMAT.encode(hub), UTF_8))));
  }

  public Optional<HubKeys> storedKeys() {
    try {
      return secret(Names.AUTHORITIES).map(HubKeys::new);
    } catch (IllegalArgumentException e) {
      throw new Failure(
          Finding.error(
              "ca-damaged",
              key(Names.AUTHORITIES).toString(),
              "In the Secret with the hub's CAs, " + e.getMessage() + ". A CA is never replaced.",
              "Delete that Secret, and run `slipway fleet restore FILE` with a backup of this hub."),
          e);
    }
  }

  /** The CAs of the hub that the record describes. */
  public HubKeys keys() {
    String known = hub().authority();
    return storedKeys()
        .filter(keys -> keys.fingerprint().equals(known))
        .orElseThrow(() -> new Failure(lostKeys(namespace)));
  }

  public static Finding lostKeys(String namespace) {
    return Finding.error(
        "ca-lost",
        namespace + "/" + Names.AUTHORITIES,
        "A hub has been here, but the Secret with its CAs is gone or is another's. New CAs would shut out every user, member and pod that trusts the old.",
        "Put that Secret back, or run `slipway fleet restore FILE` with a backup. To give the hub up, run `slipway fleet deinit --delete-data`.");
  }

  public static Finding lostData(String namespace) {
    return Finding.error(
        "hub-data-lost",
        namespace,
        "The hub's etcd does not hold the data that it had: its volume was lost or replaced, or it is another etcd. Members keep their workloads.",
        "Bring that volume or etcd back, or run `slipway fleet restore FILE` with a backup. To begin anew, run `slipway fleet deinit --delete-data`.");
  }

  /**
   * Stores all CAs in one write, which fails if there are some. Nobody can edit them afterwards.
   */
  public void create(HubKeys keys) {
    client.create(
        Resource.SECRETS,
        secretOf(Names.AUTHORITIES, keys.files()).object().put("immutable", true));
  }

  /** The texts in a Secret, by name. */
  public Optional<Map<String, String>> secret(String name) {
    return client
        .get(Resource.SECRETS, key(name))
        .map(
            secret -> {
              Map<String, String> files = new TreeMap<>(Json.stringMap(secret.json().path("data")));
              files.replaceAll((_, value) -> new String(Base64.getDecoder().decode(value), UTF_8));
              return files;
            });
  }

  public Manifest secretOf(String name, Map<String, String> files) {
    Map<String, String> data = new TreeMap<>(files);
    data.replaceAll((_, text) -> Base64.getEncoder().encodeToString(text.getBytes(UTF_8)));
    return Names.marked(Resource.SECRETS, key(name), Map.of("data", data));
  }

  /** By the record and the Secrets as they are now. */
  public Manifests manifests() {
    Map<String, String> files = new TreeMap<>();
    Stream.of(Names.AUTHORITIES, Names.CERTIFICATES, Names.EXTERNAL_ETCD, Names.PROXY)
        .forEach(name -> secret(name).ifPresent(files::putAll));
    return new Manifests(hub(), namespace, files);
  }

  public KubeObject apply(Manifest manifest) {
    return client.apply(manifest.resource(), manifest.object());
  }

  /** Those of a kind that carry the hub's mark. */
  public List<KubeObject> owned(Resource resource) {
    return client.list(resource, Query.in(namespace).labelled(HostedHubs.SELECTOR));
  }

  /** What applying them would make (+) or change (~), on the word of the server. */
  public List<String> differences(List<Manifest> manifests) {
    List<String> lines = new ArrayList<>();
    for (Manifest manifest : manifests) {
      KubeObject wanted = new KubeObject(manifest.object());
      Optional<KubeObject> live = client.get(manifest.resource(), wanted.key());
      if (live.isEmpty()
          || !content(live.get())
              .equals(content(client.tryApply(manifest.resource(), wanted.json())))) {
        lines.add((live.isEmpty() ? "+ " : "~ ") + wanted);
      }
    }
    return lines;
  }

  private static ObjectNode content(KubeObject object) {
    ObjectNode content = object.copy().without("status");
    content.withObjectProperty("metadata").retain("labels", "annotations");
    return content;
  }

  /** Whether the namespace is there, and is not being deleted. */
  public boolean takesObjects() {
    return client
        .get(Resource.NAMESPACES, Key.of(namespace))
        .filter(it -> !it.terminating())
        .isPresent();
  }

  public void createNamespace() {
    if (client.get(Resource.NAMESPACES, Key.of(namespace)).isEmpty()) {
      apply(Names.marked(Resource.NAMESPACES, Key.of(namespace), Map.of()));
    }
  }

  /** Runs each step once the one before it is done, and returns their warnings. */
  public List<Finding> run(List<Step> steps, Progress progress) throws InterruptedException {
    List<Step> chained = new ArrayList<>();
    steps.forEach(
        step -> chained.add(chained.isEmpty() ? step : step.after(chained.getLast().id())));
    Report report = Plan.of(chained).run(progress, new HostDoctor(this));
    report.throwIfFailed();
    return report.findings();
  }
}
