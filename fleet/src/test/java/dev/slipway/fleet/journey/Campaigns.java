package dev.slipway.fleet.journey;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.slipway.core.finding.Finding;
import dev.slipway.core.plan.Diagnoser;
import dev.slipway.core.plan.Plan;
import dev.slipway.core.plan.Progress;
import dev.slipway.core.plan.Report;
import dev.slipway.core.plan.Step;
import dev.slipway.doctor.way.Way;
import dev.slipway.fleet.maintenance.Campaign;
import dev.slipway.fleet.maintenance.Passage;
import dev.slipway.fleet.maintenance.Timetable;
import dev.slipway.fleet.maintenance.UpgradeSpec;
import dev.slipway.kube.client.Endpoint;
import dev.slipway.kube.client.KubeClient;
import dev.slipway.testing.Servers;
import dev.slipway.testing.TcpRelay;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;

/** Runs the stages of upgrades as a command would, over a way to the hub that can be cut. */
final class Campaigns implements AutoCloseable {
  /** Stands for a member's build. */
  interface Upgrade {
    boolean of(String member) throws InterruptedException;
  }

  /** Of the last run. */
  final List<Finding> findings = new CopyOnWriteArrayList<>();

  /** Of all runs. */
  final List<String> built = new CopyOnWriteArrayList<>();

  final TcpRelay toHub = new TcpRelay(Servers.hub("hub"));
  private final KubeClient hub;
  private volatile String status = "";
  private Thread runner;

  Campaigns(Fleet fleet) {
    Endpoint direct = fleet.hub().endpoint();
    hub = new KubeClient(Endpoint.of(toHub.url(), direct.authorityPem(), direct.credentials()));
  }

  FutureTask<List<String>> start(UpgradeSpec spec, Timetable timetable, Upgrade upgrade) {
    findings.clear();
    status = "";
    Campaign.Crew crew =
        new Campaign.Crew() {
          @Override
          public boolean build(String cluster) throws InterruptedException {
            built.add(cluster);
            return upgrade.of(cluster);
          }

          @Override
          public boolean perform(Step step) throws InterruptedException {
            Progress progress =
                new Progress() {
                  @Override
                  public void status(Step running, String text) {
                    status = text;
                  }
                };
            Report report = Plan.of(List.of(step)).run(progress, Diagnoser.NONE);
            findings.addAll(report.findings());
            return report.succeeded();
          }

          @Override
          public void report(Finding finding) {
            findings.add(finding);
          }
        };
    FutureTask<List<String>> run =
        new FutureTask<>(
            () ->
                new Campaign(new Passage(() -> hub, spec.timeout(), Set.of(), Way.REAL), crew)
                    .run(timetable));
    runner = Thread.startVirtualThread(run);
    return run;
  }

  void killAt(String words, Timetable timetable) throws InterruptedException {
    var _ = start(UpgradeSpec.USUAL, timetable, _ -> true);
    awaitStatus(words);
    runner.interrupt();
    runner.join();
  }

  void awaitStatus(String words) {
    await()
        .atMost(Duration.ofMinutes(5))
        .failFast(() -> assertThat(runner.isAlive()).as("%s", findings).isTrue())
        .untilAsserted(() -> assertThat(status).as("%s", findings).contains(words));
  }

  static List<String> result(FutureTask<List<String>> run) throws InterruptedException {
    try {
      return run.get();
    } catch (ExecutionException e) {
      throw new AssertionError(e.getCause());
    }
  }

  List<String> codes() {
    return findings.stream().map(Finding::code).toList();
  }

  @Override
  public void close() {
    hub.close();
    toHub.close();
  }
}
