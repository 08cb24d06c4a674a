package dev.slipway.fleet.claim;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.core.json.Json;
import dev.slipway.fleet.api.policy.PropagationPolicy;
import dev.slipway.kube.object.KubeObject;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.node.ObjectNode;

class ClaimsTest {
  private static final String KIND = "{'apiVersion': 'apps/v1', 'kind': 'Deployment'}";
  private static final String LABELS = selector("'labelSelector': {'matchLabels': {'app': 'web'}}");
  private static final String NAME = selector("'name': 'web'");
  private static final String OTHER = selector("'name': 'db'");
  private static final KubeObject WEB =
      object(
          """
          {'apiVersion': 'apps/v1', 'kind': 'Deployment',
           'metadata': {'namespace': 'shop', 'name': 'web', 'labels': {'app': 'web'}}}
          """);

  @Test
  void scopeRanksBeforePriorityClosenessAndName() {
    List<PropagationPolicy> bestFirst =
        List.of(
            policy("shop/e", KIND, 1),
            policy("shop/d", KIND + "," + NAME, 0),
            policy("shop/c", LABELS, 0),
            policy("shop/a", KIND, 0),
            policy("shop/b", KIND, 0),
            policy("/z", NAME, 9));

    for (int i = 0; i < bestFirst.size(); i++) {
      assertThat(
              Claims.choose(
                      WEB, bestFirst.subList(i, bestFirst.size()).reversed(), Optional.empty())
                  .map(Claim::policy))
          .contains(bestFirst.get(i));
    }
  }

  @Test
  void theClaimCarriesTheClosestSelector() {
    PropagationPolicy policy = policy("shop/a", KIND + "," + NAME.replace("v1", "v2"), 0);

    assertThat(
            Claims.choose(WEB, List.of(policy), Optional.empty())
                .orElseThrow()
                .selector()
                .apiVersion())
        .isEqualTo("apps/v2");
  }

  @Test
  void aClaimSticksWhileItsHolderExistsAndMatches() {
    PropagationPolicy better = policy("shop/b", NAME, 9);

    assertThat(winner("/a", policy("/a", KIND, 0), better)).isEqualTo("/a");
    assertThat(winner("/a", policy("/a", OTHER, 0), better)).isEqualTo("shop/b");
    assertThat(winner("/a", terminating(policy("/a", KIND, 0)), better)).isEqualTo("shop/b");
    assertThat(winner("/a", better)).isEqualTo("shop/b");
  }

  @ParameterizedTest
  @CsvSource({
    "shop/old, 1, shop/new, 2, shop/new",
    "shop/old, 1, shop/new, 1, shop/old",
    "/old,     1, /new,     2, /new",
    "/old,     9, shop/new, 0, shop/new",
    "shop/old, 0, /new,     9, shop/old"
  })
  void preemptionNeedsAHigherPriorityOrANarrowerScope(
      String holder, int held, String rival, int bid, String expected) {
    assertThat(winner(holder, policy(holder, KIND, held), preempting(policy(rival, LABELS, bid))))
        .isEqualTo(expected);
  }

  @Test
  void aNamespacedPolicyReachesOnlyItsNamespace() {
    KubeObject clusterScoped =
        object("{'apiVersion': 'apps/v1', 'kind': 'Deployment', 'metadata': {'name': 'web'}}");

    assertThat(winner("", policy("bank/a", selector("'namespace': 'shop'"), 0))).isEmpty();
    assertThat(Claims.choose(clusterScoped, List.of(policy("shop/a", KIND, 0)), Optional.empty()))
        .isEmpty();
    assertThat(Claims.choose(clusterScoped, List.of(policy("/a", KIND, 0)), Optional.empty()))
        .isPresent();
  }

  @Test
  void everyPolicyOfTheKindIsExplained() {
    List<PropagationPolicy> policies =
        List.of(
            policy("/a", NAME, 9),
            policy("bank/b", KIND, 0),
            policy("shop/c", NAME, 0),
            policy("shop/d", KIND, 1),
            policy("shop/e", KIND, 0),
            policy("shop/f", OTHER, 0),
            terminating(policy("shop/g", KIND, 0)),
            policy("shop/h", "{'apiVersion': 'v1', 'kind': 'Service'}", 0),
            policy("shop/z", LABELS, 0));
    String holder = "PropagationPolicy shop/z";

    assertThat(Claims.explain(WEB, policies, Optional.of("shop/z")))
        .map(verdict -> verdict.policy().object().name() + ": " + verdict.reason())
        .containsExactly(
            "z: it matches by labels and holds the claim",
            "a: "
                + holder
                + " ranks before it: a PropagationPolicy comes before every ClusterPropagationPolicy",
            "b: it reaches only objects in namespace bank",
            "c: "
                + holder
                + " holds the claim; to take it, this policy needs a higher priority and preemption: Always",
            "d: " + holder + " holds the claim; to take it, this policy needs preemption: Always",
            "e: " + holder + " ranks before it: a match by labels is closer than one by kind",
            "f: it selects only the name db",
            "g: it is being deleted");
  }

  @Property(seed = "1", tries = 500)
  void theWinnerKeepsTheClaimInAnyOrderAndIsTheOneExplained(@ForAll Random random) {
    List<PropagationPolicy> policies = new ArrayList<>();
    for (int i = 0; i < 6; i++) {
      PropagationPolicy policy =
          policy(
              List.of("/", "shop/", "bank/").get(random.nextInt(3)) + i,
              List.of(KIND, LABELS, NAME, OTHER).get(random.nextInt(4)),
              random.nextInt(3));
      policies.add(random.nextBoolean() ? preempting(policy) : policy);
    }
    Optional<String> holder = Optional.of(policies.getFirst().object().uid());
    Optional<Claim> claim = Claims.choose(WEB, policies, holder);
    Collections.shuffle(policies, random);

    assertThat(Claims.choose(WEB, policies, holder)).isEqualTo(claim);
    assertThat(Claims.choose(WEB, policies, claim.map(won -> won.policy().object().uid())))
        .isEqualTo(claim);
    assertThat(
            Claims.explain(WEB, policies, holder).stream()
                .filter(Claims.Verdict::chosen)
                .map(Claims.Verdict::policy)
                .toList())
        .isEqualTo(claim.map(Claim::policy).stream().toList());
  }

  private static String winner(String holder, PropagationPolicy... policies) {
    return Claims.choose(WEB, List.of(policies), Optional.of(holder))
        .map(claim -> claim.policy().object().uid())
        .orElse("");
  }

  private static String selector(String terms) {
    return "{'apiVersion': 'apps/v1', 'kind': 'Deployment', " + terms + "}";
  }

  /** The key, which is also the uid, is "namespace/name", or "/name" for a cluster-wide policy. */
  private static PropagationPolicy policy(String key, String selectors, int priority) {
    int slash = key.indexOf('/');
    return PropagationPolicy.of(
        object(
            """
            {'kind': '%sPropagationPolicy', 'metadata': {'namespace': '%s', 'name': '%s', 'uid': '%s'},
             'spec': {'resourceSelectors': [%s], 'priority': %d}}
            """
                .formatted(
                    slash == 0 ? "Cluster" : "",
                    key.substring(0, slash),
                    key.substring(slash + 1),
                    key,
                    selectors,
                    priority)));
  }

  private static PropagationPolicy preempting(PropagationPolicy policy) {
    ObjectNode json = policy.object().copy();
    json.set("spec", Json.objectOf(policy.spec()).put("preemption", "Always"));
    return PropagationPolicy.of(new KubeObject(json));
  }

  private static PropagationPolicy terminating(PropagationPolicy policy) {
    ObjectNode json = policy.object().copy();
    json.withObject("/metadata").put("deletionTimestamp", "2026-01-01T00:00:00Z");
    return new PropagationPolicy(new KubeObject(json), policy.spec());
  }

  private static KubeObject object(String json) {
    return new KubeObject((ObjectNode) Json.parse(json.replace('\'', '"')));
  }
}
