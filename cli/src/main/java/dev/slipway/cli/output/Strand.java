package dev.slipway.cli.output;

import dev.slipway.cli.output.Plans.Change;
import dev.slipway.core.finding.Failure;
import dev.slipway.core.finding.Finding;
import dev.slipway.core.plan.Progress;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;

/**
 * The report of one cluster's run, among others that go on at once. The run is the usual one, on a
 * thread of its own: it observes, shows its plan and asks. Its first question holds it until {@link
 * #release}, so that all clusters' plans can be shown and agreed to as one.
 */
public final class Strand extends Report {
  private final Report whole;
  private final String name;
  private final UnaryOperator<Finding> wording;
  private final Plans plans;
  private final List<Change> planned = new CopyOnWriteArrayList<>();
  private final List<String> lines = new CopyOnWriteArrayList<>();
  private final CountDownLatch arrived = new CountDownLatch(1);
  private final CountDownLatch released = new CountDownLatch(1);
  private volatile boolean asked;
  private boolean agreed;

  public Strand(Report whole, String name) {
    this(whole, name, UnaryOperator.identity());
  }

  /** The function words its findings for the whole. */
  public Strand(Report whole, String name, UnaryOperator<Finding> wording) {
    super(whole);
    this.wording = wording;
    this.whole = whole;
    this.name = name;
    plans = new HeldPlans();
  }

  /** Returns once the run has asked, or ended. */
  public List<Change> awaitPlan() throws InterruptedException {
    arrived.await();
    return planned();
  }

  /** All that it showed before it asked. */
  public List<Change> planned() {
    return List.copyOf(planned);
  }

  /** Answers its first question with yes. To say no, interrupt it. */
  public void release() {
    released.countDown();
  }

  public boolean hasAsked() {
    return asked;
  }

  public boolean isReleased() {
    return released.getCount() == 0;
  }

  /** The run is over. */
  public void end() {
    arrived.countDown();
    screen().showPart(name, "");
  }

  /** Its results, which wait here so as not to cut into the other clusters' live lines. */
  public List<String> lines() {
    return List.copyOf(lines);
  }

  @Override
  public Plans plans() {
    return plans;
  }

  @Override
  public synchronized void add(Finding finding) {
    super.add(finding);
    // Most files call their hosts alike.
    whole.add(
        wording.apply(
            finding.subject().equals(name) || finding.position() != null
                ? finding
                : finding.about(name + "/" + finding.subject())));
  }

  @Override
  public void line(String text) {
    lines.add(named(text));
  }

  @Override
  public void note(String text) {
    whole.note(named(text));
  }

  @Override
  public void tell(String text) {
    note(text);
  }

  @Override
  public synchronized void showFindings() {}

  @Override
  public boolean ask(String question) {
    awaitRelease();
    synchronized (whole.plans()) {
      whole.showFindings();
      return screen().undisturbed(() -> whole.ask(named(question)));
    }
  }

  @Override
  public Progress progress() {
    return new StrandProgress(screen(), name);
  }

  private String named(String text) {
    return text.startsWith(name + " ") || text.startsWith(name + ":") ? text : name + ": " + text;
  }

  private void awaitRelease() {
    asked = true;
    arrived.countDown();
    try {
      released.await();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new Failure(
          Finding.error(
              "interrupted", name, "Nothing was changed.", "Run it again; that is always safe."),
          e);
    }
  }

  /**
   * Gathers the first plan. A later one, of what could not be known then, is shown and asked about
   * by itself.
   */
  private final class HeldPlans extends Plans {
    HeldPlans() {
      super(Strand.this);
    }

    @Override
    public void show(String cluster, List<Change> changes, Consumer<String> print) {
      List<Change> own =
          changes.stream()
              .map(
                  it ->
                      new Change(
                          name + "/" + it.id(),
                          it.subject().equals(name) ? name : name + "/" + it.subject(),
                          it.description(),
                          it.objects(),
                          it.step(),
                          it.removal()))
              .toList();
      if (arrived.getCount() > 0) {
        planned.addAll(own);
      } else if (!own.isEmpty()) {
        synchronized (whole.plans()) {
          whole.plans().show(name, own, whole::note);
        }
      }
    }

    @Override
    public void confirm(String cluster, boolean yes) {
      awaitRelease();
      if (agreed && !yes && !ask("Go on?")) {
        throw new Failure(
            Finding.error(
                "not-confirmed",
                name,
                "The rest of its changes were not made.",
                "Answer yes, or add --yes."));
      }
      agreed = true;
    }
  }
}
