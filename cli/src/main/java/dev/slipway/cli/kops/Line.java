package dev.slipway.cli.kops;

import static java.util.Objects.requireNonNull;

import dev.slipway.cli.output.Invocation;
import dev.slipway.cli.output.Report;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;
import picocli.CommandLine.UnmatchedArgumentException;

/**
 * What every kops command takes from its line: the options of the whole group, and those of kOps's
 * that it lacks.
 */
@Command
final class Line {
  private @Nullable CommandSpec spec;

  @Spec(Spec.Target.MIXEE)
  void belongTo(CommandSpec command) {
    spec = command;
    command.parser().unmatchedArgumentsAllowed(true);
  }

  /** Refuses a line with words that the command does not take. */
  Session open(Invocation invocation, Report report) {
    CommandSpec command = requireNonNull(spec);
    List<String> unmatched =
        command.root().commandLine().getParseResult().asCommandLineList().stream()
            .flatMap(level -> level.getUnmatchedArguments().stream())
            .toList();
    if (!unmatched.isEmpty()) {
      String word = unmatched.getFirst().replaceFirst("=.*", "");
      throw instead(word)
          .map(
              advice ->
                  new ParameterException(
                      command.commandLine(), "Slipway does not take " + word + ": " + advice))
          .orElseGet(() -> new UnmatchedArgumentException(command.commandLine(), unmatched));
    }
    CommandSpec group = command;
    while (!(group.userObject() instanceof KopsCommand options)) {
      group = group.parent();
    }
    return new Session(options, invocation, report);
  }

  private static Optional<String> instead(String option) {
    return Optional.ofNullable(
        switch (option) {
          case "--out" -> "it writes no Terraform, and changes AWS itself";
          case "--phase", "--lifecycle-overrides" ->
              "name the VPC, subnets, security groups and profiles that you keep yourself in the manifests";
          case "--instance-group", "--instance-group-roles" ->
              "it changes all groups, and the control planes first; `rolling-update cluster` can choose groups";
          case "--interactive", "-i" ->
              "replace one instance at a time with `kops delete instance`";
          case "--fail-on-drain-error", "--fail-on-validate-error" ->
              "a roll always stops at such an error, unless it is --cloudonly";
          case "--full" -> "it keeps no completed spec; docs/kops.md lists the defaults";

          case "--internal", "--api-server" ->
              "the kubeconfig names the API's balancer; change that with `kubectl config set-cluster`";
          case "--auth-plugin" -> "use --admin, or --user with a login of your own";
          case "--config" -> "it reads only ~/.kops.yaml";
          case "--external", "--region" -> "it deletes only clusters whose manifests it has";
          case "--ipv6" -> "on AWS it builds IPv4 clusters";
          case "--api-ssl-certificate" -> "the API's balancer passes TLS through";
          case "--use-kubeconfig" ->
              "it reaches the API through the balancer, with keys from the store";
          case "--allow-kops-downgrade" -> "the store's format has a version of its own";
          case "--ignore-kubelet-version-skew" ->
              "workers get a new version only after the control planes";
          case "--surge" -> "set the group's rollingUpdate.maxSurge";
          case "--zone" -> "name the zone's subnet with --subnet";
          case "--project", "--gce-service-account" -> "it builds kOps clusters on AWS only";
          case "--etcd-clusters" -> "every cluster has one etcd";
          case "--instance-manager" -> "every group is an auto scaling group";
          case "--encrypt-etcd-storage" ->
              "etcd's volumes are encrypted unless the manifest says otherwise";
          case "--kubernetes-feature-gates" ->
              "set each component's, as in --set spec.kubelet.featureGates=NAME=true";
          default -> null;
        });
  }
}
