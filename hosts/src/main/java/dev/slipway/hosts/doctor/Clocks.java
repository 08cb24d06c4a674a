package dev.slipway.hosts.doctor;

import dev.slipway.core.text.Prose;
import dev.slipway.doctor.graph.Cause;
import dev.slipway.doctor.graph.Notes;
import dev.slipway.doctor.graph.Rule;
import dev.slipway.doctor.view.Cluster;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;

/** A host whose clock differs from the other hosts'. */
final class Clocks implements Rule {
  /** etcd complains from one second on. */
  private static final Duration NOTICEABLE = Duration.ofSeconds(2);

  /** kubeadm dates certificates back by this much, so beyond it new ones are not valid yet. */
  private static final Duration HARMFUL = Duration.ofMinutes(5);

  @Override
  public void examine(Cluster cluster, Notes notes) {
    List<Reading.Clock> clocks =
        Machine.all(cluster).stream()
            .flatMap(it -> it.read().stream())
            .map(Reading::clock)
            .toList();
    // The one that most others agree with; between equals, the operator's own clock decides.
    clocks.stream()
        .min(
            Comparator.comparingLong(
                    (Reading.Clock clock) ->
                        clocks.stream().filter(other -> isOff(other, clock)).count())
                .thenComparingLong(clock -> Math.abs(clock.atLeast())))
        .ifPresent(
            usual ->
                Machine.eachRead(
                    cluster,
                    (machine, reading) -> {
                      if (isOff(reading.clock(), usual)) {
                        notes.cause(cause(machine, lead(reading.clock(), usual)));
                      }
                    }));
  }

  private static boolean isOff(Reading.Clock clock, Reading.Clock usual) {
    return lead(clock, usual).abs().compareTo(NOTICEABLE) > 0;
  }

  /**
   * The least difference that the bounds allow, so that a slow connection is never taken for one.
   */
  private static Duration lead(Reading.Clock clock, Reading.Clock usual) {
    return Duration.ofMillis(
        Math.max(0, clock.atLeast() - usual.atMost())
            + Math.min(0, clock.atMost() - usual.atLeast()));
  }

  private static Cause cause(Machine machine, Duration lead) {
    Cause cause =
        Cause.of(
                "clock-skew",
                machine.ref(),
                "The clock of %s is %s %s the other hosts', so it misjudges certificates, tokens and leases."
                    .formatted(
                        machine.name(),
                        Prose.span(lead),
                        lead.isNegative() ? "behind" : "ahead of"),
                "On %s, run `timedatectl set-ntp true`, and see that it reaches its time servers."
                    .formatted(machine.name()))
            .always()
            .passing();
    return lead.abs().compareTo(HARMFUL) > 0 ? cause.explains(machine.ref()) : cause.warning();
  }
}
