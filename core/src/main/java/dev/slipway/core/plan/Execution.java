package dev.slipway.core.plan;

import static java.util.Objects.requireNonNull;

import dev.slipway.core.finding.Failure;
import dev.slipway.core.finding.Finding;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One run of a plan. The calling thread decides what starts and what is skipped. */
final class Execution {
  private static final Logger LOG = LoggerFactory.getLogger(Execution.class);

  private final Plan plan;
  private final Progress progress;
  private final Diagnoser diagnoser;
  private final Map<String, StepResult> results = new ConcurrentHashMap<>();
  private final BlockingQueue<StepResult> finished = new LinkedBlockingQueue<>();

  Execution(Plan plan, Progress progress, Diagnoser diagnoser) {
    this.plan = plan;
    this.progress = progress;
    this.diagnoser = diagnoser;
  }

  Report run() throws InterruptedException {
    tell(() -> progress.planned(plan));
    Set<String> started = new HashSet<>();
    try (ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor()) {
      try {
        while (results.size() < plan.steps().size()) {
          for (Step step : plan.steps()) {
            if (isDue(step) && started.add(step.id())) {
              tell(() -> progress.started(step));
              threads.execute(() -> finished.add(new Running(step).perform()));
            }
          }
          settle(finished.take());
        }
      } finally {
        threads.shutdownNow();
      }
    }
    return new Report(
        plan.steps().stream().map(step -> requireNonNull(results.get(step.id()))).toList());
  }

  /** A need that ended badly has given this step a result of its own, so any result will do. */
  private boolean isDue(Step step) {
    return !results.containsKey(step.id()) && results.keySet().containsAll(step.needs());
  }

  private void settle(StepResult result) {
    enter(result);
    if (result.state() == StepResult.State.FAILED) {
      Set<String> blocked = plan.after(result.step().id());
      for (Step step : plan.steps()) {
        if (blocked.contains(step.id()) && !results.containsKey(step.id())) {
          enter(new StepResult(step, StepResult.State.SKIPPED, Duration.ZERO, List.of()));
        }
      }
    }
  }

  private void enter(StepResult result) {
    results.put(result.step().id(), result);
    LOG.info("{}: {} in {} ms", result.step().id(), result.state(), result.took().toMillis());
    tell(() -> progress.ended(result));
  }

  private synchronized void tell(Runnable news) {
    news.run();
  }

  /** A step while it runs. */
  private final class Running implements StepContext {
    private final Step step;
    private final List<Finding> findings = new CopyOnWriteArrayList<>();
    private String status = "";

    Running(Step step) {
      this.step = step;
    }

    StepResult perform() {
      long start = System.nanoTime();
      boolean completed = false;
      try {
        step.action().run(this);
        completed = findings.stream().noneMatch(Finding::isError);
      } catch (Failure failure) {
        findings.addAll(failure.findings());
      } catch (Throwable e) {
        // Even an Error must give a result, or the run would wait for this step for ever.
        LOG.info("{} threw", step.id(), e);
        findings.add(unexpected(e));
      }
      return new StepResult(
          step,
          completed ? StepResult.State.DONE : StepResult.State.FAILED,
          Duration.ofNanos(System.nanoTime() - start),
          findings);
    }

    @Override
    public synchronized void status(String text) {
      if (!text.equals(status)) {
        status = text;
        LOG.info("{}: {}", step.id(), text);
        tell(() -> progress.status(step, text));
      }
    }

    @Override
    public void report(Finding finding) {
      findings.add(finding);
    }

    @Override
    public void await(Wait wait) throws InterruptedException {
      new Waiter(wait, step, diagnoser, this::stepsToCome, this::status).await();
    }

    /** Those that can still finish while this one waits, and so not those that need it. */
    private Set<String> stepsToCome() {
      Set<String> behind = plan.after(step.id());
      return plan.steps().stream()
          .map(Step::id)
          .filter(id -> !id.equals(step.id()) && !behind.contains(id) && !results.containsKey(id))
          .collect(Collectors.toSet());
    }

    private Finding unexpected(Throwable e) {
      String cause = Objects.toString(e.getMessage(), e.getClass().getSimpleName());
      return Finding.error(
          "step-failed",
          step.subject(),
          "The step \"%s\" failed: %s.".formatted(step.description(), cause),
          "Running the same command again is safe. The log has the details.");
    }
  }
}
