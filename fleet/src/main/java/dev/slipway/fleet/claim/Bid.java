package dev.slipway.fleet.claim;

import dev.slipway.fleet.api.policy.PropagationPolicy;
import dev.slipway.fleet.api.policy.PropagationSpec.Preemption;
import dev.slipway.fleet.api.policy.ResourceSelector;
import dev.slipway.fleet.api.policy.ResourceSelector.Match;
import dev.slipway.kube.object.KubeObject;
import java.util.Comparator;
import java.util.Locale;
import java.util.Optional;

/** A policy that matches a template, and how it compares with others that do. */
record Bid(PropagationPolicy policy, ResourceSelector selector, Match match) {
  static final Comparator<Bid> BEST_FIRST =
      Comparator.comparing(Bid::clusterWide)
          .thenComparing(Bid::priority, Comparator.reverseOrder())
          .thenComparing(Bid::match, Comparator.reverseOrder())
          .thenComparing(bid -> bid.policy.object().name());

  static Optional<Bid> of(PropagationPolicy policy, KubeObject template) {
    if (policy.object().terminating() || !reaches(policy, template)) {
      return Optional.empty();
    }
    return policy.spec().resourceSelectors().stream()
        .map(selector -> new Bid(policy, selector, selector.match(template)))
        .filter(bid -> bid.match != Match.NONE)
        .max(Comparator.comparing(Bid::match));
  }

  static boolean reaches(PropagationPolicy policy, KubeObject template) {
    return policy.clusterWide() || policy.object().namespace().equals(template.namespace());
  }

  boolean clusterWide() {
    return policy.clusterWide();
  }

  int priority() {
    return policy.spec().priority();
  }

  String uid() {
    return policy.object().uid();
  }

  boolean preempts(Bid holder) {
    return policy.spec().preemption() == Preemption.ALWAYS && couldPreempt(holder);
  }

  /** Whether {@code preemption: Always} is all that this policy needs to take the claim. */
  boolean couldPreempt(Bid holder) {
    return clusterWide() == holder.clusterWide()
        ? priority() > holder.priority()
        : holder.clusterWide();
  }

  /** Why this bid ranks before the other, in words. */
  String advantageOver(Bid other) {
    if (clusterWide() != other.clusterWide()) {
      return "a PropagationPolicy comes before every ClusterPropagationPolicy";
    }
    if (priority() != other.priority()) {
      return "its priority %d is above %d".formatted(priority(), other.priority());
    }
    return match == other.match
        ? "its name sorts first"
        : "a match by %s is closer than one by %s".formatted(matchedBy(), other.matchedBy());
  }

  String matchedBy() {
    return match.name().toLowerCase(Locale.ROOT);
  }
}
