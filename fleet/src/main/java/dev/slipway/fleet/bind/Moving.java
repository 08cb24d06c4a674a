package dev.slipway.fleet.bind;

import dev.slipway.core.text.Prose;
import dev.slipway.fleet.api.policy.Placement;
import dev.slipway.fleet.api.work.Binding;
import dev.slipway.fleet.api.work.Target;
import dev.slipway.fleet.binding.Moves;
import dev.slipway.fleet.failover.Anchors;
import dev.slipway.fleet.failover.Eviction;
import dev.slipway.fleet.failover.Failback;
import dev.slipway.fleet.failover.Homecoming;
import dev.slipway.fleet.failover.Lending;
import dev.slipway.fleet.failover.Relief;
import dev.slipway.fleet.failover.Shares;
import dev.slipway.fleet.failover.Terrain;
import dev.slipway.fleet.failover.Verdict;
import dev.slipway.fleet.kinds.Kinds;
import dev.slipway.fleet.place.Request;
import dev.slipway.fleet.place.Scheduler;
import dev.slipway.kube.control.Events;
import dev.slipway.kube.object.Condition;
import dev.slipway.kube.object.KubeObject;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A binding's clusters after the moves that the hub makes unasked: one at a time, the most urgent
 * first. Each is stored, and comes back as a change, before the next is judged.
 *
 * @param verdicts on each kind of move, up to the one that is made
 */
record Moving(Placing placing, Moves moves, List<Verdict> verdicts) {
  /** Room may come free with no event that this workload hears of. */
  private static final Duration WHILE_STUCK = Duration.ofSeconds(15);

  static Moving decide(Situation situation, Settings settings) {
    Moving moving = judge(situation, settings);
    return new Moving(
        moving.placing,
        moving.moves.withClaimsOn(moving.claimsOn(situation, settings)),
        moving.verdicts);
  }

  static Moving staying(Situation situation) {
    return new Moving(
        Placing.stored(situation),
        situation.existing().map(Moves::of).orElse(Moves.NONE),
        List.of());
  }

  Moving saying(@Nullable Condition scheduled) {
    return new Moving(
        new Placing(placing.clusters(), placing.appliedPlacement(), placing.notes(), scheduled),
        moves,
        verdicts);
  }

  /** A Job's share of completions cannot change, so its other clusters cannot make up for one. */
  static Verdict vetted(Function<Request, Verdict> judge, Request request, KubeObject template) {
    Verdict verdict = judge.apply(request);
    if (verdict instanceof Verdict.Move move
        && Scheduler.divides(request)
        && Kinds.of(template.kind()).hasFixedShares(template)
        && move.to().targets().stream().anyMatch(target -> request.runsOn(target.name()))) {
      return new Verdict.Stay(
          Shares.names(request.current()),
          "its completions are divided among its clusters, and cannot be divided anew",
          false);
    }
    return verdict;
  }

  private static Moving judge(Situation situation, Settings settings) {
    Placement placement = settings.placement();
    Moves moves = remembered(situation, placement);
    Terrain terrain = situation.terrain(settings, moves);
    Placing placing = Placing.decide(situation, settings, terrain);
    KubeObject template = situation.template();
    if (situation.afresh()) {
      moves = moves.withHandover(Shares.handover(situation.targets(), placing.clusters()));
    } else if (!placing.clusters().equals(situation.targets())) {
      moves = moves.withHandover(null);
    }
    if (placement == null
        || placing.scheduled() == null
        || !placing.scheduled().holds()
        || Kinds.of(template.kind()).finished(template)) {
      return new Moving(placing, moves, List.of());
    }
    Request request = situation.request(placement, placing.clusters(), placing.notes(), false);
    Moves present = moves;
    Moves undisturbed = moves.withHandover(null);
    List<Function<Request, Verdict>> kinds =
        List.of(
            it -> new Eviction(it, terrain, undisturbed).judge(),
            it ->
                new Lending(
                        it,
                        terrain,
                        undisturbed,
                        template,
                        new Anchors(placement, settings.failover(), settings.suspension()))
                    .judge(),
            it -> new Homecoming(it, terrain, present).judge(),
            it -> new Relief(it, terrain, undisturbed).judge(),
            it -> new Failback(it, terrain, undisturbed).judge());
    List<Verdict> verdicts = new ArrayList<>();
    for (Function<Request, Verdict> kind : kinds) {
      verdicts.add(vetted(kind, request, template));
      if (verdicts.getLast() instanceof Verdict.Move move) {
        return new Moving(
            placing.movedTo(move.to(), situation.now()),
            unlessHome(move.moves(), move.to().targets(), situation),
            verdicts);
      }
    }
    moves = new Homecoming(request, terrain, moves).remembered();
    return new Moving(placing, unlessHome(moves, placing.clusters(), situation), verdicts);
  }

  Optional<Verdict.Move> move() {
    return verdicts.stream()
        .filter(Verdict.Move.class::isInstance)
        .map(Verdict.Move.class::cast)
        .findFirst();
  }

  /** How soon time alone may change a verdict. */
  Optional<Duration> patience(Instant now) {
    return verdicts.stream()
        .<Duration>flatMap(
            verdict ->
                switch (verdict) {
                  case Verdict.Later(Instant at) -> Stream.of(Duration.between(now, at));
                  case Verdict.Stay _ -> Stream.of(WHILE_STUCK);
                  case Verdict.Settled _, Verdict.Move _ -> Stream.empty();
                })
        .min(Comparator.naturalOrder());
  }

  /** Call it once the binding is stored. */
  void tell(Events events, KubeObject template) {
    for (Verdict verdict : verdicts) {
      if (verdict instanceof Verdict.Move move) {
        events.inform(template, "Moved", move.message());
      } else if (verdict instanceof Verdict.Stay stay && !stay.covered()) {
        events.warn(
            template,
            "MoveBlocked",
            "It stays on %s: %s.".formatted(Prose.list(stay.on()), stay.why()));
      }
    }
  }

  /** A fresh placement owes nothing to the past, and an edited one only what was lent. */
  private static Moves remembered(Situation situation, @Nullable Placement placement) {
    Binding binding = situation.existing().orElse(null);
    if (binding == null || situation.afresh()) {
      return Moves.NONE;
    }
    Moves stored = Moves.of(binding);
    if (!Objects.equals(placement, binding.spec().placement())) {
      return Moves.NONE.withLoan(placement == null ? null : stored.loan());
    }
    Moves.Handover handover = stored.handover();
    return stored
        .withAvoided(
            stored.avoided().stream()
                .filter(each -> each.untilEpochSecond() > situation.now().getEpochSecond())
                .toList())
        .withHandover(handover == null || isOver(handover, situation) ? null : handover);
  }

  private static boolean isOver(Moves.Handover handover, Situation situation) {
    return situation
        .posted()
        .filter(entry -> handover.equals(Moves.of(entry.workload().binding()).handover()))
        .filter(entry -> new Vitals(entry).healthy(handover.to()))
        .isPresent();
  }

  /** This outlasts edits of the placement, which the claims' own bindings may hear of first. */
  private List<String> claimsOn(Situation situation, Settings settings) {
    if (!settings.propagateDeps()
        || situation.reading().dependencies().stream()
            .noneMatch(needed -> Kinds.holdsData(needed.servedKind()))) {
      return List.of();
    }
    List<String> leaving =
        move().isPresent() || situation.afresh() ? Shares.names(situation.targets()) : List.of();
    return Stream.concat(
            situation.existing().stream().flatMap(binding -> Moves.of(binding).claimsOn().stream()),
            leaving.stream())
        .filter(
            name -> situation.isMember(name) && !Shares.names(placing.clusters()).contains(name))
        .distinct()
        .sorted()
        .toList();
  }

  private static Moves unlessHome(Moves moves, List<Target> targets, Situation situation) {
    boolean home =
        moves.home().stream()
            .map(Target::name)
            .filter(situation::isMember)
            .allMatch(name -> targets.stream().anyMatch(target -> target.name().equals(name)));
    return home ? moves.withHome(List.of(), "") : moves;
  }
}
