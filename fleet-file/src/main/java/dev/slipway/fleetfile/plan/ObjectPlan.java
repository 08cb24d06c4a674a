package dev.slipway.fleetfile.plan;

import dev.slipway.core.finding.Finding;
import dev.slipway.core.text.Prose;
import dev.slipway.fleet.kinds.Kinds;
import dev.slipway.fleet.rehearsal.Served;
import dev.slipway.fleet.template.Ref;
import dev.slipway.fleetfile.folder.Stage;
import dev.slipway.fleetfile.spec.FleetSpec;
import dev.slipway.kube.object.KubeObject;
import dev.slipway.kube.object.Resource;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The way from what a hub holds to a folder's objects. After an error, none of it is carried out.
 *
 * @param writes in order
 * @param removals in order, after all writes
 */
public record ObjectPlan(
    List<Holdings.Wanted> writes, List<Holdings.Marked> removals, List<Finding> findings) {
  private static final int MOST_PATHS = 8;

  /**
   * For {@code apply}.
   *
   * @param covered whether the files would have had a stored object, if it were still wanted
   */
  public static ObjectPlan of(
      String fleet, Holdings held, Predicate<KubeObject> covered, Set<String> accepted) {
    List<Finding> findings = new ArrayList<>(held.refusals());
    List<KubeObject> wanted = held.wanted().stream().map(it -> it.object().object()).toList();
    Set<String> namespaces = new HashSet<>(held.namespaces());
    wanted.stream()
        .filter(it -> it.kind().equals(Resource.NAMESPACES.kind()))
        .forEach(it -> namespaces.add(it.name()));
    held.wanted()
        .forEach(
            it ->
                obstacle(fleet, it, namespaces)
                    .map(finding -> finding.at(it.object().position()))
                    .ifPresent(findings::add));
    Set<Ref> named = wanted.stream().map(Ref::of).collect(Collectors.toSet());
    List<KubeObject> unread =
        held.marked().stream()
            .map(Holdings.Marked::object)
            .filter(it -> !named.contains(Ref.of(it)) && !covered.test(it))
            .toList();
    if (!unread.isEmpty()) {
      findings.add(
          Finding.info(
              "folder-not-named",
              fleet,
              "The named files lack %s, which came from a folder that is not named. Nothing is removed for that."
                  .formatted(Prose.list(unread)),
              "To remove what has left a folder, name that folder itself with -f."));
    }
    List<Holdings.Marked> removals =
        leavers(
            fleet, held, Stream.concat(wanted.stream(), unread.stream()).toList(), findings::add);
    // Only the members know what a namespace holds there, such as the claims of a StatefulSet.
    removals.stream()
        .filter(
            it ->
                Kinds.holdsData(it.resource().kind())
                    || it.resource().kind().equals(Resource.NAMESPACES.kind()))
        .forEach(
            it ->
                findings.add(
                    Finding.error(
                            "data-would-be-deleted",
                            it.object().toString(),
                            "It has left the folder, and removing it may delete volumes and their data on every member.",
                            "Put it back, or take the label %s off it on the hub."
                                .formatted(FleetSpec.MARK))
                        .asJudgement()));
    findings.replaceAll(finding -> finding.unless(accepted));
    return new ObjectPlan(
        held.wanted().stream()
            .filter(it -> it.stored().isEmpty() || !it.differences().isEmpty())
            .toList(),
        removals,
        findings);
  }

  /** For {@code delete}. */
  public static ObjectPlan ofRemoval(String fleet, Holdings held) {
    List<Finding> findings = new ArrayList<>();
    return new ObjectPlan(List.of(), leavers(fleet, held, List.of(), findings::add), findings);
  }

  /**
   * What to say if the removals wait, since what stays does not work. A rule or a policy alone
   * never waits: its removal may be the cure.
   */
  public Optional<Finding> hold() {
    return Optional.of(removals)
        .filter(
            all ->
                all.stream()
                    .map(it -> Stage.of(it.resource().kind()))
                    .anyMatch(it -> it != Stage.RULES && it != Stage.POLICIES))
        .map(
            all ->
                Finding.error(
                        "removals-held",
                        Prose.list(all.stream().map(Holdings.Marked::object).toList()),
                        "What has left the folder is deleted only once all that stays works.",
                        "Mend that, or let its rollout end, and run the same command again.")
                    .asJudgement());
  }

  /** For a {@code delete} that some member outlasts. */
  public List<Finding> dataAtStake() {
    return removals.stream()
        .filter(
            it ->
                Kinds.holdsData(it.resource().kind())
                    || !it.object().spec().path("volumeClaimTemplates").isEmpty())
        .map(
            it ->
                Finding.error(
                        "data-would-be-deleted",
                        it.object().toString(),
                        "Its volumes' data may be deleted, also on the members that stay.",
                        "Back it up first.")
                    .asJudgement())
        .toList();
  }

  public boolean isSound() {
    return findings.stream().noneMatch(Finding::isError);
  }

  public List<Change> changes() {
    return Stream.concat(
            writes.stream().map(ObjectPlan::changeOf),
            removals.stream()
                .map(
                    it ->
                        new Change(
                            "object/" + idOf(Ref.of(it.object())) + "/delete",
                            "objects",
                            "Delete " + it.object() + ", with its copies on members",
                            List.of(),
                            true)))
        .toList();
  }

  static Finding anothers(String subject, String owner) {
    return Finding.error(
            "owned-by-another-fleet",
            subject,
            "It belongs to the Fleet %s on this hub.".formatted(Prose.quote(owner)),
            "Leave it to that Fleet, or give this one its earlier name back.")
        .asJudgement();
  }

  private static Change changeOf(Holdings.Wanted write) {
    Ref ref = write.object().ref();
    boolean isNew = write.stored().isEmpty();
    List<String> lines =
        new ArrayList<>(
            write.differences().stream().limit(MOST_PATHS).map(path -> "~ " + path).toList());
    if (write.differences().size() > MOST_PATHS) {
      lines.add("~ and " + (write.differences().size() - MOST_PATHS) + " more");
    }
    return new Change(
        "object/" + idOf(ref) + (isNew ? "/create" : "/update"),
        "objects",
        (isNew ? "Create " : "Update ") + ref,
        lines,
        false);
  }

  private static String idOf(Ref ref) {
    return ref.kind() + (ref.group().isEmpty() ? "" : "." + ref.group()) + "/" + ref.key();
  }

  private static Optional<Finding> obstacle(
      String fleet, Holdings.Wanted wanted, Set<String> namespaces) {
    KubeObject object = wanted.object().object();
    if (!wanted.served()) {
      return Optional.of(
          Finding.error(
                  "unknown-kind",
                  object.toString(),
                  "The hub does not serve %s.".formatted(object.kind()),
                  "Check its apiVersion and kind, or add its CustomResourceDefinition to the folder.")
              .asJudgement());
    }
    if (!object.namespace().isEmpty() && !namespaces.contains(object.namespace())) {
      return Optional.of(
          Finding.error(
                  "namespace-missing",
                  object.toString(),
                  "Neither the folder nor the hub has the namespace %s."
                      .formatted(object.namespace()),
                  "Add that Namespace to the folder.")
              .asJudgement());
    }
    if (wanted.stored().filter(KubeObject::terminating).isPresent()) {
      return Optional.of(
          Finding.error(
              "object-being-deleted",
              object.toString(),
              "The hub is still deleting the earlier one of this name.",
              "Run the same command again once it is gone; `slipway doctor` says what holds it."));
    }
    return wanted
        .stored()
        .map(it -> it.label(FleetSpec.MARK))
        .filter(owner -> !owner.isEmpty() && !owner.equals(fleet))
        .map(owner -> anothers(object.toString(), owner));
  }

  private static List<Holdings.Marked> leavers(
      String fleet, Holdings held, List<KubeObject> wanted, Consumer<Finding> findings) {
    Set<Ref> staying = wanted.stream().map(Ref::of).collect(Collectors.toSet());
    List<Holdings.Marked> leavers = new ArrayList<>();
    for (Holdings.Marked marked : held.marked()) {
      KubeObject object = marked.object();
      if (!object.label(FleetSpec.MARK).equals(fleet)
          || staying.contains(Ref.of(object))
          || object.terminating()
          || isTheHubs(object)) {
        continue;
      }
      List<String> inside =
          Stream.concat(
                  marked.strangers().stream(),
                  wanted.stream().filter(it -> holds(object, it)).map(KubeObject::toString))
              .toList();
      if (inside.isEmpty()) {
        leavers.add(marked);
      } else {
        findings.accept(
            Finding.warning(
                "object-kept",
                object.toString(),
                "It stays, since %s would go with it.".formatted(Prose.list(inside)),
                "Remove those first, or keep it in the folder."));
      }
    }
    leavers.sort(
        Comparator.comparing((Holdings.Marked it) -> Stage.of(it.resource().kind()))
            .reversed()
            .thenComparing(it -> it.object().toString()));
    return leavers;
  }

  /** A folder may label such a namespace, but it was there before. */
  private static boolean isTheHubs(KubeObject object) {
    return object.kind().equals(Resource.NAMESPACES.kind())
        && object
            .name()
            .matches("default|kube-(system|public|node-lease)|karmada-(system|cluster|es-.*)");
  }

  private static boolean holds(KubeObject container, KubeObject object) {
    return container.kind().equals(Resource.NAMESPACES.kind())
        ? container.name().equals(object.namespace())
        : Served.by(container).stream().anyMatch(resource -> Ref.of(object).is(resource.kind()));
  }
}
