package dev.slipway.doctor.rules.lifecycle;

import dev.slipway.core.json.Json;
import dev.slipway.core.text.Prose;
import dev.slipway.doctor.evidence.Kinds;
import dev.slipway.doctor.evidence.Ref;
import dev.slipway.doctor.graph.Cause;
import dev.slipway.doctor.graph.Notes;
import dev.slipway.doctor.graph.Rule;
import dev.slipway.doctor.view.Cluster;
import dev.slipway.doctor.view.LastWords;
import dev.slipway.doctor.view.Pod;
import dev.slipway.doctor.view.StoredCertificate;
import dev.slipway.kube.object.KubeObject;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;

/** Certificates in Secrets that pods mount or Ingresses serve. Unused ones are left alone. */
final class Certificates implements Rule {
  private static final Duration NOTICE = Duration.ofDays(14);

  /** Issuers renew with a third of the lifetime to go, so a tenth means that they have not. */
  private static final int LAST_PART = 10;

  private static final Pattern TLS_TROUBLE =
      Pattern.compile("(?i)x509|certificate|\\b(?:tls|ssl)\\b");
  private static final Pattern WRONG_NAME =
      Pattern.compile("certificate is valid for [^\"]{1,2000}?, not ([\\w.-]{1,253})");
  private static final Pattern OUT_OF_DATE = Pattern.compile("(?i)expired|not yet valid");

  @Override
  public void examine(Cluster cluster, Notes notes) {
    Map<Ref, Set<Ref>> users = new TreeMap<>();
    for (Pod pod : cluster.pods().all()) {
      if (!pod.finished()) {
        StoredCertificate.mountedBy(cluster, pod)
            .forEach(
                it ->
                    users
                        .computeIfAbsent(it.secret(), _ -> new TreeSet<>())
                        .add(cluster.topOwner(pod.object())));
      }
    }
    for (KubeObject ingress : cluster.all(Kinds.INGRESS)) {
      for (JsonNode tls : ingress.spec().path("tls")) {
        StoredCertificate.in(
                cluster,
                Ref.of(Kinds.SECRET, ingress.namespace(), Json.text(tls.path("secretName"))))
            .ifPresent(
                it -> {
                  users.computeIfAbsent(it.secret(), _ -> new TreeSet<>()).add(Ref.of(ingress));
                  Json.strings(tls.path("hosts")).stream()
                      .filter(host -> !it.covers(host))
                      .findFirst()
                      .ifPresent(
                          host ->
                              notes.cause(
                                  wrongName(it, Set.of(Ref.of(ingress)), host).warning().always()));
                });
      }
    }
    Map<Pod, String> complaints = users.isEmpty() ? Map.of() : complaints(cluster);
    users.forEach(
        (secret, by) ->
            StoredCertificate.in(cluster, secret)
                .ifPresent(it -> examine(cluster, notes, it, by, complaints)));
  }

  private static Map<Pod, String> complaints(Cluster cluster) {
    Map<Pod, String> complaints = new TreeMap<>(Comparator.comparing(Pod::ref));
    for (Pod pod : cluster.pods().ailing()) {
      List<String> lines =
          pod.containers().stream()
              .flatMap(it -> LastWords.tail(cluster.log(it)).stream())
              .toList();
      if (lines.stream().anyMatch(line -> TLS_TROUBLE.matcher(line).find())) {
        complaints.put(pod, String.join("\n", lines));
      }
    }
    return complaints;
  }

  private static void examine(
      Cluster cluster,
      Notes notes,
      StoredCertificate certificate,
      Set<Ref> users,
      Map<Pod, String> complaints) {
    Ref secret = certificate.secret();
    Optional<String> lapse = certificate.lapse(cluster.now());
    Duration left = Duration.between(cluster.now(), certificate.end());
    if (lapse.isPresent()) {
      notes.cause(
          Cause.of(
                  StoredCertificate.LAPSED,
                  secret,
                  "The TLS certificate in %s, used by %s, %s, so clients reject it."
                      .formatted(secret, Prose.list(users), lapse.get()),
                  certificate.renewal())
              .explains(secret)
              .explains(
                  complaints.entrySet().stream()
                      .filter(
                          it ->
                              OUT_OF_DATE.matcher(it.getValue()).find()
                                  && concerns(it.getKey(), it.getValue(), certificate))
                      .map(it -> it.getKey().ref())
                      .toList())
              .always());
    } else if (left.compareTo(NOTICE) < 0
        && left.compareTo(
                Duration.between(certificate.start(), certificate.end()).dividedBy(LAST_PART))
            < 0) {
      notes.cause(
          Cause.of(
                  "certificate-expiring",
                  secret,
                  "The TLS certificate in %s, used by %s, expires in %s, at %s."
                      .formatted(secret, Prose.list(users), Prose.span(left), certificate.end()),
                  certificate.renewal())
              .warning()
              .always());
    }
    complaints.forEach(
        (pod, log) -> {
          Matcher wrong = WRONG_NAME.matcher(log);
          if (wrong.find()
              && !certificate.covers(wrong.group(1))
              && !certificate.names().isEmpty()
              && wrong.group().contains("for " + String.join(", ", certificate.names()) + ",")) {
            notes.cause(wrongName(certificate, users, wrong.group(1)).explains(pod.ref()));
          }
        });
  }

  private static boolean concerns(Pod pod, String log, StoredCertificate certificate) {
    String namespace = certificate.secret().namespace();
    return pod.namespace().equals(namespace)
        || log.contains("." + namespace)
        || log.contains(certificate.end().toString())
        || certificate.names().stream().anyMatch(log::contains);
  }

  private static Cause wrongName(StoredCertificate certificate, Set<Ref> users, String host) {
    return Cause.of(
        "certificate-names",
        certificate.secret(),
        "The TLS certificate in %s, used by %s, does not match the host name %s, so clients reject it. Its DNS names (SANs) are: %s."
            .formatted(
                certificate.secret(), Prose.list(users), host, Prose.list(certificate.names())),
        "Issue it again with %s among its names, or use one of the names that it has."
            .formatted(host));
  }
}
