package dev.slipway.console.exam;

import dev.slipway.components.engine.Inventory;
import dev.slipway.console.watch.Upsets;
import dev.slipway.console.watch.Watches;
import dev.slipway.core.finding.Failure;
import dev.slipway.core.text.Prose;
import dev.slipway.doctor.Doctor;
import dev.slipway.doctor.evidence.Evidence;
import dev.slipway.doctor.way.Way;
import dev.slipway.fleet.doctor.Concern;
import dev.slipway.fleet.doctor.Examination;
import dev.slipway.fleet.doctor.HubDoctor;
import dev.slipway.fleet.door.ClusterProxy;
import dev.slipway.kube.client.ApiException;
import dev.slipway.kube.client.Call;
import dev.slipway.kube.client.Endpoint;
import dev.slipway.kube.client.KubeClient;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Examines one place, as the user. It never takes up the hub's credentials for a member. */
public record Examiner(Endpoint hub, Way way, String ownNamespace) {
  private static final Logger LOG = LoggerFactory.getLogger(Examiner.class);
  private static final Duration PATIENCE = Duration.ofSeconds(15);

  Exam examine(String place, Watches watches, Exam last) throws InterruptedException {
    Examination examination = new Examination(way, watches.rights().namespaces()).throughProxy();
    try {
      return place.equals(Upsets.HUB)
          ? new Exam(
              Instant.now(),
              false,
              "",
              causes(examination.of(hub, ownNamespace), watches),
              "",
              List.of())
          : ofMember(place, examination, watches);
    } catch (ApiException e) {
      return e.status() == 403 && !place.equals(Upsets.HUB)
          ? Exam.NONE.thenMissed(
              "You may not enter it. That takes `get` on `clusters/proxy` on the hub, and a role on the member.")
          : last.thenMissed("It could not be read: " + Prose.quote(e.getMessage()));
    } catch (Failure e) {
      return last.thenMissed(e.getMessage());
    } catch (RuntimeException e) {
      LOG.error("An examination failed", e);
      return last.thenMissed("Slipway did not expect this: " + e);
    }
  }

  private Exam ofMember(String name, Examination examination, Watches watches)
      throws InterruptedException {
    try (KubeClient member = new KubeClient(ClusterProxy.of(hub, name), way.network())) {
      member.bytes(Call.get("/version").within(PATIENCE));
      List<Exam.Cause> causes = causes(examination.within(member, ownNamespace), watches);
      try {
        return new Exam(Instant.now(), false, "", causes, "", Inventory.of(member));
      } catch (ApiException e) {
        String why =
            e.status() == 403
                ? "You may not read them. That takes `list` on the member's Secrets, where Helm keeps its records, and `get` on its workloads."
                : "They could not be read: " + Prose.quote(e.getMessage());
        return new Exam(Instant.now(), false, "", causes, why, List.of());
      }
    }
  }

  private static List<Exam.Cause> causes(Evidence evidence, Watches watches) {
    Map<String, String> rows = new HashMap<>();
    watches.workloads().forEach((id, row) -> rows.put(row.subject(), id));
    return new HubDoctor(Doctor.general())
        .diagnose(evidence).in(watches.rights().namespaces()).verdicts().stream()
            .map(
                verdict -> {
                  Concern concern = Concern.of(verdict);
                  return Exam.Cause.of(
                      verdict.finding(),
                      concern.objects().stream().map(rows::get).filter(Objects::nonNull).toList(),
                      List.copyOf(concern.members()));
                })
            .toList();
  }
}
