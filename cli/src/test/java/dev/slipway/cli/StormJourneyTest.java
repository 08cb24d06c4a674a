package dev.slipway.cli;

import static dev.slipway.cli.Mishaps.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import dev.slipway.cli.Mishaps.Mishap;
import dev.slipway.core.yaml.Yaml;
import dev.slipway.fleet.api.FleetResources;
import dev.slipway.fleet.api.work.Binding;
import dev.slipway.fleet.binding.Reach;
import dev.slipway.kube.client.KubeClient;
import dev.slipway.kube.client.Query;
import dev.slipway.kube.object.Condition;
import dev.slipway.kube.object.Key;
import dev.slipway.kube.object.Resource;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.Gatherers;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import tools.jackson.databind.node.ObjectNode;

/** Whatever breaks while a user edits, the fleet ends as wished and loses nothing on the way. */
@Tag("long")
class StormJourneyTest {
  private static final long SEED = Long.getLong("slipway.seed", 1);
  private static final int TEMPLATES = 24;
  private static final int AT_ONCE = 2;
  private static final String WIDGETS =
      """
      apiVersion: apiextensions.k8s.io/v1
      kind: CustomResourceDefinition
      metadata: {name: widgets.example.com}
      spec:
        group: example.com
        scope: Namespaced
        names: {kind: Widget, plural: widgets}
        versions:
        - name: v1
          served: true
          storage: true
          schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}
      """;

  private final Random random = new Random(SEED);
  private final Map<String, KubeClient> members = new TreeMap<>();
  private final Map<Integer, Wish> wishes = new TreeMap<>();
  private final Map<Integer, CompletableFuture<Void>> told = new TreeMap<>();
  private final Witness witness = new Witness();
  private Slipway slipway;
  private KubeClient hub;

  @BeforeEach
  void open() throws IOException, InterruptedException {
    slipway = new Slipway();
    slipway.run("up", "--members", "2", "--pull", "1");
    hub = slipway.client("hub");
    hub.apply((ObjectNode) Yaml.parse(WIDGETS));
    hub.apply(Resource.NAMESPACES.blank(Key.of(Wish.NAMESPACE)));
    for (String name : Wish.MEMBERS) {
      members.put(name, slipway.client(name));
      members.get(name).apply((ObjectNode) Yaml.parse(WIDGETS));
      witness.watch(name, members.get(name));
    }
  }

  @AfterEach
  void close() throws IOException {
    witness.close();
    Stream.concat(members.values().stream(), Stream.ofNullable(hub)).forEach(KubeClient::close);
    slipway.close();
  }

  @Test
  @Timeout(value = 40, unit = TimeUnit.MINUTES)
  void convergesAndNeverDeletesWhatIsWanted() throws IOException {
    Mishaps mishaps = new Mishaps(slipway, hub, members);
    mishaps.mend();
    IntStream.range(0, TEMPLATES).forEach(number -> tell(Wish.any(number, random)));
    settle("the start");

    List<Mishap> deck = new ArrayList<>(List.of(Mishap.values()));
    Collections.shuffle(deck, random);
    for (List<Mishap> round : deck.stream().gather(Gatherers.windowFixed(AT_ONCE)).toList()) {
      for (Mishap mishap : round.stream().sorted().toList()) {
        editSome();
        mishaps.strike(mishap, random);
      }
      editSome();
      mishaps.mend();
      settle(round.toString());
    }
    assertThat(witness.deletions()).as("deletions that were judged").isPositive();
  }

  /** Few enough that most copies must come through a round untouched. */
  private void editSome() {
    random
        .ints(TEMPLATES / 5, 0, TEMPLATES)
        .forEach(number -> tell(wishes.get(number).edited(random)));
  }

  /** In the background, in order for each template, and again until the hub takes it. */
  private void tell(Wish wish) {
    wishes.put(wish.number(), wish);
    witness.allow(wish);
    told.compute(
        wish.number(),
        (_, last) ->
            (last == null ? CompletableFuture.completedFuture(null) : last)
                .thenRunAsync(() -> eventually(() -> wish.tell(hub)), Thread::startVirtualThread));
  }

  private void settle(String after) {
    told.values().forEach(CompletableFuture::join);
    assertThatCode(
            () ->
                eventually(
                    () -> {
                      assertThat(
                              hub.list(FleetResources.BINDINGS, Query.in(Wish.NAMESPACE)).stream()
                                  .map(Binding::of)
                                  .map(StormJourneyTest::describe))
                          .containsExactlyInAnyOrderElementsOf(
                              wishes.values().stream()
                                  .filter(wish -> wish.size() > 0)
                                  .map(wish -> wish.key().name() + wish.clusters())
                                  .toList());
                      witness.settle();
                    }))
        .as("seed %d, after %s", SEED, after)
        .doesNotThrowAnyException();
    assertThat(witness.losses()).as("seed %d, after %s", SEED, after).isEmpty();
  }

  private static String describe(Binding binding) {
    boolean applied =
        Condition.find(binding.object(), "FullyApplied").filter(Condition::holds).isPresent();
    return binding.spec().resource().name()
        + Reach.involved(binding.spec())
        + (applied ? "" : " is not applied");
  }
}
