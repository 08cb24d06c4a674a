package dev.slipway.fleet.bind;

import dev.slipway.fleet.api.FleetResources;
import dev.slipway.fleet.api.cluster.Cluster;
import dev.slipway.fleet.api.failure.FleetSettings;
import dev.slipway.fleet.api.policy.Placement;
import dev.slipway.fleet.api.work.Binding;
import dev.slipway.fleet.api.work.BindingSpec;
import dev.slipway.fleet.api.work.Target;
import dev.slipway.fleet.binding.Moves;
import dev.slipway.fleet.binding.Notes;
import dev.slipway.fleet.failover.Anchors;
import dev.slipway.fleet.failover.Eviction;
import dev.slipway.fleet.failover.Failback;
import dev.slipway.fleet.failover.Homecoming;
import dev.slipway.fleet.failover.Lending;
import dev.slipway.fleet.failover.Notice;
import dev.slipway.fleet.failover.Outlook;
import dev.slipway.fleet.failover.Shares;
import dev.slipway.fleet.failover.Terms;
import dev.slipway.fleet.failover.Terrain;
import dev.slipway.fleet.failover.Verdict;
import dev.slipway.fleet.kinds.Kinds;
import dev.slipway.fleet.place.Decision;
import dev.slipway.fleet.place.Request;
import dev.slipway.fleet.policy.Inert;
import dev.slipway.kube.client.KubeClient;
import dev.slipway.kube.object.Condition;
import dev.slipway.kube.object.Key;
import dev.slipway.kube.object.KubeObject;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** What the binder will make of a stored binding, for those who have only the hub's API. */
public record Forecast(
    Binding binding,
    KubeObject template,
    List<Cluster> clusters,
    FleetSettings settings,
    Instant now,
    Surroundings surroundings) {

  /** For a workload that no quota, group or override bears on. */
  public Forecast(
      Binding binding,
      KubeObject template,
      List<Cluster> clusters,
      FleetSettings settings,
      Instant now) {
    this(binding, template, clusters, settings, now, Surroundings.NONE);
  }

  public static FleetSettings settingsOf(KubeClient hub) {
    return hub.get(FleetResources.SETTINGS, Key.of(FleetSettings.NAME))
        .map(FleetSettings::of)
        .orElse(FleetSettings.DEFAULTS);
  }

  public Terms terms() {
    return Terms.of(binding.spec().placement(), binding.spec().failover(), settings);
  }

  public Optional<Notice> noticeFrom(String cluster) {
    return terrain().noticeFrom(cluster);
  }

  public Verdict eviction() {
    Verdict verdict =
        judged(request -> new Eviction(request, terrain(), Moves.of(binding)).judge());
    return whyFixed()
        .filter(_ -> !(verdict instanceof Verdict.Settled))
        .<Verdict>map(
            why ->
                new Verdict.Stay(
                    binding.spec().clusters().stream().map(Target::name).toList(), why, false))
        .orElse(verdict);
  }

  public Verdict failback() {
    return whyFixed().isPresent()
        ? Verdict.SETTLED
        : judged(request -> new Failback(request, terrain(), Moves.of(binding)).judge());
  }

  /** Why no maintenance moves the workload, if its policy says so. That needs no template. */
  public static Optional<String> anchoredByPolicy(Binding binding) {
    return anchorsOf(binding).flatMap(Anchors::inPolicy);
  }

  /** Whether it leaves the clusters under maintenance. For one that is on them. */
  public Verdict lending() {
    Anchors anchors = anchorsOf(binding).orElse(null);
    return anchors == null
        ? Verdict.SETTLED
        : anchors
            .of(template, Notes.of(binding).divided())
            .or(this::whyFixed)
            .map(this::staying)
            .orElseGet(
                () ->
                    judged(
                        request ->
                            new Lending(request, terrain(), Moves.of(binding), template, anchors)
                                .judge()));
  }

  /** Whether it returns to the clusters whose maintenance is over. */
  public Verdict homecoming() {
    return whyFixed()
        .map(this::staying)
        .orElseGet(
            () -> judged(request -> new Homecoming(request, terrain(), Moves.of(binding)).judge()));
  }

  private Verdict staying(String why) {
    return new Verdict.Stay(Shares.names(binding.spec().clusters()), why, true);
  }

  private static Optional<Anchors> anchorsOf(Binding binding) {
    Settings own = Settings.of(binding.spec());
    return Optional.ofNullable(own.placement())
        .map(placement -> new Anchors(placement, own.failover(), own.suspension()));
  }

  /** Why the binder makes no move at all. */
  private Optional<String> whyFixed() {
    BindingSpec spec = binding.spec();
    if (!Inert.isOwnScheduler(spec.schedulerName())) {
      return Optional.of("another scheduler places it");
    }
    if (spec.suspension() != null && spec.suspension().scheduling()) {
      return Optional.of("its scheduling is suspended");
    }
    return Kinds.of(template.kind()).finished(template)
        ? Optional.of("it has finished")
        : Condition.find(binding.status().conditions(), Placing.SCHEDULED)
            .filter(scheduled -> !scheduled.holds() && !movesAtItsSize(scheduled))
            .map(Condition::message);
  }

  private boolean movesAtItsSize(Condition scheduled) {
    return scheduled.reason().equals(Decision.Unplaced.QUOTA_EXCEEDED)
        && binding.status().aggregatedStatus().stream()
            .noneMatch(member -> member.appliedMessage().startsWith(Ration.EDIT_WAITS));
  }

  private Surroundings withinQuota() {
    return Condition.find(binding.status().conditions(), Placing.SCHEDULED)
            .filter(this::movesAtItsSize)
            .isPresent()
        ? surroundings.withAtMost(binding.spec().clusters().size())
        : surroundings;
  }

  private Verdict judged(Function<Request, Verdict> judge) {
    Placement placement = binding.spec().placement();
    return placement == null
        ? Verdict.SETTLED
        : Moving.vetted(
            judge, withinQuota().request(template, binding, placement, clusters), template);
  }

  private Terrain terrain() {
    return new Terrain(
        clusters,
        terms(),
        Outlook.of(settings, clusters, now),
        Moves.of(binding),
        binding.spec().gracefulEvictionTasks());
  }
}
