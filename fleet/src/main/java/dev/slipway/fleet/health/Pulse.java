package dev.slipway.fleet.health;

import dev.slipway.core.json.Json;
import dev.slipway.core.text.Sha256;
import dev.slipway.fleet.api.FleetResources;
import dev.slipway.fleet.api.cluster.Cluster;
import dev.slipway.fleet.member.Agents;
import dev.slipway.fleet.member.Members;
import dev.slipway.kube.client.ApiException;
import dev.slipway.kube.client.Call;
import dev.slipway.kube.client.KubeClient;
import dev.slipway.kube.client.Paths;
import dev.slipway.kube.control.Lease;
import dev.slipway.kube.control.Outcome;
import dev.slipway.kube.control.WorkQueue;
import dev.slipway.kube.object.Condition;
import dev.slipway.kube.object.Key;
import dev.slipway.kube.object.KubeObject;
import dev.slipway.kube.object.Resource;
import java.time.Duration;
import java.time.Instant;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/**
 * The agent's side of a heartbeat: probes its own cluster as the hub probes others, and tells the
 * hub.
 */
public final class Pulse implements AutoCloseable {
  public static final Duration BETWEEN_BEATS = Pace.USUAL.period();
  public static final Duration AFTER_A_MISS = Pace.USUAL.retry();

  private static final Duration REFRESH = Duration.ofSeconds(15);
  private static final DateTimeFormatter MICROSECONDS =
      new DateTimeFormatterBuilder().appendInstant(6).toFormatter(Locale.ROOT);

  private final String name;
  private final String holder;
  private final Members.Access member;
  private final Runnable onNews;
  private final Checkup checkup;
  private final WorkQueue<String> probes = new WorkQueue<>("probes");
  private volatile Verdict verdict = new Verdict.Pending();
  private @Nullable Cluster cluster;
  private long refreshedNanos;
  private String sent = "";

  /**
   * Does nothing until it is started.
   *
   * @param onNews hears that a beat should come early, and must do no more than queue one
   */
  public Pulse(String name, String holder, KubeClient member, Runnable onNews) {
    this.name = name;
    this.holder = holder;
    this.member = new Members.Access.Granted(member);
    this.onNews = onNews;
    checkup = new Checkup(Caller.AGENT, Pace.USUAL, onNews);
  }

  public void start() {
    probes.add(name);
    probes.start(
        1,
        _ -> {
          checkup
              .look(member, !failing())
              .ifPresent(
                  found -> {
                    boolean news = found.getClass() != verdict.getClass();
                    verdict = found;
                    if (news) {
                      onNews.run();
                    }
                  });
          return Outcome.again(checkup.pause());
        });
  }

  /** Whether the cluster has been found unwell, and not well since. */
  public boolean failing() {
    return verdict instanceof Verdict.Unwell;
  }

  /**
   * Renews the Lease, after the report if that has changed. One thread at a time beats.
   *
   * @param working false while the agent could not carry out a Work, and so must not vouch for the
   *     cluster
   * @throws ApiException if the hub does not take it
   */
  public void beat(KubeClient hub, boolean working, Instant certificateExpires) {
    Optional<String> report =
        reportOn(current(hub))
            .filter(it -> working || it.problem() != null)
            .map(it -> Json.tree(it).toString());
    if (report.isPresent() && !report.get().equals(sent)) {
      ObjectNode map = Resource.CONFIG_MAPS.blank(Agents.mailbox(name));
      map.putObject("data").put(AgentReport.FIELD, report.get());
      send(hub, Resource.CONFIG_MAPS, map);
      sent = report.get();
    }
    ObjectNode lease = Lease.LEASES.blank(Agents.mailbox(name));
    ObjectNode notes =
        lease
            .withObject("/metadata/annotations")
            .put(AgentReport.EXPIRES, Condition.timestamp(certificateExpires));
    report.ifPresent(text -> notes.put(AgentReport.DIGEST, Sha256.of(text)));
    lease
        .putObject("spec")
        .put("holderIdentity", holder)
        .put("leaseDurationSeconds", Silence.LIMIT.toSeconds())
        .put("renewTime", MICROSECONDS.format(Instant.now()));
    send(hub, Lease.LEASES, lease);
  }

  @Override
  public void close() {
    probes.close();
    checkup.close();
  }

  /** Now and then the report is read back too, in case the hub has lost it. */
  private Cluster current(KubeClient hub) {
    if (cluster == null || System.nanoTime() - refreshedNanos > REFRESH.toNanos()) {
      cluster =
          Cluster.of(
              new KubeObject(
                  hub.call(
                          Call.get(Paths.object(FleetResources.MEMBERS, Key.of(name)))
                              .within(Pace.USUAL.timeout()))
                      .asObject()));
      refreshedNanos = System.nanoTime();
      sent = storedReport(hub);
    }
    return cluster;
  }

  private String storedReport(KubeClient hub) {
    try {
      Call get = Call.get(Paths.object(Resource.CONFIG_MAPS, Agents.mailbox(name)));
      return Json.text(
          hub.call(get.within(Pace.USUAL.timeout())).path("data").path(AgentReport.FIELD));
    } catch (ApiException e) {
      if (e.unreachable()) {
        throw e;
      }
      return "";
    }
  }

  private Optional<AgentReport> reportOn(Cluster known) {
    return switch (verdict) {
      case Verdict.Pending _ -> Optional.empty();
      case Verdict.Unwell(Condition ready) ->
          Optional.of(new AgentReport(AgentReport.VERSION, "", ready, null));
      case Verdict.Well well ->
          well.source()
              .statusOf(known)
              .map(facts -> new AgentReport(AgentReport.VERSION, well.id(), null, facts));
    };
  }

  /** An apply, since only that can be allowed to create one name and no other. */
  private void send(KubeClient hub, Resource resource, ObjectNode object) {
    hub.call(
        Call.of(
                "PATCH",
                Paths.object(resource, Agents.mailbox(name))
                    + "?force=true&fieldManager="
                    + KubeClient.MANAGER)
            .body("application/apply-patch+yaml", Json.bytes(object))
            .within(Pace.USUAL.timeout()));
  }
}
