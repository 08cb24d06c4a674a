package dev.slipway.cli.bundle;

import static java.util.Objects.requireNonNull;

import dev.slipway.bundle.archive.Bundle;
import dev.slipway.bundle.oci.Reference;
import dev.slipway.cli.hosts.FileOptions;
import dev.slipway.cli.hosts.ToPack;
import dev.slipway.cli.output.Report;
import dev.slipway.cli.output.ReportingCommand;
import dev.slipway.cluster.spec.Version;
import dev.slipway.core.finding.Failure;
import dev.slipway.core.finding.Finding;
import dev.slipway.core.state.FolderStore;
import dev.slipway.core.text.Prose;
import dev.slipway.hosts.known.KnownClusters;
import dev.slipway.hosts.offline.Order;
import dev.slipway.hosts.offline.Packer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

@Command(
    name = "create",
    description =
        "Pack the programs, images, charts and packages that files need, and Slipway. It touches no host.")
final class CreateCommand extends ReportingCommand {
  private static final List<String> PROGRAMS =
      List.of("etcd", "containerd", "runc", "cni-plugins", "helm", "registry");

  @Mixin FileOptions files = new FileOptions();

  @Option(
      names = "--to",
      paramLabel = "FILE",
      description =
          "Where to write it; with gzip for a name in .gz. The default is ${DEFAULT-VALUE}.")
  Path target = Path.of("slipway-bundle.tar");

  @Option(
      names = "--arch",
      split = ",",
      paramLabel = "ARCH",
      description = "amd64 or arm64, beside those that hosts name. Default: amd64.")
  List<String> arches = new ArrayList<>();

  @Option(
      names = "--image",
      paramLabel = "REF",
      description = "A further image, which every node can then run. May be repeated.")
  List<String> images = new ArrayList<>();

  @Option(
      names = "--also-kubernetes",
      split = ",",
      paramLabel = "VERSION",
      description = "Further versions, for the steps of an upgrade.")
  List<String> further = new ArrayList<>();

  @Option(
      names = "--pick",
      split = ",",
      paramLabel = "PROGRAM=VERSION",
      description =
          "The version of etcd, containerd, runc, cni-plugins, helm or registry, such as one that a cluster was built with.")
  Map<String, String> picks = new TreeMap<>();

  @Option(
      names = "--from",
      paramLabel = "REGISTRY",
      description =
          "Pull every image from here. Default: the file's privateRegistry, and then the makers' registries.")
  String from = "";

  @Option(names = "--insecure", description = "Let --from speak plain HTTP or unverified TLS.")
  boolean insecure;

  @Option(
      names = "--packages",
      paramLabel = "PATH",
      description =
          "A folder or an ISO image of .deb or .rpm files, in place of this machine's repositories. May be repeated.")
  List<Path> packages = new ArrayList<>();

  @Option(
      names = "--no-packages",
      description = "Do not ask this machine's apt or dnf for packages.")
  boolean noPackages;

  @Option(
      names = "--jdk",
      paramLabel = "FOLDER",
      description =
          "A JRE or JDK for Linux to pack, if the bundle is to run on a machine unlike this one.")
  @Nullable Path jdk;

  @Spec @Nullable CommandSpec spec;

  @Override
  protected void run(Report report) throws IOException, InterruptedException {
    requireSense();
    List<Version> versions =
        further.stream()
            .map(
                text ->
                    Version.parse(text)
                        .filter(version -> version.major() == 1 && version.atLeast(1, 19))
                        .orElseThrow(
                            () ->
                                wrongUsage(
                                    "--also-kubernetes takes whole versions, such as 1.34.3")))
            .toList();
    ToPack read =
        ToPack.read(
            files, report, environment(), new KnownClusters(new FolderStore(invocation().home())));
    if (report.failed()) {
      return;
    }
    Order order =
        new Order(
            read.clusters(),
            read.manifests(),
            versions,
            arches,
            images,
            picked(),
            new Order.Sources(from.replaceFirst("/$", ""), insecure, packages, !noPackages));
    CommandSpec program = requireNonNull(spec).root();
    try (Packer packer =
        new Packer(
            order,
            environment(),
            finding -> report.add(finding.unless(files.accepted())),
            report::note)) {
      packer.gather();
      if (!report.failed()) {
        new OwnFiles(packer.writer(), environment(), report).add(jdk);
        Summaries.tell(
            report, target, packer.write(target, program.version()[0].replaceFirst(".* ", "")));
      }
    }
  }

  private Map<String, Version> picked() {
    Map<String, Version> versions = new TreeMap<>();
    picks.forEach(
        (program, text) ->
            versions.put(
                program,
                Version.parse(text)
                    .filter(_ -> PROGRAMS.contains(program))
                    .orElseThrow(
                        () ->
                            wrongUsage(
                                "--pick takes whole versions, such as runc=1.2.3, of "
                                    + Prose.list(PROGRAMS)))));
    return versions;
  }

  private void requireSense() {
    if (!List.of("amd64", "arm64").containsAll(arches)) {
      throw wrongUsage("--arch takes amd64 and arm64");
    }
    if (insecure && from.isEmpty()) {
      throw wrongUsage(
          "--insecure is for --from. A file lists such registries in registry.insecureRegistries");
    }
    if (!from.isEmpty() && !Targets.isRegistry(from)) {
      throw wrongUsage("--from takes HOST[:PORT][/PATH], with no scheme or login");
    }
    if (!images.stream().allMatch(image -> Reference.parse(image).isPresent())) {
      throw wrongUsage("--image takes HOST/NAME:TAG, with the name in lower case and no login");
    }
    if (Files.exists(target)
        && !(Files.isRegularFile(target)
            && (target.toFile().length() == 0 || Bundle.looksLikeOne(target)))) {
      throw new Failure(
          Finding.error(
              "file-exists",
              target.toString(),
              target + " exists and is no bundle, so it is left as it is.",
              "Name another file with --to, or remove this one."));
    }
  }
}
