package dev.slipway.fleet.maintenance;

import static java.util.Objects.requireNonNull;

import dev.slipway.core.finding.Failure;
import dev.slipway.core.finding.Finding;
import dev.slipway.core.plan.StepContext;
import dev.slipway.core.plan.Wait;
import dev.slipway.core.text.Prose;
import dev.slipway.fleet.join.Side;
import dev.slipway.kube.client.ApiException;
import dev.slipway.kube.client.KubeClient;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.Supplier;

/**
 * Waits on a hub that may be away for a while, since it may run in the cluster being upgraded.
 *
 * @param hub is asked at each look, and throws a {@link Failure} while the hub does not serve
 */
record Vigil(Supplier<KubeClient> hub, Duration timeout, StepContext step) {
  /** Returns what is still open. */
  interface Look {
    List<String> at(KubeClient hub) throws InterruptedException;
  }

  /** What a look has found still open, or else why the hub could not be asked. */
  private record Seen(List<String> open, boolean answered) {}

  /**
   * Looks until nothing is open. A look may also write; a conflict makes it begin again.
   *
   * @return what was still open when the time was up
   * @throws Failure if the hub did not answer then
   */
  List<String> until(String what, Look look) throws InterruptedException {
    AtomicReference<Seen> last =
        new AtomicReference<>(new Seen(List.of("it does not answer"), false));
    try {
      step.await(
          new Wait(
              what,
              timeout,
              () -> {
                Seen seen = ask(look);
                last.set(seen);
                return sighting(seen);
              }));
      return List.of();
    } catch (Failure failure) {
      if (!failure.findings().getLast().code().equals("wait-deadline")) {
        throw failure;
      }
      Seen seen = requireNonNull(last.get());
      if (seen.answered()) {
        return seen.open();
      }
      throw new Failure(
          Finding.error(
                  "hub-away",
                  "hub",
                  "Waited %s for %s, but the hub does not answer."
                      .formatted(Prose.span(timeout), what),
                  "Run `slipway doctor` on the cluster that it runs in, then the same command again.")
              .withEvidence(seen.open()),
          failure);
    }
  }

  /** For writes, which are open only while the hub is away. */
  void insist(String what, Consumer<KubeClient> calls) throws InterruptedException {
    List<String> open =
        until(
            what,
            client -> {
              calls.accept(client);
              return List.of();
            });
    if (!open.isEmpty()) {
      throw new Failure(
          Finding.error(
                  "hub-failing",
                  "hub",
                  "Waited %s for %s.".formatted(Prose.span(timeout), what),
                  "Run the same command again.")
              .withEvidence(open));
    }
  }

  private Seen ask(Look look) throws InterruptedException {
    KubeClient client;
    try {
      client = hub.get();
    } catch (Failure away) {
      if (away.findings().getFirst().code().equals("hub-unauthorized")) {
        throw away;
      }
      return new Seen(List.of(away.getMessage()), false);
    }
    try {
      return new Seen(look.at(client), true);
    } catch (ApiException e) {
      if (e.status() == 403 || e.status() == 422) {
        throw new Failure(Side.HUB.explain(client, e), e);
      }
      return new Seen(List.of(e.getMessage()), e.conflict());
    }
  }

  private static Wait.Sighting sighting(Seen seen) {
    List<String> open = seen.open();
    if (open.isEmpty()) {
      return Wait.Sighting.READY;
    }
    return Wait.Sighting.notYet(
        !seen.answered()
            ? "the hub is away"
            : open.getFirst() + (open.size() > 1 ? ", and " + (open.size() - 1) + " more" : ""));
  }
}
