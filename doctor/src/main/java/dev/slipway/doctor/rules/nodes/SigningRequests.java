package dev.slipway.doctor.rules.nodes;

import dev.slipway.core.json.Json;
import dev.slipway.core.text.Prose;
import dev.slipway.doctor.evidence.Kinds;
import dev.slipway.doctor.evidence.Ref;
import dev.slipway.doctor.graph.Cause;
import dev.slipway.doctor.graph.Notes;
import dev.slipway.doctor.graph.Rule;
import dev.slipway.doctor.graph.Symptom;
import dev.slipway.doctor.view.Cluster;
import dev.slipway.doctor.view.Times;
import dev.slipway.kube.object.KubeObject;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** Kubelets that wait for a certificate. */
final class SigningRequests implements Rule {
  private static final String SERVING = "kubernetes.io/kubelet-serving";
  private static final String CLIENT = "kubernetes.io/kube-apiserver-client-kubelet";

  @Override
  public void examine(Cluster cluster, Notes notes) {
    for (String signer : List.of(CLIENT, SERVING)) {
      Map<String, List<KubeObject>> byAsker =
          cluster.all(Kinds.SIGNING_REQUEST).stream()
              .filter(request -> Json.text(request.spec().path("signerName")).equals(signer))
              .sorted(Comparator.comparing(Times::created))
              .collect(
                  Collectors.groupingBy(
                      request -> Json.text(request.spec().path("username")),
                      TreeMap::new,
                      Collectors.toList()));
      byAsker
          .entrySet()
          .removeIf(
              asker ->
                  cluster.lacks(node(asker.getKey()))
                      && asker.getKey().startsWith("system:node:")
                      && signer.equals(SERVING));
      byAsker.values().removeIf(requests -> !waits(cluster, requests));
      if (!byAsker.isEmpty()) {
        notes.cause(cause(signer, byAsker));
      }
    }
  }

  private static Ref node(String user) {
    return Ref.of(Kinds.NODE, user.replaceFirst("^system:node:", ""));
  }

  /** A kubelet asks again and again, so all requests since the last decided one count. */
  private static boolean waits(Cluster cluster, List<KubeObject> oldestFirst) {
    return oldestFirst.reversed().stream()
        .takeWhile(request -> request.status().path("conditions").isEmpty())
        .anyMatch(request -> cluster.since(Times.created(request)).compareTo(Symptom.PATIENCE) > 0);
  }

  private static Cause cause(String signer, Map<String, List<KubeObject>> byAsker) {
    String names =
        byAsker.values().stream()
            .limit(6)
            .map(requests -> Prose.shell(requests.getLast().name()))
            .collect(Collectors.joining(" "));
    return Cause.of(
            "kubelet-certificate-pending",
            Components.named(signer),
            "Nobody approves the CertificateSigningRequests of %s for %s. %s"
                .formatted(
                    Prose.list(byAsker.keySet()),
                    signer,
                    signer.equals(SERVING)
                        ? "Without a serving certificate, `kubectl logs`, `kubectl exec` and metrics fail on those nodes."
                        : "Without a client certificate, a kubelet cannot join, or is locked out when its old one expires."),
            "If they are your nodes': `kubectl certificate approve %s`. %s"
                .formatted(
                    names,
                    signer.equals(SERVING)
                        ? "Kubernetes never approves these itself, so run an approver or turn off the kubelet's serverTLSBootstrap."
                        : "kube-controller-manager does so itself for those bound to the nodeclient and selfnodeclient ClusterRoles."))
        .warning()
        .always()
        .passing();
  }
}
