package dev.slipway.cli.folder;

import dev.slipway.cli.output.Causes;
import dev.slipway.cli.output.Plans.Change;
import dev.slipway.cli.output.Report;
import dev.slipway.cli.output.Strand;
import dev.slipway.fleetfile.spec.Source;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One cluster's run, on a thread of its own. It plans at once, and keeps its locks and connections
 * until it is {@link #run} or closed.
 */
public final class Build implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Build.class);

  /** The usual run for one cluster. */
  @FunctionalInterface
  interface Job {
    void run(Report report) throws InterruptedException;
  }

  private final String name;
  private final Source source;
  private final Strand strand;
  private final Thread thread;
  private volatile boolean closed;

  Build(String name, Source source, Report report, Job job) {
    this.name = name;
    this.source = source;
    strand = new Strand(report, name, Respelling::of);
    thread = Thread.ofVirtual().name(name).unstarted(() -> perform(job));
    thread.start();
  }

  private void perform(Job job) {
    try {
      job.run(strand);
    } catch (Exception | LinkageError | AssertionError | VirtualMachineError e) {
      LOG.info("The run for {} ended", name, e);
      if (!closed) {
        Causes.of(e, name).forEach(strand::add);
      }
    } finally {
      strand.end();
    }
  }

  /** Of the cluster, which a member may have another name for. */
  public String name() {
    return name;
  }

  public Source source() {
    return source;
  }

  void awaitPlan() throws InterruptedException {
    var _ = strand.awaitPlan();
  }

  public List<Change> changes() {
    return strand.planned();
  }

  /** Whether it was planned, or has run, with an error. */
  public boolean failed() {
    return strand.failed();
  }

  /**
   * Whether it has a plan. That of a {@code delete} may have errors too, for hosts that it cannot
   * reach.
   */
  boolean isPlanned() {
    return !failed() || strand.hasAsked();
  }

  /** Whether it was let go, and all went well. */
  public boolean succeeded() {
    return strand.isReleased() && !thread.isAlive() && !failed();
  }

  /** Carries out its plan, and returns whether all went well. */
  public boolean run() throws InterruptedException {
    strand.release();
    thread.join();
    return succeeded();
  }

  List<String> lines() {
    return strand.lines();
  }

  /** One that has not run lets go of its locks, and changes nothing. */
  @Override
  public void close() {
    closed = true;
    thread.interrupt();
    try {
      thread.join();
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
    }
  }
}
