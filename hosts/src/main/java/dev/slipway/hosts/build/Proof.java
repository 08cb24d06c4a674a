package dev.slipway.hosts.build;

import dev.slipway.core.json.Json;
import dev.slipway.core.text.Prose;
import dev.slipway.kube.object.Condition;
import dev.slipway.kube.object.Key;
import dev.slipway.kube.object.KubeObject;
import java.time.Duration;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Whether a controller manager or a scheduler really runs, from one look after another.
 *
 * <p>Listening proves little: each starts its work only once it leads, which after a restart takes
 * 15 s, and may end then. So this host's process must last, and whichever leads must do a piece of
 * work and then renew its Lease. One that has led for a minute needs no such test.
 */
final class Proof {
  private static final Duration SEASONED = Duration.ofMinutes(1);

  /** For a scheduler whose Lease is unknown. It has read its settings and the cluster by then. */
  private static final Duration PAST_ITS_START = Duration.ofSeconds(10);

  /** Work that only a running leader does. */
  interface Trial {
    /** Forgets any answer so far. */
    void reset();

    boolean isPassed();
  }

  /** One process's time as the leader. */
  private record Term(String holder, String began, String renewed) {
    static Term of(KubeObject lease) {
      return new Term(
          Json.text(lease.spec().path("holderIdentity")),
          Json.text(lease.spec().path("acquireTime")),
          Json.text(lease.spec().path("renewTime")));
    }

    boolean continues(Term other) {
      return holder.equals(other.holder) && began.equals(other.began);
    }

    Duration length() {
      return Condition.instant(began)
          .flatMap(from -> Condition.instant(renewed).map(to -> Duration.between(from, to)))
          .orElse(Duration.ZERO);
    }
  }

  private final Optional<Trial> trial;
  private long pid;
  private int ends;
  private @Nullable Term term;

  /** The Lease's renewal at the first look after the trial was passed. */
  private @Nullable String renewedAtTrial;

  private boolean passed;

  Proof(Optional<Trial> trial) {
    this.trial = trial;
  }

  /** How often this host's process has been seen to end. */
  int ends() {
    return ends;
  }

  /** A clause that says what is still missing. */
  Optional<String> doubt(Optional<Listening> found, Function<Key, Optional<KubeObject>> leases) {
    long now = found.map(Listening::pid).orElse(0L);
    if (now != pid) {
      ends += pid == 0 ? 0 : 1;
      pid = now;
      begin(null);
    }
    if (found.isEmpty()) {
      return Optional.of(
          ends == 0 ? "does not listen yet" : "has ended " + Prose.count(ends, "time"));
    }
    Optional<Key> lease = found.get().lease();
    return lease.isPresent()
        ? asLeader(leases.apply(lease.get()).map(Term::of))
        : alone(found.get().age());
  }

  private Optional<String> asLeader(Optional<Term> found) {
    Term seen = found.filter(it -> !it.holder().isEmpty()).orElse(null);
    if (seen == null) {
      return Optional.of("has no leader yet");
    }
    if (term == null || !seen.continues(term)) {
      begin(seen);
    }
    if (!passed && trial.isPresent() && seen.length().compareTo(SEASONED) < 0) {
      passed = trial.get().isPassed();
      return Optional.of("has done no work yet");
    }
    renewedAtTrial = Objects.requireNonNullElse(renewedAtTrial, seen.renewed());
    return Optional.of("has no leader that renews its Lease yet")
        .filter(_ -> seen.renewed().equals(renewedAtTrial));
  }

  private Optional<String> alone(Duration age) {
    if (age.compareTo(trial.isPresent() ? SEASONED : PAST_ITS_START) >= 0 || passed) {
      return Optional.empty();
    }
    passed = trial.filter(Trial::isPassed).isPresent();
    return Optional.of("has only just started");
  }

  private void begin(@Nullable Term next) {
    term = next;
    renewedAtTrial = null;
    passed = false;
    trial.ifPresent(Trial::reset);
  }
}
