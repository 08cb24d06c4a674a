package dev.slipway.doctor.fit;

import dev.slipway.kube.object.KubeObject;
import dev.slipway.kube.object.Quantity;
import dev.slipway.kube.object.Selector;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;

/** One reason why a pod cannot go to one node. */
public sealed interface Obstacle {
  /** Completes a sentence that begins with the node's name. */
  String text();

  /** The pod is meant for another node by name, as a DaemonSet's is. */
  record NotNamed(List<String> names) implements Obstacle {
    @Override
    public String text() {
      return "is not the node that the pod names";
    }
  }

  /** The node lacks a label that {@code nodeSelector} or {@code nodeAffinity} requires. */
  record Unmatched(String field, Selector.Requirement requirement) implements Obstacle {
    @Override
    public String text() {
      return "does not match %s %s".formatted(field, requirement);
    }
  }

  /** A claim's volume, or its StorageClass, cannot be used from the node. */
  record VolumeElsewhere(String claim, KubeObject source, NodeTerms where) implements Obstacle {
    @Override
    public String text() {
      return "is outside the node affinity (%s) of %s %s for claim %s"
          .formatted(where, source.kind().name(), source.name(), claim);
    }
  }

  /** Another pod uses a ReadWriteOncePod claim. */
  record ClaimInUse(String claim, KubeObject holder) implements Obstacle {
    @Override
    public String text() {
      return "cannot have the ReadWriteOncePod claim %s, which pod %s uses"
          .formatted(claim, holder.key());
    }
  }

  /** The node lacks the label by which pods are spread or kept together. */
  record NoDomain(String field, String topologyKey) implements Obstacle {
    @Override
    public String text() {
      return "has no label %s, the topologyKey of %s".formatted(topologyKey, field);
    }
  }

  /** The request exceeds what the node has even when empty. */
  record TooSmall(String resource, BigDecimal wanted, BigDecimal allocatable) implements Obstacle {
    @Override
    public String text() {
      return "has only %s %s allocatable, of %s requested"
          .formatted(Amounts.of(resource, allocatable), resource, Quantity.format(wanted));
    }
  }

  /** Other pods have requested too much of the node. */
  record Full(String resource, BigDecimal wanted, BigDecimal free, BigDecimal allocatable)
      implements Obstacle {
    @Override
    public String text() {
      return resource.equals("pods")
          ? "already runs its most of %s pods".formatted(allocatable)
          : "has only %s of %s %s free"
              .formatted(Amounts.of(resource, free), Amounts.of(resource, allocatable), resource);
    }
  }

  /** No pod that the pod must be near is in the node's domain. */
  record NoCompanion(PodTerm term) implements Obstacle {
    @Override
    public String text() {
      return "has no pod for the required podAffinity to " + term;
    }
  }

  /** The pod does not tolerate a taint. */
  record Tainted(Taint taint) implements Obstacle {
    @Override
    public String text() {
      return "has the untolerated taint " + taint;
    }
  }

  /** The node takes no new pods. */
  record Cordoned() implements Obstacle {
    @Override
    public String text() {
      return "is cordoned";
    }
  }

  /** Another pod has the host port. */
  record PortTaken(HostPort port, KubeObject holder) implements Obstacle {
    @Override
    public String text() {
      return "has hostPort %s taken by pod %s".formatted(port, holder.key());
    }
  }

  /**
   * Anti-affinity keeps the pod from another one.
   *
   * @param own whether the term is the pod's, and not the other's
   */
  record Repelled(PodTerm term, KubeObject other, boolean own) implements Obstacle {
    @Override
    public String text() {
      return "is ruled out by pod %s (%s podAntiAffinity to %s)"
          .formatted(other.key(), own ? "required" : "its required", term);
    }
  }

  /**
   * One more pod in the node's domain would exceed {@code maxSkew}.
   *
   * @param counts the matching pods in each domain that counts
   */
  record Skewed(String topologyKey, long maxSkew, long minDomains, Map<String, Integer> counts)
      implements Obstacle {
    @Override
    public String text() {
      return "would exceed maxSkew %s of the topology spread over %s"
          .formatted(maxSkew, topologyKey);
    }
  }
}
