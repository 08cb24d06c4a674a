package dev.slipway.aws.site;

import dev.slipway.aws.boot.BootFile;
import dev.slipway.aws.cloud.Cloud;
import dev.slipway.aws.cloud.CloudPlan;
import dev.slipway.aws.cloud.kinds.Templates;
import dev.slipway.aws.roll.Census;
import dev.slipway.aws.roll.Member;
import dev.slipway.aws.roll.Skew;
import dev.slipway.aws.site.Audience.Change;
import dev.slipway.aws.spec.GroupRole;
import dev.slipway.aws.spec.InstanceGroup;
import dev.slipway.core.finding.Finding;
import dev.slipway.core.plan.Step;
import dev.slipway.core.text.Prose;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * One look at a cluster's store, account and instances, and what follows from it. It writes
 * nothing.
 *
 * @param census as it is now
 * @param prospect as it will be once the groups have their new templates
 * @param withoutIssuer the control planes that are up, and do not sign tokens as the file's issuer
 */
record Survey(
    Grounds grounds,
    Deposit deposit,
    CloudPlan cloud,
    Census census,
    Census prospect,
    List<Skew.Running> running,
    List<String> withoutIssuer) {
  static Survey of(Grounds grounds, Lookout lookout, boolean inside) throws InterruptedException {
    grounds.audience().note(grounds.name() + ": reading its store and its account");
    Deposit deposit = new Deposit(grounds);
    CloudPlan cloud = new Cloud(grounds.aws(), grounds.cluster()).plan(deposit.launch());
    Census census = lookout.look(inside && !deposit.isNew());
    List<Skew.Running> running = new ArrayList<>();
    List<Census.Group> later = new ArrayList<>();
    for (Census.Group group : census.groups()) {
      for (Member member : group.members()) {
        lookout
            .bootFileOf(member)
            .flatMap(BootFile::kubernetesIn)
            .ifPresent(
                version ->
                    running.add(
                        new Skew.Running(member.id(), group.role(), version, member.isUp())));
      }
      later.add(
          templateChanges(grounds, cloud, group.spec())
              .map(
                  settings ->
                      group.with(
                          member ->
                              member.outdatedBy(
                                  reasons(lookout, deposit, group, member, settings))))
              .orElse(group));
    }
    return new Survey(
        grounds,
        deposit,
        cloud,
        census,
        new Census(census.cluster(), later, census.pods(), census.silence()),
        running,
        census
            .membersIn(GroupRole.CONTROL_PLANE)
            .filter(
                it ->
                    it.isUp()
                        && lookout
                            .bootFileOf(it)
                            .filter(text -> !text.contains(deposit.issuer()))
                            .isPresent())
            .map(Member::id)
            .toList());
  }

  List<Finding> findings() {
    List<Finding> findings = new ArrayList<>(deposit.findings());
    findings.addAll(cloud.findings());
    if (deposit.isNew() && cloud.exists()) {
      findings.add(
          Finding.error(
              "store-not-the-clusters",
              grounds.name(),
              "AWS has resources of this cluster, and %s has none of its keys. New CAs would cut off every node."
                  .formatted(grounds.store().url()),
              "Name the store that it was built with. If that is lost, `slipway delete` removes the cluster."));
    }
    deposit
        .before()
        .filter(_ -> cloud.exists())
        .flatMap(before -> Skew.of(deposit.charter().kubernetes(), before.kubernetes(), running))
        .ifPresent(
            found -> findings.add(grounds.cluster().origins().place(found, found.subject())));
    if (grounds.cluster().iam().addonsUseIrsa() && !withoutIssuer.isEmpty()) {
      findings.add(
          grounds
              .cluster()
              .origins()
              .place(
                  Finding.error(
                          "issuer-not-in-use",
                          "iam.useServiceAccountExternalPermissions",
                          "The add-ons would log in to AWS with tokens of %s, which %s does not issue yet."
                              .formatted(deposit.issuer(), Prose.list(withoutIssuer)),
                          "Apply the discovery store with this set to false, until the control planes are replaced. Then set it to true.")
                      .asJudgement(),
                  "iam.useServiceAccountExternalPermissions"));
    }
    return findings;
  }

  /** Whether the store and the cloud are as the file says, as far as they can be before a roll. */
  boolean isApplied() {
    return changes().isEmpty();
  }

  /** Whether a control plane runs another minor release than the add-ons would be chosen for. */
  boolean isUpgrading() {
    return running.stream()
        .anyMatch(
            it ->
                it.role() == GroupRole.CONTROL_PLANE
                    && it.kubernetes().minor() != deposit.charter().kubernetes().minor());
  }

  List<Change> changes() {
    return Stream.of(
            deposit.steps().stream().map(Survey::change),
            changesOf(cloud).stream(),
            deposit.addressing(cloud).stream().map(Survey::change))
        .flatMap(it -> it)
        .toList();
  }

  /** The keys come before anything in the cloud, so resources without keys mean a wrong store. */
  List<Step> steps(List<Step> cloudSteps) {
    List<String> first = deposit.steps().stream().map(Step::id).toList();
    List<Step> steps = new ArrayList<>(deposit.steps());
    cloudSteps.forEach(step -> steps.add(step.after(first)));
    deposit
        .addressing(cloud)
        .ifPresent(step -> steps.add(step.after(steps.stream().map(Step::id).toList())));
    return steps;
  }

  static List<Change> changesOf(CloudPlan cloud) {
    return cloud.changes().stream()
        .map(it -> new Change(it.id(), CloudPlan.SUBJECT, it.description(), it.details()))
        .toList();
  }

  private static Change change(Step step) {
    return new Change(step.id(), step.subject(), step.description(), List.of());
  }

  /**
   * Present if the group gets a new template, with what is known to differ beside its user data.
   */
  private static Optional<List<String>> templateChanges(
      Grounds grounds, CloudPlan cloud, InstanceGroup group) {
    return cloud.changes().stream()
        .filter(
            it ->
                it.kind().equals(Templates.KIND.word())
                    && it.name().equals(grounds.cluster().names().group(group)))
        .filter(it -> it.action() != dev.slipway.aws.cloud.Change.Action.REMOVE)
        .map(it -> it.details().stream().filter(Templates::isBesideBoot).toList())
        .findFirst()
        .or(() -> cloud.heldBack().contains(group) ? Optional.of(List.of()) : Optional.empty());
  }

  private static List<String> reasons(
      Lookout lookout, Deposit deposit, Census.Group group, Member member, List<String> settings) {
    List<String> reasons = new ArrayList<>();
    lookout
        .bootFileOf(member)
        .flatMap(
            old ->
                deposit
                    .boot()
                    .file(group.spec())
                    .map(next -> BootFile.differences(old, next.text())))
        .ifPresent(reasons::addAll);
    if (!settings.isEmpty() || reasons.isEmpty()) {
      reasons.add("its launch template changes");
    }
    return reasons;
  }
}
