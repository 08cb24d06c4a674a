package dev.slipway.fleet.claim;

import dev.slipway.fleet.api.policy.PropagationPolicy;
import dev.slipway.fleet.api.policy.ResourceSelector;
import dev.slipway.kube.object.Kind;
import dev.slipway.kube.object.KubeObject;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;

/**
 * Picks the one policy that governs a template. A claim stays with its holder for as long as that
 * exists and matches, unless another policy preempts it.
 */
public final class Claims {
  /** Why a policy governs a template, or does not. */
  public record Verdict(PropagationPolicy policy, boolean chosen, String reason) {}

  private Claims() {}

  /**
   * The policy that holds the claim from now on. Choosing again with it as holder gives the same.
   *
   * @param holderUid the {@code metadata.uid} of the policy that has held the claim so far
   */
  public static Optional<Claim> choose(
      KubeObject template, List<PropagationPolicy> candidates, Optional<String> holderUid) {
    List<Bid> bids = bids(template, candidates);
    return winner(bids, holder(bids, holderUid))
        .map(bid -> new Claim(bid.policy(), bid.selector()));
  }

  /** A verdict on every policy that selects the template's kind: the chosen, then by name. */
  public static List<Verdict> explain(
      KubeObject template, List<PropagationPolicy> candidates, Optional<String> holderUid) {
    List<Bid> bids = bids(template, candidates);
    Optional<Bid> holder = holder(bids, holderUid);
    Optional<Bid> winner = winner(bids, holder);
    List<Verdict> verdicts = new ArrayList<>();
    for (PropagationPolicy policy : candidates) {
      if (!selectorsOfKind(policy, template).isEmpty()) {
        verdicts.add(
            Bid.of(policy, template)
                .map(bid -> judge(bid, winner.orElseThrow(), holder))
                .orElseGet(() -> new Verdict(policy, false, whyNoMatch(policy, template))));
      }
    }
    verdicts.sort(
        Comparator.comparing((Verdict verdict) -> !verdict.chosen())
            .thenComparing(verdict -> verdict.policy().object().key()));
    return List.copyOf(verdicts);
  }

  private static List<Bid> bids(KubeObject template, List<PropagationPolicy> candidates) {
    return candidates.stream()
        .flatMap(policy -> Bid.of(policy, template).stream())
        .sorted(Bid.BEST_FIRST)
        .toList();
  }

  private static Optional<Bid> holder(List<Bid> bids, Optional<String> holderUid) {
    return holderUid.flatMap(uid -> bids.stream().filter(bid -> bid.uid().equals(uid)).findFirst());
  }

  /** Whoever could preempt the best preemptor would rank before it, so one round settles it. */
  private static Optional<Bid> winner(List<Bid> bids, Optional<Bid> holder) {
    return bids.stream()
        .filter(bid -> holder.map(bid::preempts).orElse(true))
        .findFirst()
        .or(() -> holder);
  }

  private static Verdict judge(Bid bid, Bid winner, Optional<Bid> holder) {
    boolean chosen = bid.uid().equals(winner.uid());
    return new Verdict(bid.policy(), chosen, chosen ? whyWon(bid, holder) : whyLost(bid, winner));
  }

  private static String whyWon(Bid winner, Optional<Bid> holder) {
    String matches = "it matches by " + winner.matchedBy();
    if (holder.isEmpty()) {
      return matches + ", and no policy ranks before it";
    }
    Bid before = holder.orElseThrow();
    return before.uid().equals(winner.uid())
        ? matches + " and holds the claim"
        : "%s and preempts %s: %s"
            .formatted(matches, before.policy(), winner.advantageOver(before));
  }

  private static String whyLost(Bid bid, Bid winner) {
    if (Bid.BEST_FIRST.compare(winner, bid) < 0) {
      return "%s ranks before it: %s".formatted(winner.policy(), winner.advantageOver(bid));
    }
    return "%s holds the claim; to take it, this policy needs %spreemption: Always"
        .formatted(winner.policy(), bid.couldPreempt(winner) ? "" : "a higher priority and ");
  }

  private static String whyNoMatch(PropagationPolicy policy, KubeObject template) {
    if (policy.object().terminating()) {
      return "it is being deleted";
    }
    if (!Bid.reaches(policy, template)) {
      return "it reaches only objects in namespace " + policy.object().namespace();
    }
    return selectorsOfKind(policy, template).stream()
        .map(selector -> selectsInstead(selector, template))
        .distinct()
        .collect(Collectors.joining(", or ", "it selects only ", ""));
  }

  private static String selectsInstead(ResourceSelector selector, KubeObject template) {
    if (!selector.namespace().isEmpty() && !selector.namespace().equals(template.namespace())) {
      return "namespace " + selector.namespace();
    }
    return selector.name().isEmpty() ? "other labels" : "the name " + selector.name();
  }

  private static List<ResourceSelector> selectorsOfKind(
      PropagationPolicy policy, KubeObject template) {
    Kind kind = template.kind();
    return policy.spec().resourceSelectors().stream()
        .filter(selector -> selector.kind().equals(kind.name()))
        .filter(selector -> selector.selectedKind().group().equals(kind.group()))
        .toList();
  }
}
