package dev.slipway.components.platform;

import dev.slipway.components.catalogue.Resolution;
import dev.slipway.components.engine.Choices;
import dev.slipway.components.engine.Engine;
import dev.slipway.components.engine.Proposal;
import dev.slipway.components.engine.Workshop;
import dev.slipway.components.stack.Stack;
import dev.slipway.components.stack.Target;
import dev.slipway.core.finding.Finding;
import dev.slipway.core.text.Secret;
import dev.slipway.kube.object.KubeObject;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * A stack that can be made only once its cluster is known. A cluster may have several, in order.
 */
public interface Demand {
  /** The {@link Stack#owner}. */
  String owner();

  Resolution resolve(Target target);

  /** The user's own, which no plan may show. */
  List<Secret> secrets();

  /** Whether it wants no component on any cluster, and so can only remove. */
  default boolean isEmpty() {
    return false;
  }

  /** A stack that is the same on every cluster. With no components, it removes its owner's. */
  static Demand of(Stack stack) {
    return new Demand() {
      @Override
      public String owner() {
        return stack.owner();
      }

      @Override
      public Resolution resolve(Target target) {
        return new Resolution(stack.components(), List.of());
      }

      @Override
      public List<Secret> secrets() {
        return List.of();
      }
    };
  }

  /** Resolves, renders and plans for the engine's cluster. It changes nothing. */
  default Offer propose(Engine engine, Choices choices) throws InterruptedException {
    Resolution resolution = resolve(engine.target(owner()));
    Stack stack = new Stack(owner(), resolution.components());
    List<Finding> findings = new ArrayList<>(resolution.findings());
    findings.replaceAll(finding -> finding.unless(choices.accepted()));
    if (findings.stream().anyMatch(Finding::isError)) {
      return new Offer(stack, findings, Optional.empty());
    }
    Proposal proposal = engine.propose(stack, choices, secrets());
    findings.addAll(proposal.findings());
    return new Offer(stack, findings, Optional.of(proposal));
  }

  /**
   * Resolves and renders for a cluster that cannot be asked. There is never a proposal.
   *
   * @param nodes the planned ones; none if they are not known
   */
  default Offer rehearse(Target target, List<KubeObject> nodes, Choices choices, Workshop workshop)
      throws InterruptedException {
    Resolution resolution = resolve(target);
    Stack stack = new Stack(owner(), resolution.components());
    List<Finding> findings = new ArrayList<>(resolution.findings());
    findings.addAll(
        Engine.rehearse(stack, target.kubernetes(), nodes, choices, secrets(), workshop));
    findings.replaceAll(finding -> finding.unless(choices.accepted()));
    return new Offer(stack, findings, Optional.empty());
  }
}
