package dev.slipway.components.operator;

import dev.slipway.components.catalogue.Builder;
import dev.slipway.components.catalogue.Catalogue;
import dev.slipway.components.catalogue.Resolution;
import dev.slipway.components.engine.Choices;
import dev.slipway.components.engine.Engine;
import dev.slipway.components.engine.Outcome;
import dev.slipway.components.engine.Proposal;
import dev.slipway.components.engine.Workshop;
import dev.slipway.components.platform.Platform;
import dev.slipway.components.stack.Stack;
import dev.slipway.core.finding.Failure;
import dev.slipway.core.finding.Finding;
import dev.slipway.kube.client.ApiException;
import dev.slipway.kube.client.KubeClient;
import dev.slipway.kube.control.Events;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Takes the cluster to what is stored in it, one run at a time. */
final class Runs {
  private static final Logger LOG = LoggerFactory.getLogger(Runs.class);

  private final KubeClient client;
  private final Workshop workshop;
  private final Events events;
  private final String identity;
  private final Catalogue builtIn = Catalogue.builtIn();
  private final Holds holds = new Holds();
  private String lastNote = "";
  private volatile boolean checking;

  Runs(KubeClient client, Workshop workshop, Events events, String identity) {
    this.client = client;
    this.workshop = workshop;
    this.events = events;
    this.identity = identity;
  }

  /** Whether the current run has planned, and found nothing to change. */
  boolean isOnlyChecking() {
    return checking;
  }

  Optional<Duration> nextRetry() {
    return holds.nextEnd(Instant.now());
  }

  /** Returns false if something failed that time may mend. */
  boolean run() throws InterruptedException {
    if (Engine.runsKubeSphere(client)) {
      note("KubeSphere runs in this cluster, so its ClusterConfiguration is left to it.");
      return true;
    }
    // Read under the lock, since an apply stores its document while it holds that.
    try (var _ = Engine.lockAs(client, identity, other -> note("Waiting for " + other + "."))) {
      Optional<Stored> stored = Stored.read(client);
      if (stored.isEmpty()) {
        note("There is no ClusterConfiguration " + Stored.CONFIGURATION + ". All stays as it is.");
        return true;
      }
      lastNote = "";
      StatusWriter status = new StatusWriter(client, events, stored.get().configuration());
      return converge(stored.get(), status);
    } finally {
      checking = false;
    }
  }

  private boolean converge(Stored stored, StatusWriter status) throws InterruptedException {
    try {
      return attempt(stored, status);
    } catch (Failure failure) {
      status.write(Statement.refused(failure.findings()), failure.findings());
    } catch (ApiException e) {
      if (e.unreachable() || Thread.currentThread().isInterrupted()) {
        throw e;
      }
      List<Finding> refusal =
          List.of(
              Finding.error(
                  "api-refused",
                  "API server",
                  "The API server refused the operator: " + e.getMessage() + ".",
                  "Mend what it names."));
      status.write(Statement.refused(refusal), refusal);
    }
    return false;
  }

  private boolean attempt(Stored stored, StatusWriter status) throws InterruptedException {
    Annotations annotations = Annotations.read(stored.configuration());
    Choices choices = annotations.choices();
    Catalogue catalogue = builtIn.withTexts(stored.entries().orElseThrow(Runs::noCatalogue));
    Platform platform = Platform.read(catalogue, stored.configuration().json());
    List<Finding> findings = new ArrayList<>();
    admit(findings, choices, annotations.findings(), platform.findings());
    Engine engine = new Engine(client, workshop);
    boolean ours = annotations.builder() == Builder.SLIPWAY || engine.providesStorage();
    Resolution resolution = (ours ? platform.builtBySlipway() : platform).resolve(engine.target());
    admit(findings, choices, resolution.findings());

    Proposal proposal =
        engine.propose(
            new Stack(Stack.PLATFORM, resolution.components()),
            choices,
            platform.secrets(),
            holds.paused(stored.digest(), Instant.now()));
    checking = proposal.changes().isEmpty();
    Narrator narrator = new Narrator(status, proposal);
    Outcome outcome = engine.apply(proposal, narrator);
    if (Thread.interrupted()) {
      // The calls that the interrupt broke are no failures of the components.
      throw new InterruptedException();
    }
    checking = false;
    Outcome told = holds.record(outcome, narrator.changed(), Instant.now());
    findings.addAll(told.findings());
    status.write(Statement.of(resolution.components(), told), findings);
    return outcome.findings().stream().noneMatch(Finding::isError);
  }

  @SafeVarargs
  private static void admit(List<Finding> all, Choices choices, List<Finding>... more) {
    for (List<Finding> findings : more) {
      findings.forEach(finding -> all.add(finding.unless(choices.accepted())));
    }
    if (all.stream().anyMatch(Finding::isError)) {
      throw new Failure(all);
    }
  }

  /** To go on with the built-in entries alone would remove the user's own components. */
  private static Failure noCatalogue() {
    return new Failure(
        Finding.error(
            "catalogue-missing",
            Stored.CATALOGUE.toString(),
            "The ConfigMap %s, which holds your catalogue entries, is gone."
                .formatted(Stored.CATALOGUE),
            "Run `slipway apply` again, or make an empty ConfigMap of that name if you have none."));
  }

  private void note(String text) {
    if (!text.equals(lastNote)) {
      lastNote = text;
      LOG.info("{}", text);
    }
  }
}
