package dev.slipway.hosts.observe;

import static java.util.Objects.requireNonNull;

import dev.slipway.cluster.blueprint.Blueprint;
import dev.slipway.cluster.blueprint.Choices;
import dev.slipway.cluster.blueprint.Node;
import dev.slipway.cluster.recipe.Admission;
import dev.slipway.cluster.recipe.NodeScripts;
import dev.slipway.cluster.recipe.Pki;
import dev.slipway.cluster.recipe.Recipe;
import dev.slipway.cluster.recipe.Trust;
import dev.slipway.cluster.spec.ClusterSpec;
import dev.slipway.cluster.spec.Host;
import dev.slipway.cluster.spec.Role;
import dev.slipway.core.download.Downloader;
import dev.slipway.core.finding.Failure;
import dev.slipway.core.finding.Finding;
import dev.slipway.core.parallel.Together;
import dev.slipway.hosts.fixtures.Fixture;
import dev.slipway.hosts.fixtures.Fixtures;
import dev.slipway.hosts.known.KnownCluster;
import dev.slipway.hosts.known.Settled;
import dev.slipway.hosts.preflight.Fitting;
import dev.slipway.hosts.preflight.HostFacts;
import dev.slipway.hosts.preflight.Preflight;
import dev.slipway.kube.client.KubeClient;
import dev.slipway.kube.client.Query;
import dev.slipway.kube.object.KubeObject;
import dev.slipway.kube.object.Resource;
import dev.slipway.ssh.Shell;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Reads all hosts at once, and judges what it finds before anything changes. Findings go to the
 * given listener as they turn up.
 */
public final class Observer {
  private static final Logger LOG = LoggerFactory.getLogger(Observer.class);
  private static final Duration PROBES_TIMEOUT = Duration.ofMinutes(2);

  private final Site site;
  private final ClusterSpec spec;
  private final Downloader downloader;
  private final Verdicts verdicts;

  public Observer(Site site, Downloader downloader, Verdicts verdicts) {
    this.site = site;
    this.downloader = downloader;
    this.verdicts = verdicts;
    spec = site.inventory().spec();
  }

  /** Empty if an error stands in the way. */
  public Optional<Observation> observe(Optional<KnownCluster> stored) throws InterruptedException {
    stored.ifPresent(known -> Settled.requireSameCluster(known, spec));
    Together<String, HostFacts> surveys =
        Together.each(spec.hosts().stream().map(Host::name).toList(), site::survey);
    Map<String, HostFacts> facts = surveys.results();
    verdicts.addAll(surveys.findings());
    if (facts.isEmpty()) {
      return Optional.empty();
    }
    Set<String> ours =
        facts.keySet().stream()
            .filter(
                host ->
                    stored
                        .filter(
                            known ->
                                known.owns(
                                    requireNonNull(facts.get(host)).authorityPem(),
                                    requireNonNull(facts.get(host)).etcdAuthorityPem()))
                        .isPresent())
            .collect(Collectors.toSet());
    // A stored cluster is gone, and its keys replaced, only if all its hosts lack its CA.
    Optional<KnownCluster> existing =
        stored.filter(known -> !ours.isEmpty() || !known.hostsMissingFrom(spec).isEmpty());
    Fitting.Result fitted = Fitting.fit(spec, versions(existing), facts);
    Blueprint blueprint = fitted.blueprint();
    verdicts.addAll(fitted.findings());
    verdicts.addAll(Preflight.judge(blueprint, facts, ours));
    if (!surveys.findings().isEmpty()) {
      return Optional.empty();
    }
    KnownCluster cluster =
        KnownCluster.of(
            site.inventory(), existing.map(KnownCluster::pki).orElseGet(Pki::create), blueprint);
    existing.ifPresent(before -> verdicts.addAll(Settled.changes(before, cluster, spec)));
    Observation observation = read(blueprint, cluster, facts, ours);
    if (observation.hasServed()) {
      spec.etcdHosts().stream()
          .filter(host -> !ours.contains(host.name()))
          .map(Observer::lostMember)
          .forEach(verdicts::add);
    }
    new Supplies(site, downloader, observation).check(ours).forEach(verdicts::add);
    return verdicts.blocked() ? Optional.empty() : Optional.of(observation);
  }

  /**
   * Founded again, a lone member would serve an empty cluster, and one of several would never
   * start.
   */
  private static Finding lostMember(Host host) {
    return Finding.error(
        "etcd-data-lost",
        host.name(),
        "%s is blank, but it was an etcd member of this cluster. Slipway cannot replace a member or restore its data."
            .formatted(host.name()),
        "Restore the host from a backup, or run `slipway delete` and build the cluster anew.");
  }

  /** A cluster keeps the versions that it was built with, unless its file names others. */
  private Blueprint.Versions versions(Optional<KnownCluster> existing) throws InterruptedException {
    if (existing.isEmpty()) {
      return Choices.versions(spec, downloader);
    }
    Blueprint.Versions built = existing.get().versions();
    return new Blueprint.Versions(
        Objects.requireNonNullElse(spec.etcd().version(), built.etcd()),
        Objects.requireNonNullElse(spec.kubernetes().containerdVersion(), built.containerd()),
        built.runc(),
        built.cniPlugins(),
        built.helm());
  }

  private Observation read(
      Blueprint blueprint, KnownCluster cluster, Map<String, HostFacts> facts, Set<String> ours)
      throws InterruptedException {
    Map<String, Observation.HostState> hosts = new ConcurrentHashMap<>();
    Set<String> serving = ConcurrentHashMap.newKeySet();
    Together.each(
            spec.hosts(),
            host -> {
              hosts.put(
                  host.name(),
                  probe(
                      blueprint,
                      cluster.pki(),
                      host,
                      requireNonNull(facts.get(host.name())).arch()));
              return host.has(Role.CONTROL_PLANE)
                  && ours.contains(host.name())
                  && site.api(cluster).readiness(host.name()).ready()
                  && serving.add(host.name());
            })
        .orFail();
    Map<String, Observation.HostState> inOrder = new LinkedHashMap<>();
    spec.hosts().forEach(host -> inOrder.put(host.name(), requireNonNull(hosts.get(host.name()))));
    List<Fixture> fixtures = Fixtures.of(blueprint);
    Observation.ClusterState state =
        serving.isEmpty()
            ? Observation.ClusterState.UNSEEN
            : readApi(site.api(cluster).client(), fixtures);
    return new Observation(blueprint, cluster, inOrder, fixtures, Set.copyOf(serving), state);
  }

  private Observation.HostState probe(Blueprint blueprint, Pki pki, Host host, String arch)
      throws InterruptedException {
    Node node = Node.of(host, arch);
    Recipe recipe =
        Recipe.of(blueprint, node, Trust.of(pki, node), Admission.byCertificate(pki, host.name()));
    Shell.Result result =
        site.shell(host.name()).run(NodeScripts.probes(recipe, host), PROBES_TIMEOUT);
    if (!result.succeeded()) {
      throw new Failure(
          Finding.error(
                  "probes-failed",
                  host.name(),
                  host.name() + " could not be read.",
                  "Run the command again.")
              .withEvidence(result.err().lines().toList()));
    }
    LOG.info("{} holds {}", host.name(), result.out().lines().toList());
    return new Observation.HostState(
        host,
        node,
        recipe,
        result.out().lines().collect(Collectors.toSet()),
        EtcdHealth.appliesTo(host, spec) && !EtcdHealth.of(site, host).ready());
  }

  private static Observation.ClusterState readApi(KubeClient api, List<Fixture> fixtures)
      throws InterruptedException {
    Map<String, KubeObject> nodes = new TreeMap<>();
    api.list(Resource.NODES, Query.ALL, node -> nodes.put(node.name(), node));
    Map<Fixture, Boolean> inPlace =
        Together.each(fixtures, fixture -> fixture.isInPlace(api)).orFail();
    return new Observation.ClusterState(
        nodes,
        inPlace.entrySet().stream()
            .filter(Map.Entry::getValue)
            .map(entry -> entry.getKey().id())
            .collect(Collectors.toSet()));
  }
}
