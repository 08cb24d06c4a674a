package dev.slipway.hosts.build;

import dev.slipway.cluster.spec.ClusterSpec;
import dev.slipway.cluster.spec.Host;
import dev.slipway.cluster.spec.Role;
import dev.slipway.core.finding.Failure;
import dev.slipway.core.parallel.Together;
import dev.slipway.core.plan.Diagnoser;
import dev.slipway.core.plan.Step;
import dev.slipway.core.text.Resources;
import dev.slipway.doctor.graph.Cause;
import dev.slipway.hosts.observe.Api;
import dev.slipway.hosts.observe.Site;
import dev.slipway.kube.client.Query;
import dev.slipway.kube.object.Resource;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Says why a build's wait goes on: a host that is gone, a program that keeps ending, a pod that
 * cannot start. All waits share one look at each host, which is taken only now and then.
 */
final class BuildDoctor implements Diagnoser {
  private static final String CRASHES = Resources.text(BuildDoctor.class, "crashes.sh");
  private static final Duration TIMEOUT = Duration.ofSeconds(30);

  /** A healthy start is over in about this time, and has better uses for the processor. */
  private static final Duration PAUSE = Duration.ofSeconds(6);

  private record Look(long nanos, List<Cause> causes) {}

  private final Site site;
  private final Api api;
  private final List<Task> tasks;
  private final Map<String, Look> looks = new ConcurrentHashMap<>();

  BuildDoctor(Site site, Api api, List<Task> tasks) {
    this.site = site;
    this.api = api;
    this.tasks = tasks;
  }

  @Override
  public List<Cause> diagnose(Step waiting) throws InterruptedException {
    ClusterSpec spec = site.inventory().spec();
    Task.Work work =
        tasks.stream()
            .filter(task -> task.id().equals(waiting.id()))
            .findFirst()
            .orElseThrow()
            .work();
    List<Host> hosts =
        switch (work) {
          case Task.Work.Mark(Host host) -> List.of(host);
          case Task.Work.AwaitKubelet(Host host) -> List.of(host);
          case Task.Work.AwaitControllers(Host host) -> List.of(host);
          case Task.Work.AwaitEtcd _ -> spec.etcdHosts();
          case Task.Work.AwaitServer _, Task.Work.AwaitAnyServer _, Task.Work.Install _ ->
              spec.hosts().stream()
                  .filter(host -> host.has(Role.CONTROL_PLANE) || host.has(Role.ETCD))
                  .toList();
          case Task.Work.AwaitNodes _,
              Task.Work.AwaitDns _,
              Task.Work.Stage _,
              Task.Work.Converge _,
              Task.Work.Register _ ->
              spec.hosts();
        };
    List<Cause> causes = new ArrayList<>();
    Together.each(hosts, host -> lookAt(host.name(), this::examine))
        .orFail()
        .values()
        .forEach(causes::addAll);
    if (work instanceof Task.Work.AwaitNodes || work instanceof Task.Work.AwaitDns) {
      causes.addAll(
          lookAt(
              "",
              _ ->
                  StuckPods.in(
                      api.client()
                          .list(Resource.PODS, Query.ALL.where("status.phase!=Succeeded")))));
    }
    return causes;
  }

  /** Only a fresh look may end a wait: a step may have mended since what an older one saw. */
  private List<Cause> lookAt(String subject, Together.Work<String, List<Cause>> examination)
      throws InterruptedException {
    Look last = looks.computeIfAbsent(subject, _ -> new Look(System.nanoTime(), List.of()));
    if (System.nanoTime() - last.nanos() < PAUSE.toNanos()
        || !looks.replace(subject, last, new Look(System.nanoTime(), last.causes()))) {
      return last.causes().stream().map(cause -> Cause.passing(cause.finding())).toList();
    }
    List<Cause> causes = examination.doFor(subject);
    // Once one wait has met a lasting cause, the others need not sit out the pause.
    boolean grave = causes.stream().anyMatch(Cause::lasting);
    looks.put(subject, new Look(System.nanoTime() - (grave ? PAUSE.toNanos() : 0), causes));
    return causes;
  }

  private List<Cause> examine(String host) throws InterruptedException {
    String[] changes =
        tasks.stream()
            .filter(
                task ->
                    task.work() instanceof Task.Work.Converge(Host on, _) && on.name().equals(host))
            .map(Task::id)
            .toArray(String[]::new);
    try {
      return Crashes.in(host, site.shell(host).run(CRASHES, TIMEOUT).out(), changes);
    } catch (Failure lost) {
      return lost.findings().stream()
          .map(
              finding ->
                  finding.code().matches("host-(lost|unreachable)")
                      ? Cause.lasting(finding)
                      : Cause.passing(finding))
          .toList();
    }
  }
}
