package dev.slipway.hosts.build;

import dev.slipway.cluster.recipe.Item;
import dev.slipway.cluster.recipe.NodeScripts;
import dev.slipway.cluster.recipe.Sh;
import dev.slipway.cluster.spec.ClusterSpec;
import dev.slipway.cluster.spec.Host;
import dev.slipway.core.download.Artifact;
import dev.slipway.core.download.Downloader;
import dev.slipway.core.finding.Failure;
import dev.slipway.core.finding.Finding;
import dev.slipway.core.plan.Plan;
import dev.slipway.core.plan.Progress;
import dev.slipway.core.plan.Report;
import dev.slipway.core.plan.Step;
import dev.slipway.core.plan.StepContext;
import dev.slipway.core.plan.Wait;
import dev.slipway.hosts.fixtures.Fixture;
import dev.slipway.hosts.observe.Api;
import dev.slipway.hosts.observe.Observation;
import dev.slipway.hosts.observe.Site;
import dev.slipway.kube.client.ApiException;
import java.util.List;

/** Carries out a plan's tasks. */
public final class Builder {
  /** kubeadm goes through the endpoint, whose balancer may need a while to notice a new server. */
  private static final String AWAIT_ENDPOINT =
      "await 120 kubectl --kubeconfig /etc/kubernetes/admin.conf --request-timeout 5s get --raw /readyz &>/dev/null"
          + " || fail 'The API server is ready, but not through the control plane endpoint. Check its balancer and its DNS name.'";

  private final Site site;
  private final Downloader downloader;
  private final Api api;
  private final Stager stager;
  private final Waits waits;
  private final Chores chores;
  private final ClusterSpec spec;

  /** For the tasks of {@link Planner#plan(Observation)}. */
  public Builder(Site site, Observation seen, Downloader downloader) {
    this(site, seen, downloader, Orders.USUAL);
  }

  public Builder(Site site, Observation seen, Downloader downloader, Orders orders) {
    spec = seen.present();
    this.site = site;
    this.downloader = downloader;
    api = site.api(seen.cluster());
    stager = new Stager(site, downloader);
    waits = new Waits(site, api, spec);
    chores = new Chores(site, seen, orders);
  }

  public Report run(List<Task> tasks, Progress progress) throws InterruptedException {
    List<Step> steps =
        tasks.stream()
            .map(
                task ->
                    new Step(
                        task.id(),
                        task.subject(),
                        task.description(),
                        task.needs(),
                        step -> perform(task, step)))
            .toList();
    return Plan.of(steps).run(progress, new BuildDoctor(site, api, spec, tasks));
  }

  private void perform(Task task, StepContext step) throws InterruptedException {
    switch (task.work()) {
      case Task.Work.Stage(Host host, Artifact artifact) -> stager.stage(host, artifact, step);
      case Task.Work.Converge(Host host, Item item) ->
          Commands.run(site, host.name(), task.description(), NodeScripts.converge(item, host));
      case Task.Work.Register(Host host) ->
          Commands.run(site, host.name(), task.description(), "systemctl restart kubelet");
      case Task.Work.Mark(Host host) -> step.await(waits.marked(host));
      case Task.Work.Install(Fixture fixture) -> install(fixture, step);
      case Task.Work.Do(Chore chore) -> chores.perform(chore, task.description(), step);
      case Task.Work.AwaitEtcd(Host host) -> step.await(waits.etcd(host));
      case Task.Work.AwaitServer(Host host) -> step.await(waits.server(host));
      case Task.Work.AwaitControllers(Host host) -> ControllerCheck.on(host, site, api).await(step);
      case Task.Work.AwaitKubelet(Host host) -> step.await(waits.kubelet(host));
      case Task.Work.AwaitAnyServer _ -> step.await(waits.anyServer());
      case Task.Work.AwaitNodes _ -> step.await(waits.nodes());
      case Task.Work.AwaitDns _ -> {
        step.await(waits.dnsPods());
        step.await(waits.dnsAnswers());
      }
    }
  }

  /**
   * A young API server may turn a call away, as while etcd elects a leader. Those are tried again.
   */
  private void install(Fixture fixture, StepContext step) throws InterruptedException {
    if (!tryToInstall(fixture, step).ready()) {
      step.await(
          new Wait("the API server to take it", Waits.DEADLINE, () -> tryToInstall(fixture, step)));
    }
  }

  private Wait.Sighting tryToInstall(Fixture fixture, StepContext step)
      throws InterruptedException {
    Fixture.ControlPlane controlPlane =
        commands ->
            Commands.run(
                site,
                api.host(),
                fixture.description(),
                NodeScripts.command(Sh.lines(AWAIT_ENDPOINT, commands)));
    try {
      // It may be there after all: a cluster that was down could not be asked.
      if (!fixture.isInPlace(api.client())) {
        fixture.install(new Fixture.Tools(api.client(), controlPlane, downloader), step);
      }
      return Wait.Sighting.READY;
    } catch (ApiException e) {
      if (e.status() == 400 || e.status() == 422) {
        throw new Failure(
            Finding.error(
                "object-refused",
                fixture.id(),
                "\"%s\" was refused: %s".formatted(fixture.description(), e.getMessage()),
                "Mend that, then run the same command again."),
            e);
      }
      api.readiness();
      return Wait.Sighting.notYet(e.getMessage());
    }
  }
}
