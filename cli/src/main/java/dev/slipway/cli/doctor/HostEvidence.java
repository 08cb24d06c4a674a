package dev.slipway.cli.doctor;

import dev.slipway.aws.site.Audience;
import dev.slipway.aws.site.AwsSite;
import dev.slipway.cli.aws.Terminal;
import dev.slipway.cli.hosts.FileOptions;
import dev.slipway.cli.output.Plans;
import dev.slipway.cli.output.Report;
import dev.slipway.core.finding.Failure;
import dev.slipway.core.finding.Finding;
import dev.slipway.core.state.FolderStore;
import dev.slipway.core.text.Prose;
import dev.slipway.doctor.evidence.Evidence;
import dev.slipway.hosts.doctor.ApiAccess;
import dev.slipway.hosts.doctor.Examiner;
import dev.slipway.hosts.observe.Site;
import dev.slipway.ssh.Connector;
import java.nio.file.Path;
import java.util.Map;
import java.util.Set;

/** Gathers evidence from the hosts, or the cloud, of the cluster in some files. */
record HostEvidence(FileOptions files, Map<String, String> environment, Path home) {
  /** Reads the cluster's objects, for which it may use the hosts' connections. */
  @FunctionalInterface
  interface ApiReader {
    Evidence read(ApiAccess throughHosts) throws InterruptedException;
  }

  Evidence gather(Report report, Set<String> namespaces, ApiReader api)
      throws InterruptedException {
    FileOptions.Clusters clusters = files.loadClusters(report, environment);
    int count = clusters.onHosts().size() + clusters.onAws().size();
    if (count != 1) {
      throw new Failure(
          Finding.error(
              "one-cluster-needed",
              "-f",
              "The doctor examines one cluster at a time, and could read %s from the files."
                  .formatted(Prose.count(count, "cluster")),
              "Name the file of one cluster, free of errors."));
    }
    if (clusters.onHosts().isEmpty()) {
      Audience quiet = new Terminal(report, new Plans(report), files.accepted(), false);
      try (AwsSite site = files.open(clusters.onAws().getFirst(), environment, quiet)) {
        return site.examine(namespaces);
      }
    }
    try (Connector connector = new Connector(environment, new FolderStore(home));
        Site site = new Site(clusters.onHosts().getFirst(), connector)) {
      Evidence hosts = new Examiner(site).hosts();
      return api.read(new ApiAccess(site)).and(hosts);
    }
  }
}
