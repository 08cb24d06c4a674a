package dev.slipway.cli.kops;

import dev.slipway.aws.kept.Kept;
import dev.slipway.aws.roll.RollOptions;
import dev.slipway.aws.site.AwsSite;
import dev.slipway.aws.spec.GroupRole;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Collectors;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "cluster",
    description = "Replace the instances that are stale, control planes first.")
final class RollCommand extends ClusterCommand {
  @Mixin Pace pace = new Pace();

  @Option(names = "--force", description = "Replace current instances too.")
  boolean force;

  @Option(
      names = "--instance-group",
      split = ",",
      paramLabel = "NAME",
      description = "Only these groups.")
  List<String> groups = new ArrayList<>();

  @Option(
      names = "--instance-group-roles",
      split = ",",
      paramLabel = "ROLE",
      description = "Only these roles: control-plane, node or bastion.")
  List<String> roles = new ArrayList<>();

  @Override
  void preview(Session session, Kept kept) throws InterruptedException {
    RollOptions options = options(session, kept);
    try (AwsSite site = session.site(kept)) {
      site.planRoll(options);
    }
  }

  @Override
  void change(Session session, Kept kept) throws InterruptedException {
    RollOptions options = options(session, kept);
    try (AwsSite site = session.site(kept)) {
      site.roll(options);
    }
  }

  private RollOptions options(Session session, Kept kept) {
    return pace.of(
        session.report(),
        force,
        groups.stream().map(group -> kept.group(group).name()).collect(Collectors.toSet()),
        roles.stream().map(this::role).collect(Collectors.toSet()),
        Set.of());
  }

  private GroupRole role(String word) {
    return switch (word.toLowerCase(Locale.ROOT)) {
      case "control-plane", "controlplane", "master" -> GroupRole.CONTROL_PLANE;
      case "node" -> GroupRole.NODE;
      case "bastion" -> GroupRole.BASTION;
      default -> throw wrongUsage("--instance-group-roles takes control-plane, node and bastion");
    };
  }
}
