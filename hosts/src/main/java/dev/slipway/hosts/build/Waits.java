package dev.slipway.hosts.build;

import dev.slipway.cluster.blueprint.Addresses;
import dev.slipway.cluster.spec.ClusterSpec;
import dev.slipway.cluster.spec.Host;
import dev.slipway.cluster.spec.Network;
import dev.slipway.core.json.Json;
import dev.slipway.core.parallel.Together;
import dev.slipway.core.plan.Wait;
import dev.slipway.hosts.fixtures.NodeMarks;
import dev.slipway.hosts.observe.Api;
import dev.slipway.hosts.observe.EtcdHealth;
import dev.slipway.hosts.observe.Site;
import dev.slipway.kube.client.Query;
import dev.slipway.kube.object.Condition;
import dev.slipway.kube.object.Key;
import dev.slipway.kube.object.KubeObject;
import dev.slipway.kube.object.Resource;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import tools.jackson.databind.JsonNode;

/** What a build waits for, each by asking the real thing. */
record Waits(Site site, Api api, ClusterSpec spec) {
  /** Only for causes that the doctor does not know. */
  static final Duration DEADLINE = Duration.ofMinutes(5);

  static final Duration PROBE_TIMEOUT = Duration.ofSeconds(30);

  /** One that cannot work with its settings ends sooner. */
  private static final Duration KUBELET_PROVES_ITSELF = Duration.ofSeconds(8);

  static final String SYSTEM = "kube-system";

  Wait etcd(Host host) {
    return new Wait("etcd to have a leader", DEADLINE, () -> EtcdHealth.of(site, host));
  }

  /**
   * A Node stays Ready long after its kubelet has died, so this asks how long the process has
   * lived.
   */
  Wait kubelet(Host host) {
    String script =
        "sleep 0.5; ps -o etimes= -p \"$(systemctl show --property=MainPID kubelet | cut -d= -f2)\"";
    return new Wait(
        "the kubelet to stay up",
        DEADLINE,
        () -> {
          String age = site.shell(host.name()).run(script, PROBE_TIMEOUT).out().strip();
          return new Wait.Sighting(
              age.matches("\\d{1,9}") && Integer.parseInt(age) >= KUBELET_PROVES_ITSELF.toSeconds(),
              "it has only just started");
        });
  }

  Wait server(Host host) {
    return new Wait("the API server", DEADLINE, () -> api.readiness(host.name()));
  }

  Wait anyServer() {
    return new Wait("an API server", DEADLINE, api::readiness);
  }

  /**
   * Waits for the Node, and marks it; a conflict with its young kubelet's own writes is tried
   * again.
   */
  Wait marked(Host host) {
    return new Wait(
        "the kubelet to register",
        DEADLINE,
        () -> {
          Optional<KubeObject> node = api.client().get(Resource.NODES, Key.of(host.name()));
          node.flatMap(found -> NodeMarks.patch(found, host))
              .ifPresent(patch -> api.client().merge(Resource.NODES, Key.of(host.name()), patch));
          return new Wait.Sighting(node.isPresent(), "there is no Node yet");
        });
  }

  /** With no network plugin a node cannot be Ready, so it only has to be there. */
  Wait nodes() {
    boolean networked = spec.network().plugin() != Network.Plugin.NONE;
    return new Wait(
        "the nodes to be Ready",
        DEADLINE,
        () -> {
          Map<String, KubeObject> nodes = new HashMap<>();
          api.client().list(Resource.NODES, Query.ALL, node -> nodes.put(node.name(), node));
          for (Host host : spec.nodes()) {
            Optional<Condition> ready =
                Optional.ofNullable(nodes.get(host.name()))
                    .flatMap(node -> Condition.find(node, "Ready"));
            if (ready.isEmpty() || (networked && !ready.get().holds())) {
              return Wait.Sighting.notYet(
                  host.name()
                      + ready
                          .map(condition -> " says: " + condition.message())
                          .orElse(" has not registered"));
            }
          }
          return Wait.Sighting.READY;
        });
  }

  Wait dnsPods() {
    return new Wait(
        "CoreDNS and kube-proxy",
        DEADLINE,
        () -> {
          Optional<KubeObject> dns =
              api.client().get(Resource.DEPLOYMENTS, new Key(SYSTEM, "coredns"));
          // One that runs the current configuration is enough: another may be on a node that is
          // gone.
          if (dns.filter(Waits::hasCurrentPod).isEmpty()) {
            return Wait.Sighting.notYet("no CoreDNS pod is ready");
          }
          return proxies().probe().look();
        });
  }

  Wait proxies() {
    return new Wait(
        "kube-proxy",
        DEADLINE,
        () -> {
          if (spec.kubernetes().disableKubeProxy()) {
            return Wait.Sighting.READY;
          }
          Optional<KubeObject> set =
              api.client().get(Resource.DAEMON_SETS, new Key(SYSTEM, "kube-proxy"));
          Set<String> proxied =
              api
                  .client()
                  .list(Resource.PODS, Query.in(SYSTEM).labelled("k8s-app=kube-proxy"))
                  .stream()
                  .filter(
                      pod ->
                          !pod.terminating()
                              && Condition.find(pod, "Ready").filter(Condition::holds).isPresent())
                  .filter(pod -> set.filter(it -> isCurrent(pod, it)).isPresent())
                  .map(pod -> Json.text(pod.spec().path("nodeName")))
                  .collect(Collectors.toSet());
          return spec.nodes().stream()
              .map(Host::name)
              .filter(name -> !proxied.contains(name))
              .findFirst()
              .map(name -> Wait.Sighting.notYet("kube-proxy is not ready on " + name))
              .orElse(Wait.Sighting.READY);
        });
  }

  /**
   * Asks from every node, which also proves its Service rules and its routes to other nodes' pods.
   */
  Wait dnsAnswers() {
    String script =
        DnsQuestion.script(
            new Addresses(spec).clusterDns(),
            "kubernetes.default.svc." + spec.kubernetes().dnsDomain());
    Set<String> unanswered = new TreeSet<>(spec.nodes().stream().map(Host::name).toList());
    return new Wait(
        "cluster DNS to answer",
        DEADLINE,
        () -> {
          Together.each(
                  List.copyOf(unanswered),
                  host -> DnsQuestion.isAnswered(site.shell(host).run(script, PROBE_TIMEOUT).out()))
              .orFail()
              .forEach(
                  (host, answered) -> {
                    if (answered) {
                      unanswered.remove(host);
                    }
                  });
          return new Wait.Sighting(
              unanswered.isEmpty(), "no answer reaches " + String.join(", ", unanswered));
        });
  }

  /** After a rollback, pods that were never replaced are current under an older generation. */
  private static boolean isCurrent(KubeObject pod, KubeObject daemonSet) {
    JsonNode status = daemonSet.status();
    return pod.label("pod-template-generation")
            .equals(daemonSet.annotation("deprecated.daemonset.template.generation"))
        || (Json.number(status.path("observedGeneration")) >= daemonSet.generation()
            && Json.number(status.path("updatedNumberScheduled"))
                >= Json.number(status.path("currentNumberScheduled")));
  }

  private static boolean hasCurrentPod(KubeObject deployment) {
    JsonNode status = deployment.status();
    long old = Json.number(status.path("replicas")) - Json.number(status.path("updatedReplicas"));
    return Json.number(status.path("observedGeneration")) >= deployment.generation()
        && Json.number(status.path("readyReplicas")) > old;
  }
}
