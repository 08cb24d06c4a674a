package dev.slipway.cli.components;

import dev.slipway.cli.output.Report;
import dev.slipway.cli.output.SlipwayCommand;
import dev.slipway.components.chart.HelmSupply;
import dev.slipway.components.engine.Workshop;
import dev.slipway.components.operator.HealthServer;
import dev.slipway.components.operator.Operator;
import dev.slipway.core.download.Downloader;
import dev.slipway.kube.client.Endpoint;
import dev.slipway.kube.client.KubeClient;
import dev.slipway.kube.client.Network;
import dev.slipway.kube.config.InCluster;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "operator",
    description = "Keep a cluster's components as its ClusterConfiguration asks, until stopped.")
public final class OperatorCommand extends SlipwayCommand {
  /** Within the 30 s that a kubelet allows. */
  private static final Duration GRACE = Duration.ofSeconds(25);

  @Mixin KubeconfigOptions cluster = new KubeconfigOptions();

  @Option(
      names = "--health-port",
      paramLabel = "PORT",
      description = "Serve /livez and /readyz on this port.")
  int healthPort;

  @Override
  protected boolean isService() {
    return true;
  }

  @Override
  protected int execute(Report report) throws InterruptedException {
    if (healthPort < 0 || healthPort > 65_535) {
      throw wrongUsage("--health-port must be from 1 to 65535");
    }
    Optional<Endpoint> inPod =
        cluster.given() ? Optional.empty() : InCluster.endpoint(environment());
    Downloader downloader = new Downloader(environment());
    CountDownLatch ended = new CountDownLatch(1);
    try (KubeClient client =
            inPod
                .map(endpoint -> new KubeClient(endpoint, Network.of(environment())))
                .orElseGet(() -> cluster.connect(environment()));
        Workshop workshop =
            new Workshop(HelmSupply.obtain(environment(), downloader, _ -> {}), downloader)) {
      Operator operator = new Operator(client, workshop, identity(inPod.isPresent()));
      Thread main = Thread.currentThread();
      Runtime.getRuntime().addShutdownHook(new Thread(() -> stop(main, ended)));
      try (var _ =
          healthPort == 0
              ? null
              : new HealthServer(new InetSocketAddress(healthPort), operator::isReady)) {
        operator.run();
      }
    } catch (InterruptedException _) {
      report.note("The operator has stopped.");
    } finally {
      ended.countDown();
    }
    return 0;
  }

  /** A pod runs one at a time, so its name serves a restarted container too. */
  private String identity(boolean inPod) {
    String pod = inPod ? environment().getOrDefault("POD_NAME", "") : "";
    return pod.isEmpty() ? "slipway-operator-" + UUID.randomUUID() : pod;
  }

  private static void stop(Thread main, CountDownLatch ended) {
    try {
      if (ended.getCount() > 0) {
        main.interrupt();
        var _ = ended.await(GRACE.toSeconds(), TimeUnit.SECONDS);
      }
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
    }
  }
}
