package dev.slipway.fleetfile.plan;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.core.finding.Finding;
import dev.slipway.core.yaml.Document;
import dev.slipway.core.yaml.Yaml;
import dev.slipway.fleetfile.folder.HubObject;
import dev.slipway.fleetfile.folder.Stage;
import dev.slipway.kube.object.KubeObject;
import dev.slipway.kube.object.Resource;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class ObjectPlanTest {
  private static final List<String> OBJECTS =
      List.of(
          "v1 Namespace '' shop",
          "v1 Namespace '' default",
          "policy.karmada.io/v1alpha1 OverridePolicy shop a",
          "policy.karmada.io/v1alpha1 PropagationPolicy shop a",
          "v1 ConfigMap default a",
          "v1 Secret shop a",
          "apps/v1 Deployment shop a");

  private static HubObject object(String words, String owner) {
    String[] parts = words.split(" ");
    Document document =
        Yaml.read(
                "web.yaml",
                "{apiVersion: %s, kind: %s, metadata: {namespace: %s, name: %s, labels: {slipway.dev/fleet: '%s'}}}"
                    .formatted(parts[0], parts[1], parts[2], parts[3], owner))
            .getFirst();
    return new HubObject(new KubeObject(document.root().asObject()), document, true);
  }

  private static Holdings.Marked marked(KubeObject object, String... strangers) {
    return new Holdings.Marked(
        new Resource(object.kind(), "", !object.namespace().isEmpty()), object, List.of(strangers));
  }

  private static Holdings anyHoldings(Random random) {
    List<Holdings.Wanted> wanted = new ArrayList<>();
    List<Holdings.Marked> marked = new ArrayList<>();
    for (String words : OBJECTS) {
      Optional<KubeObject> stored =
          Optional.of(
                  object(words, List.of("shop", "shop", "other", "").get(random.nextInt(4)))
                      .object())
              .filter(_ -> random.nextInt(4) > 0);
      stored.ifPresent(
          it ->
              marked.add(
                  it.namespace().isEmpty() && random.nextBoolean()
                      ? marked(it, "Secret shop/theirs")
                      : marked(it)));
      if (random.nextInt(3) == 0) {
        wanted.add(
            new Holdings.Wanted(
                object(words, "shop"),
                true,
                stored,
                stored.isPresent() && random.nextBoolean() ? List.of("spec") : List.of()));
      }
    }
    Collections.shuffle(marked, random);
    return new Holdings(wanted, marked, Set.of("default", "shop"), List.of());
  }

  @Property(seed = "1", tries = 300)
  void onlyWhatHasTheMarkAndHasLeftAWholeFolderIsRemovedAndNothingGoesWithIt(@ForAll long seed) {
    Random random = new Random(seed);
    Holdings held = anyHoldings(random);
    List<Holdings.Wanted> wanted = held.wanted();
    List<Holdings.Marked> marked = held.marked();
    boolean whole = random.nextInt(4) > 0;

    ObjectPlan plan = ObjectPlan.of("shop", held, _ -> whole, Set.of("data-would-be-deleted"));

    Set<String> staying =
        wanted.stream().map(it -> it.object().object().toString()).collect(Collectors.toSet());
    boolean inShop = staying.stream().anyMatch(it -> it.contains("shop/"));
    assertThat(plan.removals())
        .containsExactlyInAnyOrderElementsOf(
            marked.stream()
                .filter(
                    it ->
                        whole
                            && it.object().label("slipway.dev/fleet").equals("shop")
                            && !staying.contains(it.object().toString()))
                .filter(
                    it ->
                        !it.object().namespace().isEmpty()
                            || (it.object().name().equals("shop")
                                && it.strangers().isEmpty()
                                && !inShop))
                .toList());
    assertThat(plan.removals())
        .map(it -> Stage.of(it.resource().kind()))
        .isSortedAccordingTo(Comparator.reverseOrder());
    assertThat(plan.writes())
        .isSubsetOf(wanted)
        .noneMatch(it -> it.stored().isPresent() && it.differences().isEmpty());
    assertThat(plan.isSound())
        .isEqualTo(
            wanted.stream()
                .flatMap(it -> it.stored().stream())
                .noneMatch(it -> it.label("slipway.dev/fleet").equals("other")));
    assertThat(plan.changes()).extracting(Change::id).doesNotHaveDuplicates();
  }

  @Test
  void aVolumeIsNotDeletedByOmissionAlone() {
    Holdings held =
        new Holdings(
            List.of(),
            List.of(marked(object("v1 PersistentVolumeClaim default data", "shop").object())),
            Set.of(),
            List.of());

    assertThat(ObjectPlan.of("shop", held, _ -> true, Set.of()).isSound()).isFalse();
    assertThat(ObjectPlan.of("shop", held, _ -> true, Set.of("data-would-be-deleted")).isSound())
        .isTrue();
    assertThat(ObjectPlan.ofRemoval("shop", held).dataAtStake()).hasSize(1);
    assertThat(leaving("v1 Namespace '' shop").isSound()).isFalse();
  }

  @Test
  void aWorkloadWaitsForWhatStaysThoughNothingIsWrittenAndARuleDoesNot() {
    assertThat(leaving("apps/v1 Deployment shop a").hold()).isPresent();
    assertThat(leaving("policy.karmada.io/v1alpha1 OverridePolicy shop a").hold()).isEmpty();
  }

  private static ObjectPlan leaving(String words) {
    return ObjectPlan.of(
        "shop",
        new Holdings(
            List.of(), List.of(marked(object(words, "shop").object())), Set.of(), List.of()),
        _ -> true,
        Set.of());
  }

  @Test
  void whatANewHubWouldRefuseIsFoundBeforeItIsBuilt() {
    HubObject custom = object("example.com/v1 Widget default a", "shop");
    Holdings held =
        Holdings.ofNewHub(
            List.of(
                object("v1 Secret shop a", "shop"),
                new HubObject(custom.object(), custom.source(), false)));

    assertThat(ObjectPlan.of("shop", held, _ -> true, Set.of()).findings())
        .extracting(Finding::code)
        .containsExactly("namespace-missing", "unknown-kind");
  }
}
