package dev.slipway.doctor.view;

import dev.slipway.core.json.Json;
import dev.slipway.doctor.evidence.Kinds;
import dev.slipway.doctor.evidence.Ref;
import dev.slipway.kube.object.KubeObject;

/** Tells what a rollout is going to replace. */
public final class Revisions {
  private static final String OF_DEPLOYMENT = "deployment.kubernetes.io/revision";

  private Revisions() {}

  /** Whether a pod or ReplicaSet comes from a template that its workload has since changed. */
  public static boolean isOld(Cluster cluster, KubeObject object) {
    Ref top = cluster.topOwner(object);
    return cluster
        .get(top)
        .filter(
            workload ->
                switch (top.kind()) {
                  case "Deployment" ->
                      differ(
                          workload.annotation(OF_DEPLOYMENT),
                          replicaSet(cluster, object).annotation(OF_DEPLOYMENT));
                  case "StatefulSet" ->
                      differ(
                          Json.text(workload.status().path("updateRevision")),
                          object.label("controller-revision-hash"));
                  case "DaemonSet" ->
                      differ(
                          workload.annotation("deprecated.daemonset.template.generation"),
                          object.label("pod-template-generation"));
                  default -> false;
                })
        .isPresent();
  }

  private static KubeObject replicaSet(Cluster cluster, KubeObject object) {
    return cluster
        .owner(object)
        .filter(owner -> owner.is(Kinds.REPLICA_SET))
        .flatMap(cluster::get)
        .orElse(object);
  }

  private static boolean differ(String latest, String own) {
    return !latest.isEmpty() && !own.isEmpty() && !latest.equals(own);
  }
}
