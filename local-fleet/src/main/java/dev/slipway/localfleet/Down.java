package dev.slipway.localfleet;

import dev.slipway.core.plan.Plan;
import dev.slipway.core.plan.Step;
import dev.slipway.local.Component;
import dev.slipway.local.daemon.Daemons;
import java.time.Duration;
import java.util.List;
import java.util.Set;

/** The plan that stops a fleet. It needs only the processes' records, so it works on any fleet. */
final class Down {
  private Down() {}

  static Plan plan(Daemons daemons, Set<String> running) {
    List<String> clients = running.stream().filter(name -> !isEtcd(name)).toList();
    return Plan.of(
        running.stream()
            .map(
                name ->
                    Step.of(
                            name,
                            subjectOf(name),
                            "Stop " + name,
                            _ -> daemons.stop(name, graceOf(name)))
                        .after(isEtcd(name) ? clients : List.of()))
            .toList());
  }

  /**
   * How long a process may take to end by itself. Only etcd has anything to save, and an API server
   * would spend a minute waiting for its watchers to leave.
   */
  static Duration graceOf(String process) {
    return isEtcd(process) ? Duration.ofSeconds(5) : Duration.ZERO;
  }

  private static boolean isEtcd(String process) {
    return process.endsWith(Component.ETCD.in(""));
  }

  private static String subjectOf(String process) {
    return process.split("-", 2)[0];
  }
}
