package dev.slipway.components.engine;

import static java.util.Objects.requireNonNull;

import dev.slipway.core.finding.Finding;
import dev.slipway.core.plan.Diagnoser;
import dev.slipway.core.plan.Step;
import dev.slipway.core.plan.StepContext;
import dev.slipway.core.plan.Wait;
import dev.slipway.doctor.Doctor;
import dev.slipway.doctor.evidence.Evidence;
import dev.slipway.doctor.evidence.Ref;
import dev.slipway.doctor.gather.Collector;
import dev.slipway.doctor.graph.Cause;
import dev.slipway.doctor.graph.Diagnosis;
import dev.slipway.doctor.view.Cluster;
import dev.slipway.kube.client.KubeClient;
import dev.slipway.kube.object.KubeObject;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;

/**
 * Asks the doctor why a release's objects are not healthy. All waits share one look at the cluster,
 * which is taken only now and then.
 */
final class WaitDoctor implements Diagnoser {
  /** A healthy start is over in about this time, and has better uses for the processor. */
  private static final Duration PAUSE = Duration.ofSeconds(6);

  /**
   * A cause must hold this long to end a wait: an operator may be about to make what is missing.
   */
  private static final Duration PROOF = Duration.ofSeconds(12);

  private final KubeClient client;
  private final Map<String, Task> tasks = new HashMap<>();
  private final Set<String> namespaces = new TreeSet<>(Set.of("kube-system"));
  private final Map<String, List<KubeObject>> awaited = new ConcurrentHashMap<>();
  private final Map<String, Long> waitingSince = new ConcurrentHashMap<>();
  private final Map<List<String>, Long> seenSince = new HashMap<>();
  private Diagnosis diagnosis = new Diagnosis(List.of());
  private Cluster cluster = new Cluster(Evidence.at(Instant.EPOCH));
  private long looked = System.nanoTime();

  WaitDoctor(KubeClient client, List<Task> tasks) {
    this.client = client;
    for (Task task : tasks) {
      this.tasks.put(task.id(), task);
      awaited.put(task.id(), task.work().objects());
      task.work().objects().stream()
          .map(KubeObject::namespace)
          .filter(name -> !name.isEmpty())
          .forEach(namespaces::add);
    }
  }

  /** The step's context, through which this hears of each wait's start: one step may have many. */
  Watched watching(String id, StepContext step, Mask mask) {
    return new Watched() {
      @Override
      public void focus(List<KubeObject> objects) {
        awaited.put(id, objects);
      }

      @Override
      public void status(String text) {
        step.status(text);
      }

      @Override
      public void report(Finding finding) {
        step.report(finding);
      }

      @Override
      public void await(Wait wait) throws InterruptedException {
        waitingSince.put(id, System.nanoTime());
        step.await(mask.over(wait));
      }
    };
  }

  @Override
  public List<Cause> diagnose(Step waiting) throws InterruptedException {
    long since = requireNonNull(waitingSince.get(waiting.id()));
    if (System.nanoTime() - since < PAUSE.toNanos()) {
      return List.of();
    }
    Set<Ref> refs =
        awaited.getOrDefault(waiting.id(), List.of()).stream()
            .map(Ref::of)
            .collect(Collectors.toSet());
    synchronized (this) {
      if (System.nanoTime() - looked >= PAUSE.toNanos()) {
        look();
      }
      return concerning(refs).stream().map(verdict -> causeOf(verdict, since)).toList();
    }
  }

  private void look() throws InterruptedException {
    long began = System.nanoTime();
    Evidence evidence = new Collector(client).glance(namespaces, List.of());
    diagnosis = Doctor.general().diagnose(evidence);
    cluster = new Cluster(evidence);
    Set<List<String>> present =
        diagnosis.verdicts().stream()
            .filter(Diagnosis.Verdict::lasting)
            .map(WaitDoctor::identity)
            .collect(Collectors.toSet());
    seenSince.keySet().retainAll(present);
    present.forEach(identity -> seenSince.putIfAbsent(identity, began));
    looked = began;
  }

  /** Those that harm the objects, or a workload that an operator has made of one. */
  private List<Diagnosis.Verdict> concerning(Set<Ref> refs) {
    return diagnosis
        .about(
            ref ->
                refs.contains(ref)
                    || cluster.get(ref).flatMap(cluster::owner).filter(refs::contains).isPresent())
        .verdicts();
  }

  private Cause causeOf(Diagnosis.Verdict verdict, long waitBegan) {
    // What was wrong before this wait began, it may be about to mend.
    long firstSeen = Math.max(seenSince.getOrDefault(identity(verdict), looked), waitBegan);
    if (looked - firstSeen < PROOF.toNanos()) {
      return Cause.passing(verdict.finding());
    }
    return verdict.inWait(
        tasks.values().stream()
            .filter(Task::isChange)
            .filter(
                task ->
                    task.work().objects().stream()
                        .anyMatch(
                            object ->
                                Ref.of(object).toString().equals(verdict.finding().subject())))
            .map(Task::id)
            .toArray(String[]::new));
  }

  private static List<String> identity(Diagnosis.Verdict verdict) {
    return List.of(verdict.finding().code(), verdict.finding().subject());
  }
}
