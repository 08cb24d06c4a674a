package dev.slipway.hosts.build;

import dev.slipway.cluster.spec.Heritage;
import dev.slipway.cluster.spec.Host;
import dev.slipway.core.finding.Failure;
import dev.slipway.core.finding.Finding;
import dev.slipway.core.plan.StepContext;
import dev.slipway.core.plan.Wait;
import dev.slipway.core.text.Prose;
import dev.slipway.hosts.doctor.Examiner;
import dev.slipway.hosts.observe.Api;
import dev.slipway.hosts.observe.Site;
import dev.slipway.kube.client.KubeClient;
import dev.slipway.kube.object.Resource;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Pattern;

/** Waits for a {@link Proof} of one control plane's controller manager and scheduler. */
record ControllerCheck(String host, KubeClient api, Sight sight) {
  /** A start may fail once or twice while the API server settles. */
  private static final int MOST_ENDS = 3;

  private static final Resource LEASES =
      Resource.namespaced("coordination.k8s.io/v1", "Lease", "leases");

  /** That comes of a slow API server, which time may mend. */
  private static final Pattern DEPOSED =
      Pattern.compile("(?i)leader ?election lost|failed to renew lease");

  /** What can be seen only on the host. */
  interface Sight {
    List<Listening> listening() throws InterruptedException;

    /** Of a program that has ended; none while it runs. */
    List<String> lastWords(String program) throws InterruptedException;
  }

  static ControllerCheck on(Host host, Site site, Api api) {
    return new ControllerCheck(host.name(), api.clientOf(host.name()), new OverSsh(site, host));
  }

  void await(StepContext step) throws InterruptedException {
    try (Canary canary = new Canary(api, host)) {
      Map<String, Proof> proofs = new TreeMap<>();
      proofs.put(Heritage.CONTROLLER_MANAGER, new Proof(Optional.of(canary)));
      proofs.put(Heritage.SCHEDULER, new Proof(Optional.empty()));
      step.await(
          new Wait("the controller manager and the scheduler", Waits.DEADLINE, () -> look(proofs)));
    }
  }

  private Wait.Sighting look(Map<String, Proof> proofs) throws InterruptedException {
    List<Listening> all = sight.listening();
    List<String> doubts = new ArrayList<>();
    for (Map.Entry<String, Proof> each : proofs.entrySet()) {
      String program = each.getKey();
      Optional<Listening> found =
          all.stream().filter(it -> it.program().equals(program)).findFirst();
      each.getValue()
          .doubt(found, key -> api.get(LEASES, key))
          .ifPresent(doubt -> doubts.add(program + " " + doubt));
      if (found.isEmpty() && each.getValue().ends() >= MOST_ENDS) {
        refuseIfCrashing(program, each.getValue().ends());
      }
    }
    return doubts.isEmpty() ? Wait.Sighting.READY : Wait.Sighting.notYet(doubts.getFirst());
  }

  private void refuseIfCrashing(String program, int ends) throws InterruptedException {
    List<String> words = sight.lastWords(program);
    if (!words.isEmpty() && words.stream().noneMatch(DEPOSED.asPredicate())) {
      throw new Failure(
          Finding.error(
                  "controller-crashing",
                  program + " on " + host,
                  "%s on %s starts, and has ended %s in a row."
                      .formatted(program, host, Prose.count(ends, "time")),
                  "Mend what its last lines show, in the file if it is a flag, and run the same command again. More is in /var/log/pods on %s."
                      .formatted(host))
              .withEvidence(words));
    }
  }

  private record OverSsh(Site site, Host host) implements Sight {
    @Override
    public List<Listening> listening() throws InterruptedException {
      var result = site.shell(host.name()).run(Listening.SCRIPT, Waits.PROBE_TIMEOUT);
      if (!result.succeeded()) {
        throw new IllegalStateException("its processes cannot be listed");
      }
      return Listening.parse(result.out());
    }

    @Override
    public List<String> lastWords(String program) throws InterruptedException {
      return Optional.ofNullable(new Examiner(site).glance(host).reading()).stream()
          .flatMap(reading -> reading.programs().stream())
          .filter(it -> it.name().equals(program))
          .flatMap(it -> it.lastWords().stream())
          .toList();
    }
  }
}
