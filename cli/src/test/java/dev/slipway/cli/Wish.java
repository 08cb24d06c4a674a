package dev.slipway.cli;

import dev.slipway.core.json.Json;
import dev.slipway.core.yaml.Yaml;
import dev.slipway.fleet.api.FleetResources;
import dev.slipway.kube.client.KubeClient;
import dev.slipway.kube.object.Key;
import dev.slipway.kube.object.Kind;
import dev.slipway.kube.object.KubeObject;
import dev.slipway.kube.object.Resource;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import tools.jackson.databind.node.ObjectNode;

/**
 * What the user wants of one template, and the objects that say so.
 *
 * @param size a multiple of the number of members; 0 once it is deleted
 */
record Wish(int number, int size, List<String> clusters) {
  static final String NAMESPACE = "storm";
  static final List<String> MEMBERS = List.of("member1", "member2", "pull1");
  static final Resource WIDGETS = Resource.namespaced("example.com/v1", "Widget", "widgets");
  static final List<Resource> KINDS = List.of(Resource.DEPLOYMENTS, Resource.CONFIG_MAPS, WIDGETS);

  static Wish any(int number, Random random) {
    return new Wish(number, 0, MEMBERS).resized(random).moved(random);
  }

  /** It is deleted, made again, moved or changed. */
  Wish edited(Random random) {
    int fate = random.nextInt(5);
    // Made anew while a member is away, it would rightly never go there.
    if (size == 0 && divided()) {
      return this;
    }
    if (size > 0 && fate == 0) {
      return new Wish(number, 0, clusters);
    }
    return size > 0 && fate < 3 && !divided() ? moved(random) : resized(random);
  }

  Key key() {
    return new Key(NAMESPACE, "t" + number);
  }

  Resource resource() {
    return KINDS.get(number % 4 % KINDS.size());
  }

  /** These alone ask for failover, and so are the ones that the hub may move unasked. */
  boolean divided() {
    return number % 4 == 3;
  }

  int sizeOn(String member) {
    return !clusters.contains(member) ? 0 : divided() ? size / clusters.size() : size;
  }

  static int sizeOf(KubeObject copy) {
    return Integer.parseInt(
        copy.json().has("data")
            ? Json.text(copy.json().at("/data/size"))
            : copy.spec().path("replicas").asString());
  }

  /**
   * Safe to repeat. The policy comes first, so that a new template is never placed by an old one.
   */
  void tell(KubeClient hub) {
    hub.apply(FleetResources.PROPAGATION_POLICIES, policy());
    if (size == 0) {
      hub.delete(resource(), key());
    } else {
      hub.apply(resource(), template());
    }
  }

  private Wish resized(Random random) {
    return new Wish(number, MEMBERS.size() * random.nextInt(1, 4), clusters);
  }

  private Wish moved(Random random) {
    List<String> shuffled = new ArrayList<>(MEMBERS);
    Collections.shuffle(shuffled, random);
    return divided()
        ? this
        : new Wish(number, size, shuffled.stream().limit(random.nextInt(1, 4)).sorted().toList());
  }

  private ObjectNode template() {
    ObjectNode blank = resource().blank(key());
    if (resource().equals(Resource.CONFIG_MAPS)) {
      return blank.set("data", Json.object().put("size", Integer.toString(size)));
    }
    return blank.set(
        "spec",
        Yaml.parse(
            """
        replicas: %d
        selector: {matchLabels: {app: %2$s}}
        template:
          metadata: {labels: {app: %2$s}}
          spec: {containers: [{name: web, image: web}]}
        """
                .formatted(size, key().name())));
  }

  private ObjectNode policy() {
    Kind kind = resource().kind();
    return FleetResources.PROPAGATION_POLICIES
        .blank(key())
        .set(
            "spec",
            Yaml.parse(
                """
        resourceSelectors: [{apiVersion: %s, kind: %s, name: %s}]
        placement:
          clusterAffinity: {clusterNames: %s}
          replicaScheduling: {replicaSchedulingType: %s}
          clusterTolerations:
          - {key: cluster.karmada.io/not-ready, operator: Exists, effect: NoExecute, tolerationSeconds: 2}
        %s
        """
                    .formatted(
                        kind.apiVersion(),
                        kind.name(),
                        key().name(),
                        clusters,
                        divided() ? "Divided" : "Duplicated",
                        divided() ? "failover: {cluster: {failback: {afterSeconds: 2}}}" : "")));
  }
}
