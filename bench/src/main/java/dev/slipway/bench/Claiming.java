package dev.slipway.bench;

import dev.slipway.core.json.Json;
import dev.slipway.fleet.api.FleetResources;
import dev.slipway.fleet.api.policy.OverridePolicy;
import dev.slipway.fleet.api.policy.PropagationPolicy;
import dev.slipway.fleet.claim.Claim;
import dev.slipway.fleet.claim.Claims;
import dev.slipway.fleet.override.Overrides;
import dev.slipway.fleet.policy.SelectorIndex;
import dev.slipway.kube.object.Key;
import dev.slipway.kube.object.KubeObject;
import dev.slipway.kube.object.Resource;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import tools.jackson.databind.node.ObjectNode;

/** Finds the policies of one template after another, among those of one namespace and one kind. */
@State(Scope.Benchmark)
public class Claiming {
  private static final String NAMESPACE = "shop";

  @Param({"100", "1000", "10000"})
  public int size;

  /** By label, every policy demands one that all templates have, and one of its own. */
  @Param({"by-name", "by-label"})
  public String shape = "";

  private final SelectorIndex<PropagationPolicy> propagation =
      new SelectorIndex<>(policy -> policy.spec().resourceSelectors());
  private final SelectorIndex<OverridePolicy> overrides =
      new SelectorIndex<>(policy -> policy.spec().resourceSelectors());
  private final List<KubeObject> templates = new ArrayList<>();
  private int turn;

  @Setup
  public void prepare() {
    for (int number = 0; number < size; number++) {
      Key key = new Key(NAMESPACE, "app-" + number);
      ObjectNode labels = Json.object().put("env", "prod").put("team", key.name());
      ObjectNode template = Resource.DEPLOYMENTS.blank(key);
      template.withObject("/metadata").set("labels", labels);
      templates.add(new KubeObject(template));
      KubeObject policy = policy(key, labels);
      propagation.update(key, PropagationPolicy.of(policy));
      overrides.update(key, OverridePolicy.of(policy));
    }
    if (claim().isEmpty() || override().size() != 1) {
      throw new IllegalStateException("this would time a search that finds nothing");
    }
  }

  @Benchmark
  public Optional<Claim> claim() {
    KubeObject template = next();
    return Claims.choose(template, propagation.mayChoose(template), Optional.empty());
  }

  @Benchmark
  public List<OverridePolicy> override() {
    KubeObject template = next();
    return Overrides.matching(template, overrides.mayChoose(template));
  }

  private KubeObject next() {
    turn = (turn + 1) % size;
    return templates.get(turn);
  }

  private KubeObject policy(Key key, ObjectNode labels) {
    ObjectNode policy = FleetResources.PROPAGATION_POLICIES.blank(key);
    ObjectNode selector =
        policy
            .putObject("spec")
            .putArray("resourceSelectors")
            .addObject()
            .put("apiVersion", "apps/v1")
            .put("kind", "Deployment");
    if (shape.equals("by-name")) {
      selector.put("name", key.name());
    } else {
      selector.putObject("labelSelector").set("matchLabels", labels);
    }
    return new KubeObject(policy);
  }
}
