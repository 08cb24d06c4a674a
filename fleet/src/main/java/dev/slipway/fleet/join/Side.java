package dev.slipway.fleet.join;

import dev.slipway.core.finding.Failure;
import dev.slipway.core.finding.Finding;
import dev.slipway.core.json.Json;
import dev.slipway.doctor.way.Way;
import dev.slipway.fleet.api.FleetResources;
import dev.slipway.kube.client.ApiException;
import dev.slipway.kube.client.Call;
import dev.slipway.kube.client.KubeClient;
import dev.slipway.kube.client.Paths;
import dev.slipway.kube.object.Key;
import dev.slipway.kube.object.Resource;
import java.time.Duration;
import tools.jackson.databind.node.ObjectNode;

/** The two servers of a join, and how to say that one of them is of no use. */
public enum Side {
  HUB("hub", "Start the hub with `slipway up`, or name a running one with --kubeconfig."),
  MEMBER("member", "Check that the cluster runs, and the address and CA in its kubeconfig.");

  private static final Resource ACCESS_REVIEWS =
      Resource.clusterScoped(
          "authorization.k8s.io/v1", "SelfSubjectAccessReview", "selfsubjectaccessreviews");

  private final String word;
  private final String ifUnreachable;

  Side(String word, String ifUnreachable) {
    this.word = word;
    this.ifUnreachable = ifUnreachable;
  }

  /** What tells one cluster from another, whatever its address: the UID of its kube-system. */
  public static String idOf(KubeClient cluster) {
    Call read = Call.get(Paths.object(Resource.NAMESPACES, Key.of("kube-system")));
    return Json.text(cluster.call(read.within(Duration.ofSeconds(10))).at("/metadata/uid"));
  }

  static void requireHub(KubeClient server) {
    if (server.discovery().find(FleetResources.MEMBERS.kind()).isEmpty()) {
      throw new Failure(
          Finding.error(
              "not-a-hub",
              server.endpoint().url(),
              "This cluster is not a Slipway hub.",
              HUB.ifUnreachable));
    }
  }

  /** Whether the user has all rights: Kubernetes lets a user grant only what the user holds. */
  public static boolean grantsAll(KubeClient cluster) {
    ObjectNode review = ACCESS_REVIEWS.blank(Key.of(""));
    review.remove("metadata");
    review
        .putObject("spec")
        .putObject("resourceAttributes")
        .put("verb", "*")
        .put("group", "*")
        .put("resource", "*");
    return Json.isTrue(cluster.create(ACCESS_REVIEWS, review).status().path("allowed"));
  }

  /** Why a call failed, in the words of the step of the way there that fails, if one does. */
  public Finding explain(KubeClient client, ApiException failure) {
    Finding plain = byStatus(client, failure);
    return Way.REAL
        .explain(client.endpoint())
        .map(
            step ->
                Finding.error(plain.code(), plain.subject(), step.message(), step.fix())
                    .withEvidence(step.evidence()))
        .orElse(plain);
  }

  private Finding byStatus(KubeClient client, ApiException failure) {
    String url = client.endpoint().url();
    String cause = failure.getMessage() + ".";
    return switch (failure.status()) {
      case 0 -> Finding.error(word + "-unreachable", url, "Slipway " + cause, ifUnreachable);
      case 401 ->
          Finding.error(
              word + "-unauthorized",
              url,
              "The " + word + " rejects the credential in its kubeconfig.",
              "Log in again, or use another kubeconfig.");
      case 403 ->
          Finding.error(
              word + "-forbidden",
              url,
              "The " + word + " refuses: " + cause,
              "Use the kubeconfig of an administrator of the " + word + ".");
      default ->
          Finding.error(
              word + "-failing", url, "The " + word + " answers: " + cause, ifUnreachable);
    };
  }
}
