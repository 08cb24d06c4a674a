package dev.slipway.aws.site;

import dev.slipway.aws.roll.Census;
import dev.slipway.aws.roll.RollOptions;
import dev.slipway.core.finding.Finding;
import dev.slipway.core.finding.Severity;
import dev.slipway.core.text.Prose;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** What a run says about how far it can go, and how far it has come. */
final class Notices {
  private Notices() {}

  static List<Finding> of(Survey survey, Goal goal) {
    String name = survey.grounds().name();
    Census census = survey.census();
    List<Finding> notices = new ArrayList<>();
    if (!census.silence().isEmpty()) {
      notices.add(
          Finding.warning(
              "api-silent",
              name,
              "The cluster's API does not answer, so what is inside it is not planned yet: "
                  + Prose.quote(census.silence())
                  + ".",
              "Check that kubernetesApiAccess admits this machine, and that it can reach the balancer."));
    } else if (survey.cloud().exists() && !census.hasStarted() && goal != Goal.RESOURCES) {
      notices.add(
          Finding.info(
              "cluster-not-started",
              name,
              "No control plane has reported that it is up, so nothing inside the cluster is planned.",
              "`slipway apply` waits for that, and then installs DNS, the network plugin and the add-ons."));
    }
    Set<String> removed = survey.cloud().removedGroups().keySet();
    if (!removed.isEmpty() && census.hasStarted() && !census.answers()) {
      notices.add(
          Finding.error(
                  "nodes-not-drained",
                  name,
                  "The instances of %s would end without a drain, since this run does not reach the cluster's API."
                      .formatted(Prose.list(removed)),
                  "Run apply without --no-wait, from where the API answers.")
              .asJudgement());
    }
    return notices;
  }

  static List<Finding> beforeRoll(Survey survey, RollOptions options) {
    Grounds grounds = survey.grounds();
    if (survey.deposit().isNew()) {
      return List.of(Entrance.unknown(grounds.store(), grounds.name()));
    }
    List<Finding> notices = new ArrayList<>();
    if (!survey.isApplied()) {
      notices.add(
          Finding.warning(
              "spec-not-applied",
              grounds.name(),
              "The spec has changes that AWS does not have yet. New instances will lack them.",
              "Run `slipway kops update cluster --yes` first."));
    }
    if (!options.cloudOnly() && !survey.census().answers()) {
      String why =
          survey.census().hasStarted()
              ? "its API does not answer: " + Prose.quote(survey.census().silence())
              : "no control plane has reported that it is up";
      notices.add(
          Finding.error(
              "api-silent",
              grounds.name(),
              "The cluster's nodes cannot be drained, since " + why + ".",
              "Mend that, or add --cloudonly to replace instances without a drain."));
    }
    return notices;
  }

  static void conclude(Grounds grounds, Goal goal, Census census) {
    Audience audience = grounds.audience();
    String name = grounds.name();
    if (goal != Goal.RECONCILE) {
      audience.line(name + " has its resources on AWS.");
      if (!census.hasStarted()) {
        audience.line(
            "Its nodes turn Ready once %s has installed the network plugin and the add-ons."
                .formatted(
                    goal == Goal.UPDATE
                        ? "`slipway kops validate cluster --wait 20m`"
                        : "apply without --no-wait"));
      }
    } else if (census.hasNetwork()) {
      audience.line(
          "%s runs Kubernetes %s: its nodes are Ready, and its critical pods run."
              .formatted(name, grounds.cluster().settings().kubernetes().version()));
    } else {
      audience.report(noNetwork(name).withSeverity(Severity.WARNING));
    }
    if (goal != Goal.UPDATE) {
      audience.line("Get its kubeconfig with: slipway kubeconfig " + name);
    }
  }

  static Optional<Finding> pendingRestore(Grounds grounds) {
    String key = grounds.layout().etcd() + "restore";
    return grounds.store().list(key).stream()
        .filter(key::equals)
        .findAny()
        .map(
            _ ->
                Finding.warning(
                    "restore-pending",
                    grounds.name(),
                    grounds.store().url().locate(key)
                        + " asks for a restore. A control plane with a blank volume takes it, and for an hour so does any new one.",
                    "Terminate the control planes to go through with it, or delete that object."));
  }

  static Finding noNetwork(String cluster) {
    return Finding.error(
        "network-not-verified",
        cluster,
        "With no network plugin, neither the nodes' readiness nor the add-ons' health was checked.",
        "Install a network plugin; the nodes turn Ready with it.");
  }
}
