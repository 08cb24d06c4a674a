package dev.slipway.cli.doctor;

import dev.slipway.cli.output.Report;
import dev.slipway.cli.output.ReportingCommand;
import dev.slipway.doctor.Doctor;
import dev.slipway.doctor.evidence.Evidence;
import dev.slipway.doctor.gather.Collector;
import dev.slipway.doctor.gather.Recording;
import dev.slipway.doctor.graph.Diagnosis;
import dev.slipway.kube.client.KubeClient;
import dev.slipway.kube.config.Kubeconfig;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "doctor", description = "Name the root causes of what is wrong with a cluster.")
public final class DoctorCommand extends ReportingCommand {
  @Option(names = "--kubeconfig", paramLabel = "FILE", description = "Default: $KUBECONFIG.")
  @Nullable Path kubeconfig;

  @Option(
      names = {"-n", "--namespace"},
      paramLabel = "NAME",
      description = "Only what harms this namespace.")
  String namespace = "";

  @Option(names = "--from", paramLabel = "DUMP", description = "Diagnose saved evidence.")
  @Nullable Path from;

  @Option(names = "--save", paramLabel = "FILE", description = "Also write the evidence.")
  @Nullable Path save;

  @Override
  protected void run(Report report) throws IOException, InterruptedException {
    Evidence evidence = from == null ? collect() : Recording.load(from);
    if (save != null) {
      Recording.save(evidence, save);
    }
    Diagnosis diagnosis = Doctor.general().diagnose(evidence);
    (namespace.isEmpty() ? diagnosis : diagnosis.in(namespace)).findings().forEach(report::add);
  }

  private Evidence collect() throws InterruptedException {
    Kubeconfig config =
        kubeconfig == null
            ? Kubeconfig.fromEnvironment(environment())
            : Kubeconfig.read(kubeconfig);
    try (KubeClient client = new KubeClient(config.endpoint())) {
      return new Collector(client)
          .collect(namespace.isEmpty() ? Set.of() : Set.of(namespace), List.of());
    }
  }
}
