package dev.slipway.fleetfile.plan;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.core.finding.Finding;
import dev.slipway.core.yaml.Yaml;
import dev.slipway.fleet.api.cluster.Cluster;
import dev.slipway.fleetfile.plan.MemberTask.Action;
import dev.slipway.fleetfile.spec.FleetReader;
import dev.slipway.fleetfile.spec.FleetSpec;
import dev.slipway.fleetfile.spec.MemberSpec;
import dev.slipway.kube.object.KubeObject;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.node.ObjectNode;

class MemberPlanTest {
  private static final List<String> NAMES = List.of("a", "b", "c", "d");
  private static final Contact AWAY =
      new Contact.Unreached(
          List.of(Finding.error("member-unreachable", "a", "No answer.", "Start it.")));

  private static FleetSpec fleet(String members) {
    return FleetReader.read(
        Yaml.read(
                "fleet.yaml",
                "{metadata: {name: shop}, spec: {image: i/1, hub: {existing: {context: h}}, members: [%s]}}"
                    .formatted(members))
            .getFirst(),
        Map.of(),
        _ -> {});
  }

  private static Cluster cluster(String name, String owner, String id, String mode, boolean ready) {
    ObjectNode object =
        (ObjectNode)
            Yaml.parse(
                "{metadata: {name: %s, labels: {theirs: own}}, spec: {id: %s, syncMode: %s}, status: {conditions: [{type: Ready, status: '%s'}]}}"
                    .formatted(name, id, mode, ready ? "True" : "False"));
    if (!owner.isEmpty()) {
      object.withObject("/metadata/labels").put(FleetSpec.MARK, owner);
    }
    return Cluster.of(new KubeObject(object));
  }

  private static Cluster described(Cluster cluster, MemberSpec member) {
    ObjectNode object = cluster.object().copy();
    Description.of("shop", member, cluster.object())
        .ifPresent(description -> merge(object, description.patch()));
    return Cluster.of(new KubeObject(object));
  }

  private static void merge(ObjectNode target, ObjectNode patch) {
    patch.forEachEntry(
        (key, value) -> {
          if (value.isNull()) {
            target.remove(key);
          } else if (value instanceof ObjectNode inner) {
            merge(target.withObjectProperty(key), inner);
          } else {
            target.set(key, value);
          }
        });
  }

  @SafeVarargs
  private static <T> T one(Random random, T... choices) {
    return choices[random.nextInt(choices.length)];
  }

  private static FleetSpec anyFleet(Random random) {
    return fleet(
        NAMES.stream()
            .filter(_ -> random.nextInt(4) > 0)
            .map(
                name ->
                    "{name: %s, mode: %s, labels: %s%s%s}"
                        .formatted(
                            name,
                            one(random, "Push", "Pull"),
                            one(random, "{}", "{x: '1'}", "{x: '2', z: '1'}"),
                            one(random, "", ", region: eu", ", zones: [z1, z2], provider: p"),
                            one(random, "", ", context: " + name)))
            .collect(Collectors.joining(",")));
  }

  @Property(seed = "1", tries = 300)
  void aPlanConvergesAndTakesNothingThatIsNotTheFleets(@ForAll long seed) {
    Random random = new Random(seed);
    Map<String, Cluster> hub = new TreeMap<>();
    NAMES.stream()
        .filter(_ -> random.nextBoolean())
        .forEach(
            name ->
                hub.put(
                    name,
                    cluster(
                        name,
                        one(random, "", "shop", "other"),
                        one(random, name, name, "else"),
                        one(random, "Push", "Pull"),
                        random.nextBoolean())));
    Map<String, Contact> contacts = new HashMap<>();
    NAMES.forEach(name -> contacts.put(name, new Contact.Reached(name, "i/1")));

    for (int edit = 0; edit < 3; edit++) {
      FleetSpec fleet = anyFleet(random);
      Map<String, Cluster> before = Map.copyOf(hub);
      MemberPlan plan = MemberPlan.of(fleet, List.copyOf(hub.values()), contacts, Set.of());
      plan.tasks().forEach(task -> carryOut(task, fleet, hub));

      assertThat(MemberPlan.of(fleet, List.copyOf(hub.values()), contacts, Set.of()))
          .isEqualTo(new MemberPlan(List.of(), plan.findings()));
      before.forEach(
          (name, was) -> {
            String owner = was.object().label(FleetSpec.MARK);
            if (owner.equals("other")
                || (owner.isEmpty()
                    && !(fleet.memberNames().contains(name) && was.spec().id().equals(name)))) {
              assertThat(hub).containsEntry(name, was);
            }
          });
      fleet.members().stream()
          .filter(
              member ->
                  plan.findings().stream()
                      .noneMatch(it -> it.subject().matches("(Cluster )?" + member.name())))
          .forEach(
              member -> {
                Map<String, String> labels = new HashMap<>(member.labels());
                labels.putAll(Map.of("theirs", "own", FleetSpec.MARK, "shop"));
                Cluster cluster = hub.get(member.name());
                assertThat(cluster.object().labels()).isEqualTo(labels);
                assertThat(
                        List.of(
                            cluster.spec().provider(),
                            cluster.spec().region(),
                            cluster.spec().zones()))
                    .containsExactly(member.provider(), member.region(), member.zones());
              });
    }
  }

  private static void carryOut(MemberTask task, FleetSpec fleet, Map<String, Cluster> hub) {
    if (task.action() == Action.LEAVE) {
      hub.remove(task.name());
      return;
    }
    MemberSpec member = fleet.members().get(fleet.memberNames().indexOf(task.name()));
    hub.put(
        task.name(),
        described(
            task.action() == Action.DESCRIBE
                ? hub.get(task.name())
                : cluster(task.name(), "", task.name(), member.mode(), true),
            member));
  }

  @Test
  void aMemberThatCannotBeAskedIsNeverTakenForGone() {
    FleetSpec fleet = fleet("{name: a, context: a}, {name: b, context: b}, {name: c}");
    Cluster working = described(cluster("a", "", "a", "Push", true), fleet.members().getFirst());

    MemberPlan plan =
        MemberPlan.of(fleet, List.of(working), Map.of("a", AWAY, "b", AWAY, "c", AWAY), Set.of());

    assertThat(plan.changes()).extracting(Change::id).containsExactly("member/c/join");
    assertThat(plan.findings()).extracting(Finding::code).containsExactly("member-unreachable");
  }

  @Test
  void aRebuiltClusterRejoinsButAKubeconfigThatLeadsElsewhereIsRefused() {
    List<Cluster> hub = List.of(cluster("a", "shop", "old", "Push", false));
    Map<String, Contact> contacts = Map.of("a", new Contact.Reached("new", ""));

    assertThat(MemberPlan.of(fleet("{name: a}"), hub, contacts, Set.of()).tasks())
        .extracting(MemberTask::action)
        .containsExactly(Action.REJOIN);
    assertThat(MemberPlan.of(fleet("{name: a, context: a}"), hub, contacts, Set.of()).findings())
        .extracting(Finding::code)
        .containsExactly("cluster-name-taken");
  }

  @Test
  void deleteTakesTheMarkedAndThoseOfTheFolderThatLackOnlyTheMark() {
    List<Cluster> hub =
        List.of(
            cluster("a", "", "a", "Push", true),
            cluster("b", "", "b", "Push", true),
            cluster("c", "shop", "c", "Push", true),
            cluster("d", "other", "d", "Push", true));
    Map<String, Contact> contacts =
        Map.of("a", new Contact.Reached("a", ""), "b", new Contact.Reached("b", ""));

    assertThat(
            MemberPlan.ofRemoval(fleet("{name: a}, {name: b, context: b}"), hub, contacts).tasks())
        .extracting(MemberTask::name)
        .containsExactly("a", "c");
  }

  @Test
  void aRenamedMemberStaysWhileItCannotJoinUnderItsNewName() {
    MemberPlan plan =
        MemberPlan.of(
            fleet("{name: b}"),
            List.of(cluster("a", "shop", "a", "Push", true)),
            Map.of("b", AWAY),
            Set.of());

    assertThat(plan.sparing(Set.of()).tasks())
        .extracting(MemberTask::action)
        .containsExactly(Action.LEAVE, Action.JOIN);
    assertThat(plan.sparing(Set.of("b")).tasks()).isEmpty();
  }

  @Test
  void anAnnotationOfVersion1IsRead() {
    ObjectNode object = cluster("a", "shop", "a", "Push", true).object().copy();
    object
        .withObject("/metadata/annotations")
        .put(
            Description.ANNOTATION,
            """
        {"data":{"fields":["region"],"labels":["slipway.dev/fleet","theirs"]},"format":"from-fleet","version":1}""");
    object.withObjectProperty("spec").put("region", "eu");

    assertThat(
            Description.of("shop", fleet("{name: a}").members().getFirst(), new KubeObject(object))
                .orElseThrow()
                .lines())
        .containsExactly("- label theirs", "- region");
  }
}
