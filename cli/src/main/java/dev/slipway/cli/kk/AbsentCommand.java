package dev.slipway.cli.kk;

import static java.util.Objects.requireNonNull;

import dev.slipway.cli.output.Report;
import dev.slipway.cli.output.SlipwayCommand;
import dev.slipway.core.finding.Failure;
import dev.slipway.core.finding.Finding;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;
import picocli.CommandLine.Unmatched;

/** A command of KubeKey's that has no translation. It says what to do instead. */
abstract class AbsentCommand extends SlipwayCommand {
  @Spec @Nullable CommandSpec spec;
  @Unmatched List<String> rest = new ArrayList<>();

  @Override
  protected final int execute(Report report) {
    CommandSpec command = requireNonNull(spec);
    String word =
        command.commandLine().getParseResult().originalArgs().stream()
            .filter(command.names()::contains)
            .findFirst()
            .orElse(command.name());
    String group = command.parent().name();
    String name = (group.equals("kk") ? "kk " : "kk " + group + " ") + word;
    throw new Failure(
        Finding.error(
            "kk-command-absent",
            name,
            "Of kk's commands, Slipway takes `create config`, `create cluster` and `delete cluster`.",
            instead(word)));
  }

  private static String instead(String word) {
    return switch (word) {
      case "add" -> "Add the hosts to the file, and run `slipway apply -f FILE`.";
      case "upgrade", "node", "nodes" ->
          "Change the file, and run `slipway plan -f FILE` to see what Slipway makes of it.";
      case "certs" -> "Run `kubeadm certs` on a control plane, or set kubernetes.autoRenewCerts.";
      case "init", "registry" ->
          "`slipway apply` prepares the hosts itself. Run a registry with a tool of your own.";
      case "artifact", "manifest" ->
          "To build offline, use registry.privateRegistry and SLIPWAY_MIRROR.";
      case "inventory" -> "Run `slipway kk create config`, whose file lists the hosts too.";
      case "precheck" -> "Run `slipway plan -f FILE`.";
      case "version" -> "Run `slipway --version`. It builds Kubernetes from 1.24 up.";
      default -> "Run `slipway --help` for Slipway's own commands.";
    };
  }
}
