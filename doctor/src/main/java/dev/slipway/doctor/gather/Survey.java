package dev.slipway.doctor.gather;

import dev.slipway.doctor.evidence.Evidence;
import dev.slipway.doctor.evidence.Kinds;
import dev.slipway.doctor.evidence.Ref;
import dev.slipway.doctor.gather.Lister.Depth;
import dev.slipway.doctor.gather.Lister.Order;
import dev.slipway.doctor.gather.Lister.Result;
import dev.slipway.doctor.gather.secrets.Redactor;
import dev.slipway.doctor.gather.secrets.Scrubber;
import dev.slipway.doctor.gather.trees.Trees;
import dev.slipway.doctor.view.Cluster;
import dev.slipway.kube.client.KubeClient;
import dev.slipway.kube.object.KubeObject;
import dev.slipway.kube.object.Resource;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** One pass over a cluster: the usual kinds, then the kinds and the logs that those point to. */
final class Survey {
  private static final int MOST_TERMINATING = 10;

  private final KubeClient client;
  private final Served served;
  private final Set<String> interest;
  private final Limits limits;
  private final Trees trees = new Trees();
  private final Redactor redactor = new Redactor();
  private final List<Result> results = new ArrayList<>();

  Survey(KubeClient client, Served served, Set<String> interest, Limits limits) {
    this.client = client;
    this.served = served;
    this.interest = interest;
    this.limits = limits;
  }

  Evidence addTo(Evidence start, List<Resource> more, String ownNamespace)
      throws InterruptedException {
    List<Resource> kinds = served.among(Stream.concat(Kinds.ALL.stream(), more.stream()).toList());
    Set<String> fallback = interest.isEmpty() ? Set.of(ownNamespace) : interest;
    list(lister(limits.objects()), kinds.stream().flatMap(this::orders).toList(), fallback);
    Cluster cluster = new Cluster(start.withListings(listings()));
    if (limits.thorough()) {
      Lister lister = lister(limits.extras());
      List<Resource> custom =
          served.custom(cluster).stream().filter(kind -> !isListed(kind, "")).toList();
      list(
          lister,
          custom.stream().map(kind -> new Order(kind, "", Depth.SAMPLE)).toList(),
          fallback);
      list(lister(limits.extras()), remains(cluster), fallback);
    }
    redactor.redact(results.stream().flatMap(result -> result.items().stream()).toList());
    Scrubber scrubber = redactor.scrubber();
    Evidence evidence =
        start
            .withListings(listings())
            .withGaps(
                Gaps.of(results, interest).stream()
                    .map(
                        gap ->
                            new Evidence.Gap(
                                gap.what(), scrubber.scrub(gap.why()), gap.fix(), gap.blinding()))
                    .toList());
    return new LogReader(new Calls(client, limits.extras().dividedBy(2), limits.extras()), scrubber)
        .addTo(evidence, LogChoice.of(cluster, interest, limits));
  }

  private Lister lister(Duration time) {
    Duration silence = Collections.min(List.of(limits.silence(), time));
    return new Lister(new Calls(client, silence, time), trees, redactor);
  }

  private Stream<Order> orders(Resource kind) {
    if (!limits.thorough() && kind.equals(Kinds.CRD)) {
      return Stream.empty();
    }
    return limits.thorough() || interest.isEmpty() || !kind.namespaced()
        ? Stream.of(new Order(kind, "", Depth.WHOLE))
        : interest.stream().map(namespace -> new Order(kind, namespace, Depth.WHOLE));
  }

  /** What the user may not list everywhere is tried again in single namespaces. */
  private void list(Lister lister, List<Order> orders, Set<String> fallback)
      throws InterruptedException {
    List<Result> first = lister.list(orders);
    results.addAll(first);
    results.addAll(
        lister.list(
            first.stream()
                .filter(result -> result.missed(Miss.Reason.FORBIDDEN))
                .map(Result::order)
                .filter(order -> order.kind().namespaced() && order.namespace().isEmpty())
                .flatMap(
                    order ->
                        fallback.stream().map(it -> new Order(order.kind(), it, order.depth())))
                .toList()));
  }

  /** Whatever is left in namespaces that are being deleted, since its finalizers hold them. */
  private List<Order> remains(Cluster cluster) {
    return cluster.all(Kinds.NAMESPACE).stream()
        .filter(KubeObject::terminating)
        .map(KubeObject::name)
        .sorted(Comparator.comparing(namespace -> !interest.contains(namespace)))
        .limit(MOST_TERMINATING)
        .flatMap(
            namespace ->
                served.namespaced().stream()
                    .filter(kind -> !isListed(kind, namespace))
                    .map(kind -> new Order(kind, namespace, Depth.METADATA)))
        .toList();
  }

  private boolean isListed(Resource kind, String namespace) {
    String name = Ref.kindOf(kind.kind());
    return results.stream()
        .filter(result -> result.miss().isEmpty())
        .map(Result::listing)
        .anyMatch(
            listing ->
                listing.kind().equals(name)
                    && (listing.namespace().isEmpty() || listing.namespace().equals(namespace)));
  }

  private List<Evidence.Listing> listings() {
    return results.stream()
        .filter(result -> result.miss().isEmpty() || !result.items().isEmpty())
        .map(Result::listing)
        .toList();
  }
}
