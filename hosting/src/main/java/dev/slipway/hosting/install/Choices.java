package dev.slipway.hosting.install;

import dev.slipway.core.finding.Finding;
import dev.slipway.core.json.Json;
import dev.slipway.core.text.Prose;
import dev.slipway.hosting.host.Facts;
import dev.slipway.hosting.host.Rollouts;
import dev.slipway.hosting.settings.HubRecord;
import dev.slipway.hosting.settings.Settings;
import dev.slipway.hosting.settings.Wishes;
import dev.slipway.kube.object.KubeObject;
import dev.slipway.local.supply.BinarySupply;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.IntStream;

/**
 * Settles what a hub shall be: what is asked for, else what it is, else what suits its host. Pure.
 */
public final class Choices {
  private static final String FOLDER = "/var/lib/slipway-hub";

  private final Wishes wishes;
  private final Facts facts;
  private final List<Finding> findings = new ArrayList<>();
  private final Map<String, String> nodeSelector;
  private final Settings settings;

  /**
   * Never throws: all that is wrong is among the findings.
   *
   * @param kubernetes the version of a new hub
   * @param etcd the version of a new hub's etcd
   * @param place tells this host and namespace from all others
   */
  public Choices(Wishes wishes, Facts facts, String kubernetes, String etcd, String place) {
    this.wishes = wishes;
    this.facts = facts;
    Optional<Settings> old = facts.hub().map(HubRecord::settings);
    nodeSelector = merged(old.map(Settings::nodeSelector).orElse(Map.of()), wishes.nodeSelector());
    settings =
        new Settings(
            images(
                old.map(Settings::images)
                    .orElse(
                        new Settings.Images("", "registry.k8s.io", kubernetes, etcd + "-0", ""))),
            or(wishes.replicas(), old.map(Settings::replicas).orElse(2)),
            nodeSelector,
            old.map(it -> kept(it.store())).orElseGet(() -> store(place)),
            exposure(
                old.map(Settings::exposure)
                    .orElse(
                        new Settings.Exposure(
                            facts.balancesLoad()
                                ? Settings.Route.LOAD_BALANCER
                                : Settings.Route.NODE_PORT,
                            0,
                            List.of(),
                            Map.of()))));
  }

  public Settings settings() {
    return settings;
  }

  public List<Finding> findings() {
    return List.copyOf(findings);
  }

  /** Of a version such as 1.34.3. */
  public static int minorOf(String version) {
    return Integer.parseInt(version.split("\\.", -1)[1]);
  }

  private Settings.Images images(Settings.Images old) {
    Settings.Images asked = wishes.images();
    Settings.Images images =
        new Settings.Images(
            or(asked.slipway(), old.slipway()),
            or(asked.registry(), old.registry()),
            or(asked.kubernetes(), old.kubernetes()),
            or(asked.etcd(), old.etcd()),
            or(asked.pullSecret(), old.pullSecret()));
    if (images.slipway().isEmpty()) {
      findings.add(
          Finding.error(
              "image-missing",
              "--image",
              "The hub's controllers run from Slipway's image, which no public registry holds.",
              "Run `slipway image push REGISTRY`, and give what it prints to --image."));
    }
    int minor = minorOf(images.kubernetes());
    // What was asked for last time may never have run.
    int least = minorOf(or(served(), BinarySupply.KUBERNETES));
    if (minor < least || (!served().isEmpty() && minor > least + 1)) {
      findings.add(
          Finding.error(
              "hub-version-unfit",
              "--kubernetes-version",
              "The hub cannot run Kubernetes %s: it starts from 1.%d, and moves up one minor version at a time."
                  .formatted(images.kubernetes(), least),
              "Name a version of 1.%d or 1.%d.".formatted(least, least + 1)));
    }
    return images;
  }

  private Settings.Exposure exposure(Settings.Exposure old) {
    Settings.Route route =
        wishes.route().isEmpty()
            ? old.route()
            : Settings.Route.valueOf(wishes.route().toUpperCase(Locale.ROOT).replace('-', '_'));
    if (route == Settings.Route.LOAD_BALANCER && !facts.balancesLoad()) {
      findings.add(
          Finding.warning(
              "no-load-balancer-seen",
              "--expose",
              "Nothing shows that this cluster gives a Service of type LoadBalancer an address.",
              "If it does not, use --expose node-port."));
    }
    Map<String, String> annotations = merged(old.annotations(), wishes.annotations());
    if (route == Settings.Route.LOAD_BALANCER
        && annotations.isEmpty()
        && (facts.hub().isEmpty() || route != old.route())) {
      findings.add(
          Finding.warning(
              "hub-may-be-public",
              "--expose",
              "Most clouds give a load balancer an address on the internet, where anyone can call the hub's API server.",
              "Ask for an internal one with --service-annotation, or use --expose node-port or tunnel."));
    }
    return new Settings.Exposure(
        route,
        or(wishes.nodePort(), old.nodePort()),
        wishes.addresses().isEmpty() ? old.addresses() : wishes.addresses(),
        annotations);
  }

  private Settings.Store store(String place) {
    Wishes.Etcd asked = wishes.etcd();
    if (!asked.endpoints().isEmpty()) {
      // Unlike that of the host's own API server and of any other hub, which may share this etcd.
      return new Settings.Store(
          0, "", "", List.of(), "", asked.endpoints(), or(asked.prefix(), "/slipway/" + place));
    }
    int members = or(asked.members(), 1);
    String storageClass = asked.folder().isEmpty() ? storageClass() : "";
    boolean onNodes = storageClass.isEmpty();
    return new Settings.Store(
        members,
        storageClass,
        or(asked.size(), "10Gi"),
        onNodes ? nodes(members) : List.of(),
        onNodes ? or(asked.folder(), FOLDER) : "",
        List.of(),
        Settings.Store.USUAL_PREFIX);
  }

  /** "" if the host has none at all. */
  private String storageClass() {
    String asked = wishes.etcd().storageClass();
    List<String> names = facts.storageClasses().stream().map(KubeObject::name).toList();
    Optional<String> chosen =
        !asked.isEmpty()
            ? Optional.of(asked).filter(names::contains)
            : facts.storageClasses().stream()
                .filter(
                    it ->
                        it.annotation("storageclass.kubernetes.io/is-default-class").equals("true"))
                .map(KubeObject::name)
                .findFirst();
    if (chosen.isEmpty() && !(asked.isEmpty() && names.isEmpty())) {
      findings.add(
          Finding.error(
              "storage-class-unknown",
              "--storage-class",
              asked.isEmpty()
                  ? "None of the host's StorageClasses is its default."
                  : "The host has no StorageClass " + Prose.quote(asked) + ".",
              (names.isEmpty()
                      ? "Leave it out"
                      : "Name one of " + Prose.list(names) + ", or give --storage-path")
                  + " to keep the data in a folder on a node."));
      return or(asked, "none");
    }
    return chosen.orElse("");
  }

  private List<String> nodes(int members) {
    List<String> usable =
        facts.nodes().stream()
            .filter(Choices::takesPods)
            .filter(node -> node.labels().entrySet().containsAll(nodeSelector.entrySet()))
            .map(node -> or(node.label("kubernetes.io/hostname"), node.name()))
            .sorted()
            .toList();
    if (usable.isEmpty()) {
      findings.add(
          Finding.error(
              "no-usable-node",
              "host",
              "The host has no Linux node that is Ready and takes pods"
                  + (nodeSelector.isEmpty() ? "." : ", with the labels of --node-selector."),
              "Add or mend one; `slipway doctor` says what is wrong."));
      return List.of();
    }
    List<String> chosen =
        IntStream.range(0, members).mapToObj(member -> usable.get(member % usable.size())).toList();
    List<String> distinct = chosen.stream().distinct().toList();
    findings.add(
        Finding.warning(
            "hub-data-on-node",
            "etcd",
            "The hub's data will be in %s on %s%s."
                .formatted(
                    or(wishes.etcd().folder(), FOLDER),
                    Prose.list(distinct),
                    distinct.size() < 3 ? ", and one lost disk can lose it" : ""),
            "Take backups with `slipway fleet backup`, or give --storage-class."));
    return chosen;
  }

  private static boolean takesPods(KubeObject node) {
    return Rollouts.isReady(node)
        && node.label("kubernetes.io/os").equals("linux")
        && !Json.isTrue(node.spec().path("unschedulable"))
        && Json.items(node.spec().path("taints"))
            .allMatch(
                taint ->
                    Json.text(taint.path("effect")).equals("PreferNoSchedule")
                        || Json.text(taint.path("key"))
                            .matches("node-role\\.kubernetes\\.io/(control-plane|master)"));
  }

  /** Only the addresses of an external etcd may change. */
  private Settings.Store kept(Settings.Store old) {
    Wishes.Etcd asked = wishes.etcd();
    Settings.Store wanted =
        new Settings.Store(
            or(asked.members(), old.members()),
            or(asked.storageClass(), old.storageClass()),
            or(asked.size(), old.size()),
            old.nodes(),
            or(asked.folder(), old.folder()),
            old.endpoints(),
            or(asked.prefix(), old.prefix()));
    if (!wanted.equals(old) || (!old.external() && !asked.endpoints().isEmpty())) {
      findings.add(
          Finding.error(
              "hub-store-fixed",
              "etcd",
              "This hub keeps its data in " + old.words() + ", and that cannot change in place.",
              served().isEmpty()
                  ? "It has never run, so nothing is lost by `slipway fleet deinit --delete-data`. Then run this command again."
                  : "Leave out the options for etcd and storage. Or run `slipway fleet backup FILE`, `slipway fleet deinit --delete-data`, and `slipway fleet restore FILE` with them."));
      return old;
    }
    return asked.endpoints().isEmpty()
        ? old
        : new Settings.Store(0, "", "", List.of(), "", asked.endpoints(), old.prefix());
  }

  private String served() {
    return facts.hub().map(HubRecord::served).orElse("");
  }

  /** An empty value takes its key away. */
  private static Map<String, String> merged(Map<String, String> old, Map<String, String> asked) {
    Map<String, String> all = new TreeMap<>(old);
    all.putAll(asked);
    all.values().removeIf(String::isEmpty);
    return all;
  }

  private static String or(String asked, String otherwise) {
    return asked.isEmpty() ? otherwise : asked;
  }

  private static int or(int asked, int otherwise) {
    return asked == 0 ? otherwise : asked;
  }
}
