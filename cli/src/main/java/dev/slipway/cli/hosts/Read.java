package dev.slipway.cli.hosts;

import dev.slipway.aws.kops.KopsFiles;
import dev.slipway.aws.spec.AwsCluster;
import dev.slipway.core.finding.Finding;
import dev.slipway.core.yaml.Document;
import dev.slipway.fleetfile.folder.Folder;
import dev.slipway.fleetfile.folder.FolderReader;
import dev.slipway.hosts.kubekey.KubeKeyFiles;
import dev.slipway.hosts.kubekey.Overrides;
import java.nio.file.Path;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The files as their readers saw them. Each is read once, since it may be a pipe.
 *
 * @param others the findings that are not those of the KubeKey reader
 */
record Read(
    KubeKeyFiles.Result onHosts,
    List<AwsCluster> onAws,
    Optional<Folder> folder,
    List<Finding> others) {
  static Read of(List<Path> paths, Map<String, String> environment, Overrides overrides) {
    List<Finding> findings = new ArrayList<>();
    return of(
        KubeKeyFiles.documents(paths, findings::add), paths, findings, environment, overrides);
  }

  /** For documents that have been read already, with what reading them found. */
  static Read of(
      List<Document> documents,
      List<Path> paths,
      List<Finding> earlier,
      Map<String, String> environment,
      Overrides overrides) {
    List<Finding> findings = new ArrayList<>(earlier);
    boolean reshaped =
        !overrides.name().isEmpty()
            || !overrides.kubernetesVersion().isEmpty()
            || overrides.kubeSphere().isPresent()
            || overrides.localStorage();
    Optional<Folder> folder =
        FolderReader.read(documents, paths, environment, overrides.skipAddons());
    if (folder.isPresent()) {
      findings.addAll(folder.get().findings());
      if (reshaped) {
        findings.add(
            Finding.error(
                "option-not-for-fleet",
                folder.get().fleet().name(),
                "--name and the --with options are for one cluster, and these files have a Fleet.",
                "Leave them out, and change the files instead."));
      }
      return new Read(folder.get().onHosts(), folder.get().onAws(), folder, List.copyOf(findings));
    }
    KopsFiles.Result kops = KopsFiles.of(documents, LocalDate.now(ZoneOffset.UTC));
    findings.addAll(kops.findings());
    if (reshaped && !kops.clusters().isEmpty()) {
      findings.add(
          Finding.error(
              "option-not-for-kops",
              kops.clusters().getFirst().name(),
              "--name and the --with options are for clusters on hosts, and this is a kOps cluster.",
              "Leave them out, and change the file instead."));
    }
    return new Read(
        KubeKeyFiles.of(kops.others(), environment, overrides),
        kops.clusters(),
        Optional.empty(),
        List.copyOf(findings));
  }

  List<Finding> findings() {
    return Stream.concat(others.stream(), onHosts.findings().stream()).toList();
  }

  Read withoutCredentials() {
    return new Read(onHosts.withoutCredentials(), onAws, folder, others);
  }

  /** How many clusters and lone ClusterConfigurations there are. */
  int size() {
    return onHosts.clusters().size() + onHosts.alone().size() + onAws.size();
  }
}
