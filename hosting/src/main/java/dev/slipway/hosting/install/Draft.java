package dev.slipway.hosting.install;

import dev.slipway.core.download.Downloader;
import dev.slipway.core.finding.Failure;
import dev.slipway.core.finding.Finding;
import dev.slipway.hosting.host.Facts;
import dev.slipway.hosting.host.Host;
import dev.slipway.hosting.keys.HubKeys;
import dev.slipway.hosting.objects.Names;
import dev.slipway.hosting.settings.HubRecord;
import dev.slipway.hosting.settings.Settings;
import dev.slipway.hosting.settings.Wishes;
import dev.slipway.kube.object.KubeObject;
import dev.slipway.local.supply.BinarySupply;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A hub as it shall be, judged against its host.
 *
 * @param secrets what the user has given, by the name of its Secret: the files that open an
 *     external etcd, and the proxy
 * @param warnings to show before anything changes
 */
public record Draft(
    HubRecord hub, HubKeys keys, Map<String, Map<String, String>> secrets, List<Finding> warnings) {
  /** What a restore brings along. */
  public record Origin(HubKeys keys, String kubernetes) {}

  /**
   * Changes nothing.
   *
   * @throws Failure with all that stands in the way
   */
  public static Draft of(
      Host host, Wishes wishes, Optional<Origin> origin, Map<String, String> environment)
      throws InterruptedException {
    Facts facts = Facts.of(host);
    String etcd =
        facts.hub().isPresent()
            ? ""
            : new Downloader(environment).mirrorVersion("etcd").orElse(BinarySupply.ETCD);
    String kubernetes =
        origin
            .map(Origin::kubernetes)
            .filter(it -> Choices.minorOf(it) > Choices.minorOf(BinarySupply.KUBERNETES))
            .orElse(BinarySupply.KUBERNETES);
    Choices choices = new Choices(wishes, facts, kubernetes, etcd, host.id());
    Settings settings = choices.settings();
    List<Finding> findings = new ArrayList<>(choices.findings());
    findings.addAll(obstacles(host.namespace(), facts, origin.map(Origin::keys)));
    String pullSecret = settings.images().pullSecret();
    if (!pullSecret.isEmpty() && host.secret(pullSecret).isEmpty()) {
      findings.add(
          Finding.error(
              "pull-secret-missing",
              "--image-pull-secret",
              "The host has no Secret " + host.key(pullSecret) + ".",
              "Make the namespace and that Secret first, with `kubectl create secret docker-registry`."));
    }
    Map<String, String> etcdFiles =
        wishes.etcdFiles().isEmpty()
            ? host.secret(Names.EXTERNAL_ETCD).orElse(Map.of())
            : wishes.etcdFiles();
    HubKeys keys = facts.keys().or(() -> origin.map(Origin::keys)).orElseGet(HubKeys::create);
    if (settings.store().external()) {
      findings.addAll(
          ExternalEtcd.check(settings.store(), etcdFiles, keys, facts, origin.isPresent()));
    } else if (!wishes.etcdFiles().isEmpty()) {
      findings.add(
          Finding.error(
              "etcd-not-external",
              "--etcd-ca",
              "This hub runs its own etcd, with certificates of its own.",
              "Leave out --etcd-ca, --etcd-cert and --etcd-key, or add --etcd-endpoint."));
    }
    if (findings.stream().anyMatch(Finding::isError)) {
      throw new Failure(findings);
    }

    Map<String, Map<String, String>> secrets = new TreeMap<>();
    if (!etcdFiles.isEmpty()) {
      secrets.put(Names.EXTERNAL_ETCD, etcdFiles);
    }
    wishes
        .proxy()
        .or(() -> host.secret(Names.PROXY))
        .ifPresent(proxy -> secrets.put(Names.PROXY, proxy));
    HubRecord hub =
        facts
            .hub()
            .map(it -> it.with(settings))
            .orElse(HubRecord.first(settings, keys.fingerprint()));
    return new Draft(hub, keys, secrets, findings);
  }

  /** What keeps these keys, or else the host's own or new ones, from being used here. Pure. */
  static List<Finding> obstacles(String namespace, Facts facts, Optional<HubKeys> restored) {
    List<Finding> findings = new ArrayList<>();
    if (facts.namespace().filter(KubeObject::terminating).isPresent()) {
      findings.add(
          Finding.error(
              "namespace-terminating",
              namespace,
              "This namespace is being deleted.",
              "Wait until it is gone, then run the same command again."));
    }
    Set<String> known =
        Stream.concat(
                facts.hub().map(HubRecord::authority).stream(),
                facts.keys().map(HubKeys::fingerprint).stream())
            .collect(Collectors.toSet());
    if (restored.isPresent()) {
      if (known.stream().anyMatch(other -> !other.equals(restored.get().fingerprint()))) {
        findings.add(
            Finding.error(
                "another-hub",
                namespace,
                "The hub that is here has other CAs than the backup's, so it is another hub.",
                "Restore into another --namespace, or first give this one up with `slipway fleet deinit --delete-data`."));
      }
    } else if (known.size() > 1
        || (facts.keys().isEmpty() && (facts.hub().isPresent() || !facts.data().isEmpty()))) {
      findings.add(Host.lostKeys(namespace));
    } else if (facts.hub().filter(hub -> hub.restoringAt() != 0).isPresent()) {
      findings.add(unfinishedRestore(namespace));
    }
    return findings;
  }

  public static Finding unfinishedRestore(String namespace) {
    return Finding.error(
        "restore-unfinished",
        namespace,
        "A restore of this hub was interrupted, so its etcd may hold only a part of the backup.",
        "Run `slipway fleet restore` again.");
  }

  /** Without the secrets. */
  @Override
  public String toString() {
    return "Draft[" + hub + "]";
  }
}
