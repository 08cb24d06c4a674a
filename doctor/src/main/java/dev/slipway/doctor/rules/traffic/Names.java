package dev.slipway.doctor.rules.traffic;

import dev.slipway.core.json.Json;
import dev.slipway.core.text.Prose;
import dev.slipway.core.text.Spelling;
import dev.slipway.doctor.evidence.Kinds;
import dev.slipway.doctor.evidence.Ref;
import dev.slipway.doctor.graph.Cause;
import dev.slipway.doctor.view.Cluster;
import dev.slipway.doctor.view.Workload;
import dev.slipway.kube.object.KubeObject;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** Finds names that the cluster's DNS has no record for. */
final class Names {
  private final Cluster cluster;
  private final Directory directory;

  Names(Cluster cluster) {
    this.cluster = cluster;
    directory = Directory.of(cluster);
  }

  Optional<Cause> check(FailedCall call) {
    Address address = call.address();
    if (address.isIp() || address.isLoopback() || !call.failure().allowsBadLookup()) {
      return Optional.empty();
    }
    return call.service()
        .map(
            service ->
                wrongDomain(call)
                    .or(() -> deadAlias(call, service))
                    .or(() -> new Members(cluster, call, service).check()))
        .orElseGet(() -> unknown(call));
  }

  private Optional<Cause> wrongDomain(FailedCall call) {
    String host = call.address().host();
    int svc = host.indexOf(".svc.");
    List<String> domains = directory.domains();
    String used = svc < 0 ? "" : host.substring(svc + ".svc.".length());
    // Resolvers also report the attempts that they made with each search domain appended.
    if (used.isEmpty()
        || used.equals("clusterset.local")
        || domains.isEmpty()
        || domains.stream().anyMatch(domain -> (used + ".").startsWith(domain + "."))) {
      return Optional.empty();
    }
    return Optional.of(
        Cause.of(
            "wrong-cluster-domain",
            call.client(),
            "%s, but the cluster domain is %s (in CoreDNS's Corefile), not %s, so the name does not resolve."
                .formatted(call.sentence(), domains.getFirst(), used),
            "Use %s.svc.%s in %s."
                .formatted(host.substring(0, svc), domains.getFirst(), call.setting())));
  }

  private Optional<Cause> deadAlias(FailedCall call, KubeObject service) {
    String target = Json.text(service.spec().path("externalName")).replaceFirst("\\.$", "");
    if (target.isEmpty()) {
      return Optional.empty();
    }
    Ref ref = Ref.of(service);
    return aliasFault(call, new Address("", target, 0))
        .map(
            fault ->
                Cause.of(
                    "external-name-dead",
                    ref,
                    "%s is of type ExternalName and points to %s, %s. That breaks calls from %s."
                        .formatted(ref, target, fault, call.client()),
                    "Set spec.externalName to a full DNS name that exists, with `kubectl edit %s`."
                        .formatted(ref.arguments())));
  }

  private Optional<String> aliasFault(FailedCall call, Address target) {
    if (target.isIp()) {
      return Optional.of(
          "an IP address, which DNS takes for a name (an address needs an EndpointSlice instead)");
    }
    String namespace = call.pod().namespace();
    if (target.host().contains(".svc.")) {
      Ref meant = directory.readings(target, namespace).stream().findFirst().orElse(call.client());
      return cluster.lacks(meant)
          ? Optional.of(
              "but %s does not exist%s"
                  .formatted(
                      meant, substitute(meant).map(it -> " (there is " + it + ")").orElse("")))
          : Optional.empty();
    }
    if (directory.service(target, namespace).isPresent()) {
      return Optional.of("which is not fully qualified: no search domain is added to it");
    }
    return call.failure() == Failure.LOOKUP && isDnsUp()
        ? Optional.of("which does not resolve")
        : Optional.empty();
  }

  private boolean isDnsUp() {
    return directory.dns().filter(dns -> Backends.areMissing(cluster, dns)).isEmpty();
  }

  private Optional<Cause> unknown(FailedCall call) {
    Address address = call.address();
    List<Ref> readings = directory.readings(address, call.pod().namespace());
    if (readings.isEmpty() || !readings.stream().allMatch(cluster::lacks) || isAliased(call)) {
      return Optional.empty();
    }
    Ref meant = isMember(address) ? readings.getLast() : readings.getFirst();
    Optional<Ref> other = substitute(meant);
    if (!isInternal(call, meant, other.isPresent())) {
      return Optional.empty();
    }
    Optional<Cause> cause = other.map(it -> misnamed(call, meant, it));
    // Of several settings, one may be unused; only a log or an init container shows that it is not.
    return call.named() || call.container().init() || call.failure() == Failure.LOOKUP
        ? cause.or(() -> Optional.of(absent(call, meant)))
        : cause;
  }

  private static boolean isMember(Address address) {
    return address.labels().size() == 2 && address.labels().getFirst().matches(".*-\\d+");
  }

  private static boolean isAliased(FailedCall call) {
    return call.address().host().equals(call.pod().object().name())
        || Json.items(call.pod().spec().path("hostAliases"))
            .anyMatch(
                alias -> Json.strings(alias.path("hostnames")).contains(call.address().host()));
  }

  /** Whether the name is meant for the cluster, unlike example.com. */
  private boolean isInternal(FailedCall call, Ref meant, boolean hasSubstitute) {
    List<String> labels = call.address().labels();
    return labels.size() == 1
        || labels.contains("svc")
        || isMember(call.address())
        || cluster.get(Ref.of(Kinds.NAMESPACE, meant.namespace())).isPresent()
        || (hasSubstitute
            && directory.named(meant.name()).stream()
                .anyMatch(
                    it ->
                        Spelling.nearest(meant.namespace(), List.of(it.namespace())).isPresent()));
  }

  /** One of a like name in that namespace, or else one of the same name in another. */
  private Optional<Ref> substitute(Ref meant) {
    List<String> names =
        cluster.in(Kinds.SERVICE, meant.namespace()).stream().map(KubeObject::name).toList();
    List<KubeObject> namesakes = directory.named(meant.name());
    return Spelling.nearest(meant.name(), names)
        .or(
            () ->
                names.stream()
                    .filter(
                        it -> it.endsWith("-" + meant.name()) || meant.name().startsWith(it + "-"))
                    .findFirst())
        .map(name -> Ref.of(Kinds.SERVICE, meant.namespace(), name))
        .or(
            () ->
                namesakes.stream()
                    .max(
                        Comparator.comparingInt(
                            it -> sharedStart(it.namespace(), meant.namespace())))
                    .map(Ref::of));
  }

  private static int sharedStart(String first, String second) {
    return Arrays.mismatch(first.toCharArray(), second.toCharArray());
  }

  private Cause misnamed(FailedCall call, Ref meant, Ref other) {
    String hint;
    if (other.namespace().equals(meant.namespace())) {
      hint = "The nearest name there is " + other.name() + ".";
    } else {
      hint =
          "It is in namespace "
              + other.namespace()
              + (call.address().labels().size() == 1
                  ? ", and a short name resolves only in the pod's own namespace."
                  : ".");
    }
    String member = isMember(call.address()) ? call.address().labels().getFirst() + "." : "";
    return Cause.of(
            "service-name-wrong",
            call.client(),
            "%s, but %s does not exist, so the name does not resolve in DNS. %s"
                .formatted(call.sentence(), meant, hint),
            "Use %s%s.%s.svc in %s, or create %s."
                .formatted(member, other.name(), other.namespace(), call.setting(), meant))
        .about(meant.toString());
  }

  private Cause absent(FailedCall call, Ref meant) {
    List<String> names =
        cluster.in(Kinds.SERVICE, meant.namespace()).stream().map(KubeObject::name).toList();
    Optional<Workload> unexposed =
        directory.workloadsIn(meant.namespace()).stream()
            .filter(
                it ->
                    it.object().name().equals(meant.name())
                        || Json.text(it.object().spec().path("serviceName")).equals(meant.name()))
            .findFirst();
    boolean headless = unexposed.filter(it -> it.ref().is(Kinds.STATEFUL_SET)).isPresent();
    String hint =
        cluster.lacks(Ref.of(Kinds.NAMESPACE, meant.namespace()))
            ? "There is no namespace " + meant.namespace() + " either."
            : "Services in that namespace: " + Prose.list(names) + ".";
    return Cause.of(
            "service-missing",
            meant,
            "%s, but %s does not exist, so the name does not resolve in DNS. %s%s"
                .formatted(
                    call.sentence(),
                    meant,
                    hint,
                    unexposed
                        .map(it -> " " + it.ref() + " needs a Service of that name.")
                        .orElse("")),
            "Create %s%s, or correct the name in %s."
                .formatted(
                    meant,
                    headless
                        ? " as a headless Service (clusterIP: None) for the StatefulSet's serviceName"
                        : "",
                    call.setting()))
        .passing();
  }
}
