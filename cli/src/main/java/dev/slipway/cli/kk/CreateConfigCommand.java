package dev.slipway.cli.kk;

import dev.slipway.cli.components.KubeconfigOptions;
import dev.slipway.cli.output.Report;
import dev.slipway.cli.output.ReportingCommand;
import dev.slipway.cluster.spec.Version;
import dev.slipway.core.finding.Failure;
import dev.slipway.core.finding.Finding;
import dev.slipway.core.text.Reasons;
import dev.slipway.hosts.adopt.Sketch;
import dev.slipway.hosts.kubekey.KubernetesVersion;
import dev.slipway.kube.client.KubeClient;
import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "config", description = "Write a sample cluster file.")
final class CreateConfigCommand extends ReportingCommand {
  static final Pattern NAME = Pattern.compile("[a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?");

  @Option(names = "--name", paramLabel = "NAME", description = "The name of the cluster.")
  String name = "sample";

  @Option(
      names = "--with-kubernetes",
      paramLabel = "VERSION",
      description = "The version of Kubernetes.")
  String kubernetes = KubernetesVersion.DEFAULT.toString();

  @Option(
      names = {"-f", "--filename"},
      paramLabel = "FILE",
      description = "Where to write it; config-NAME.yaml unless given.")
  @Nullable Path file;

  @Option(
      names = "--with-kubesphere",
      arity = "0..1",
      paramLabel = "VERSION",
      description = "Add a ClusterConfiguration. The version makes no difference.")
  @Nullable String kubeSphere;

  @Option(
      names = "--from-cluster",
      description = "Describe a cluster that runs, for apply to adopt.")
  boolean fromCluster;

  @Mixin KubeconfigOptions cluster = new KubeconfigOptions();

  @Option(
      names = {"-y", "--yes", "--debug"},
      hidden = true)
  boolean nothingToAskOrShow;

  @Override
  protected void run(Report report) throws IOException {
    if (cluster.given() && !fromCluster) {
      throw wrongUsage("--kubeconfig and --context go with --from-cluster");
    }
    if (!NAME.matcher(name).matches()) {
      throw wrongUsage("--name takes up to 63 lower-case letters, digits and inner dashes");
    }
    Version version =
        Version.parse(kubernetes)
            .filter(parsed -> parsed.major() == 1 && parsed.atLeast(1, 24))
            .orElseThrow(
                () -> wrongUsage("--with-kubernetes takes a whole version, from v1.24.0 up"));
    Path target = file == null ? Path.of("config-" + name + ".yaml") : file;
    write(
        target,
        (fromCluster ? sketch() : SampleFiles.commented(name, version))
            + (kubeSphere == null ? "" : "---\n" + SampleFiles.components()));
    report.field("file", target.toString());
    report.line(
        (fromCluster
                ? "Wrote %s. Put in your logins, then run `slipway plan -f %1$s`."
                : "Wrote %s. Put in your hosts, then run `slipway check -f %1$s`.")
            .formatted(target));
  }

  private String sketch() {
    try (KubeClient api = cluster.connect(environment())) {
      return Sketch.of(api, name);
    }
  }

  static void write(Path file, String text) {
    try {
      Files.writeString(file, text, StandardOpenOption.CREATE_NEW);
    } catch (FileAlreadyExistsException e) {
      throw new Failure(
          Finding.error(
              "file-exists",
              file.toString(),
              file + " exists, and is left as it is.",
              "Name another file with -f, or remove this one."),
          e);
    } catch (IOException e) {
      throw new Failure(
          Finding.error(
              "file-unwritable",
              file.toString(),
              "Cannot write " + file + ": " + Reasons.of(e) + ".",
              "Check its folder and the permissions."),
          e);
    }
  }
}
