package dev.slipway.fleetfile.spec;

import dev.slipway.core.finding.Failure;
import dev.slipway.core.yaml.Field;
import dev.slipway.core.yaml.Words;
import dev.slipway.fleet.install.HostedHubs;
import dev.slipway.hosting.reach.Address;
import dev.slipway.hosting.reach.EtcdFiles;
import dev.slipway.hosting.settings.Form;
import dev.slipway.hosting.settings.ProxyVariables;
import dev.slipway.hosting.settings.Settings;
import dev.slipway.hosting.settings.Wishes;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.LongPredicate;
import java.util.stream.Stream;

/** Reads {@code spec.hub}. */
record HubReader(Field hub, Map<String, String> environment) {
  private static final Set<String> PLACES = Set.of("local", "member", "host", "existing");

  HubSpec read(String fleet, String image, List<MemberSpec> members) {
    Optional<Source> member = member(members);
    Optional<Source> host = SourceReader.read(hub.get("host"), fleet + "-hub");
    Optional<Source.Existing> existing = SourceReader.existing(hub.get("existing"));
    requireCluster(
        hub.get("host"), host.isPresent(), "`file`, `cluster`, `kubeconfig` or `context`");
    requireCluster(hub.get("existing"), existing.isPresent(), "`kubeconfig` or `context`");
    String namespace = Values.shaped(hub.get("namespace"), Form.NAMESPACE);
    Wishes wishes = wishes(image);
    checkPlace();
    return member
        .or(() -> host)
        .<HubSpec>map(
            source ->
                new HubSpec.Hosted(
                    source, namespace.isEmpty() ? HostedHubs.USUAL_NAMESPACE : namespace, wishes))
        .or(() -> existing.map(HubSpec.Existing::new))
        .orElse(new HubSpec.Local());
  }

  /** Whether the file means the local hub, rather than one that could not be read. */
  boolean isLocal() {
    return Stream.of("member", "host", "existing").noneMatch(key -> hub.get(key).isSet());
  }

  private Optional<Source> member(List<MemberSpec> members) {
    Field field = hub.get("member");
    String name = field.text();
    Optional<MemberSpec> found =
        members.stream().filter(it -> !name.isEmpty() && it.name().equals(name)).findFirst();
    if (found.isEmpty() && !name.isEmpty()) {
      field.error(
          "member-unknown",
          "The Fleet has no member '%s'.".formatted(Words.shown(name)),
          Words.didYouMean(name, members.stream().map(MemberSpec::name).toList())
              + "Name a member, or give a cluster that is none as `host`.");
    }
    return found.map(MemberSpec::source);
  }

  private static void requireCluster(Field field, boolean named, String keys) {
    if (field.node().isObject() && !named) {
      field.error(
          "hub-place-missing", field.path() + " names no cluster.", "Give it " + keys + ".");
    }
  }

  private void checkPlace() {
    Optional<Boolean> local = hub.get("local").bool();
    long places =
        Stream.of("member", "host", "existing").filter(key -> hub.get(key).isSet()).count()
            + (local.orElse(false) ? 1 : 0);
    String fix = "Give it one of `local: true`, `member`, `host` and `existing`.";
    if (places > 1) {
      hub.error("hub-place-ambiguous", "The hub is given more than one place.", fix);
    } else if (places == 0 && local.isPresent()) {
      hub.error("hub-place-missing", "The hub is not local, and has no other place.", fix);
    } else if (!hub.get("member").isSet() && !hub.get("host").isSet()) {
      hub.asked()
          .forEach(
              (key, setting) -> {
                if (!PLACES.contains(key) && setting.isSet()) {
                  setting.error(
                      "hub-setting-unused",
                      setting.path()
                          + " is for a hub that Slipway runs on Kubernetes, and this is none.",
                      "Remove it, or place the hub with `member` or `host`.");
                }
              });
    }
  }

  private Wishes wishes(String image) {
    Field etcd = hub.get("etcd");
    String route = hub.get("expose").choice("", "load-balancer", "node-port", "tunnel");
    int nodePort = hub.get("nodePort").port(0);
    refuse(
        hub.get("nodePort"),
        route.equals("tunnel") && nodePort != 0,
        "`expose: tunnel` opens no node port.");
    return new Wishes(
        new Settings.Images(
            image,
            Values.shaped(hub.get("registry"), Form.IMAGE),
            Values.shaped(hub.get("kubernetesVersion"), Form.VERSION).replace("v", ""),
            Values.shaped(etcd.get("image"), Form.IMAGE),
            hub.get("imagePullSecret").text()),
        count(hub.get("replicas"), number -> number >= 1 && number <= 9, "from 1 to 9"),
        Values.labels(hub.get("nodeSelector")),
        store(etcd),
        route,
        nodePort,
        servers(hub.get("addresses")),
        Values.entries(hub.get("serviceAnnotations"), Field::text),
        etcdFiles(etcd),
        switch (hub.get("proxy").choice("", "environment", "none")) {
          case "environment" -> proxy();
          case "none" -> Optional.of(Map.of());
          default -> Optional.empty();
        });
  }

  private Optional<Map<String, String>> proxy() {
    try {
      return Optional.of(ProxyVariables.from(environment));
    } catch (Failure failure) {
      report(hub.get("proxy"), failure);
      return Optional.empty();
    }
  }

  private static Wishes.Etcd store(Field etcd) {
    Wishes.Etcd store =
        new Wishes.Etcd(
            count(etcd.get("members"), number -> number == 1 || number == 3, "1 or 3"),
            etcd.get("storageClass").text(),
            Values.shaped(etcd.get("storageSize"), Form.SIZE),
            Values.shaped(etcd.get("storagePath"), Form.FOLDER),
            servers(etcd.get("endpoints")),
            Values.shaped(etcd.get("prefix"), Form.FOLDER));
    boolean external = !etcd.get("endpoints").isOff();
    refuse(
        etcd.get("storagePath"),
        !store.storageClass().isEmpty() && !store.folder().isEmpty(),
        "The data can be in a StorageClass or in a node's folder, not in both.");
    refuse(
        etcd.get("endpoints"),
        external
            && (store.members() != 0
                || !(store.storageClass() + store.size() + store.folder()).isEmpty()),
        "An external etcd takes neither `members` nor settings for storage.");
    refuse(
        etcd.get("prefix"),
        !external && !store.prefix().isEmpty(),
        "`prefix` is for an external etcd, and no `endpoints` name one.");
    return store;
  }

  private static Map<String, String> etcdFiles(Field etcd) {
    List<Path> files =
        Stream.of("ca", "cert", "key").flatMap(key -> Values.path(etcd.get(key)).stream()).toList();
    refuse(etcd, files.size() == 1 || files.size() == 2, "`ca`, `cert` and `key` go together.");
    try {
      return files.size() == 3
          ? EtcdFiles.read(files.get(0), files.get(1), files.get(2))
          : Map.of();
    } catch (Failure _) {
      // The reader's own words would quote a key that was pasted in place of its path.
      etcd.error(
          "etcd-credentials-unusable",
          "`ca`, `cert` and `key` are not the paths of a CA, a certificate and its key.",
          "Name the PEM files that `etcdctl` takes as --cacert, --cert and --key.");
      return Map.of();
    }
  }

  private static List<String> servers(Field list) {
    List<String> urls = new ArrayList<>();
    for (Field item : list.items()) {
      Form.server(item.text())
          .filter(url -> !Address.isLoopback(url))
          .ifPresentOrElse(
              urls::add,
              () ->
                  item.error(
                      "bad-value",
                      item.path() + " is not an address that pods and members can use.",
                      "Write one such as hub.example.com:5443, with no login and no path, and not on loopback."));
    }
    return urls;
  }

  private static int count(Field field, LongPredicate allowed, String which) {
    OptionalLong number = field.number(Integer.MAX_VALUE);
    if (number.isPresent() && !allowed.test(number.getAsLong())) {
      field.error(
          "bad-value",
          "%s must be %s.".formatted(field.path(), which),
          "Correct it, or leave it out.");
      return 0;
    }
    return (int) number.orElse(0);
  }

  private static void refuse(Field field, boolean wrong, String message) {
    if (wrong) {
      field.error("hub-settings-conflict", message, "docs/hub.md says which settings go together.");
    }
  }

  private static void report(Field field, Failure failure) {
    failure
        .findings()
        .forEach(finding -> field.error(finding.code(), finding.message(), finding.fix()));
  }
}
