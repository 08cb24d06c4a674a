package dev.slipway.cli.doctor;

import dev.slipway.cli.hosts.FileOptions;
import dev.slipway.cli.output.Report;
import dev.slipway.cli.output.ReportingCommand;
import dev.slipway.doctor.Doctor;
import dev.slipway.doctor.evidence.Evidence;
import dev.slipway.doctor.gather.Collector;
import dev.slipway.doctor.gather.Recording;
import dev.slipway.doctor.way.Way;
import dev.slipway.fleet.doctor.Examination;
import dev.slipway.fleet.doctor.HubDoctor;
import dev.slipway.hosts.doctor.HostRules;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ArgGroup;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "doctor", description = "Name the root causes of what is wrong with a cluster.")
public final class DoctorCommand extends ReportingCommand {
  @Mixin ClusterOptions cluster = new ClusterOptions();

  @ArgGroup(exclusive = false, heading = "To read the cluster's hosts or cloud as well:%n")
  @Nullable FileOptions files;

  @Option(
      names = {"-n", "--namespace"},
      paramLabel = "NAME",
      description = "Only what harms this namespace, wherever the cause lies. Repeatable.")
  Set<String> namespaces = new TreeSet<>();

  @Option(
      names = "--from",
      paramLabel = "DUMP",
      description = "Diagnose what --save, kubectl cluster-info dump or kubectl get wrote.")
  @Nullable Path from;

  @Option(
      names = "--save",
      paramLabel = "FILE",
      description = "Also write the evidence, without secrets. A name in .gz packs it.")
  @Nullable Path save;

  @Override
  protected void run(Report report) throws IOException, InterruptedException {
    if (from != null && (cluster.given() || files != null)) {
      throw wrongUsage(
          "--from reads no cluster, so it cannot go with --kubeconfig, --context or -f.");
    }
    Evidence evidence = from == null ? gather(report) : Recording.load(from);
    if (save != null) {
      Recording.save(evidence, save);
    }
    Examined examined = Examined.of(evidence, namespaces);
    new HubDoctor(doctor()).diagnose(evidence).in(namespaces).findings().forEach(report::add);
    examined.sumUp(report);
  }

  /** With every module's rules: each is silent where its evidence is absent. */
  private static Doctor doctor() {
    return Doctor.general().with(HostRules.ALL);
  }

  private Evidence gather(Report report) throws InterruptedException {
    if (files != null) {
      return new HostEvidence(files, environment(), invocation().home())
          .gather(
              report,
              namespaces,
              hosts ->
                  cluster.given()
                      ? hosts.gatherFrom(() -> fromServer(cluster.choose(environment())))
                      : hosts.gather(
                          client -> new Collector(client).collect(namespaces, List.of())));
    }
    return fromServer(cluster.choose(environment()));
  }

  private Evidence fromServer(ClusterOptions.Choice choice) throws InterruptedException {
    return new Examination(Way.of(environment()), namespaces)
        .of(choice.endpoint(), choice.namespace());
  }
}
