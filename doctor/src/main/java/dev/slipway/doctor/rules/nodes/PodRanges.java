package dev.slipway.doctor.rules.nodes;

import dev.slipway.core.json.Json;
import dev.slipway.doctor.evidence.Ref;
import dev.slipway.doctor.graph.Cause;
import dev.slipway.doctor.graph.Notes;
import dev.slipway.doctor.graph.Rule;
import dev.slipway.doctor.view.Cluster;
import dev.slipway.doctor.view.Node;
import dev.slipway.doctor.view.Pod;
import java.math.BigInteger;
import java.net.InetAddress;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Nodes whose range of pod addresses is missing, or is another node's too. */
final class PodRanges implements Rule {
  private static final Pattern MISSES_RANGE =
      Pattern.compile("(?i)pod ?cidr (is )?not (assigned|available)");

  /**
   * @param bits the family and the prefix, so that a range sorts right before those within it
   */
  private record Range(String bits, String text, Node node) {}

  @Override
  public void examine(Cluster cluster, Notes notes) {
    List<Node> nodes = Node.all(cluster);
    List<Range> ranges =
        nodes.stream()
            .flatMap(PodRanges::ranges)
            .sorted(Comparator.comparing(Range::bits))
            .toList();
    Range outer = null;
    for (Range range : ranges) {
      if (outer != null && range.bits().startsWith(outer.bits())) {
        notes.cause(overlap(outer, range));
      } else {
        outer = range;
      }
    }
    for (Node node : nodes) {
      if (ranges(node).findAny().isEmpty()) {
        missing(cluster, node, !ranges.isEmpty()).ifPresent(notes::cause);
      }
    }
  }

  private static Stream<Range> ranges(Node node) {
    return Stream.concat(
            Json.strings(node.object().spec().path("podCIDRs")).stream(),
            Stream.of(Json.text(node.object().spec().path("podCIDR"))))
        .distinct()
        .flatMap(text -> bits(text).map(bits -> new Range(bits, text, node)).stream());
  }

  private static Optional<String> bits(String range) {
    int slash = range.indexOf('/');
    try {
      byte[] address = InetAddress.ofLiteral(range.substring(0, slash)).getAddress();
      String all = new BigInteger(1, address).setBit(address.length * Byte.SIZE).toString(2);
      return Optional.of(
          address.length
              + ":"
              + all.substring(0, 1 + Integer.parseInt(range.substring(slash + 1))));
    } catch (IllegalArgumentException | IndexOutOfBoundsException _) {
      return Optional.empty();
    }
  }

  private static Cause overlap(Range outer, Range inner) {
    return Cause.of(
            "pod-ranges-overlap",
            inner.node().ref(),
            "The pod range (spec.podCIDR) %s of node %s overlaps %s of node %s, so two pods can get one address, and traffic goes to the wrong node."
                .formatted(inner.text(), inner.node().name(), outer.text(), outer.node().name()),
            "A Node's range cannot be changed. Drain %s, run `kubectl delete %s`, and restart its kubelet."
                .formatted(inner.node().name(), inner.node().ref().arguments()))
        .warning()
        .always();
  }

  /** Many plugins hand out addresses of their own, so a missing range alone means nothing. */
  private static Optional<Cause> missing(Cluster cluster, Node node, boolean othersHaveOne) {
    List<Ref> asking =
        NetworkPlugin.podsOn(cluster, node.name()).stream()
            .filter(
                pod ->
                    pod.containers().stream()
                        .flatMap(it -> cluster.log(it).stream())
                        .anyMatch(line -> MISSES_RANGE.matcher(line.text()).find()))
            .map(Pod::ref)
            .toList();
    boolean usedUp =
        cluster.events(node.ref()).stream()
            .anyMatch(event -> event.reason().equals("CIDRNotAvailable"));
    boolean harmed =
        !asking.isEmpty()
            || (usedUp
                && node.lacksNetwork()
                && NetworkPlugin.podsOn(cluster, node.name()).isEmpty());
    if (!harmed) {
      return Optional.empty();
    }
    Cause cause =
        usedUp || othersHaveOne
            ? Cause.of(
                "pod-range-missing",
                node.ref(),
                "Node %s has no pod range (spec.podCIDR), which its network plugin needs: kube-controller-manager has none left to give."
                    .formatted(node.name()),
                "Widen kube-controller-manager's --cluster-cidr, or delete Nodes that are gone.")
            : Cause.of(
                "pod-range-missing",
                Components.CONTROLLER_MANAGER,
                "No node has a pod range (spec.podCIDR), which the network plugin needs: kube-controller-manager hands out none.",
                "Start kube-controller-manager with --allocate-node-cidrs=true and the plugin's range as --cluster-cidr (kubeadm's networking.podSubnet).");
    cause = cause.explains(asking).explains(node.lacksNetwork() ? List.of(node.ref()) : List.of());
    return Optional.of(usedUp ? cause : cause.passing());
  }
}
