package dev.slipway.doctor.rules.storage;

import dev.slipway.core.json.Json;
import dev.slipway.core.text.Prose;
import dev.slipway.core.text.Spelling;
import dev.slipway.doctor.evidence.Kinds;
import dev.slipway.doctor.evidence.Ref;
import dev.slipway.doctor.fit.Claims;
import dev.slipway.doctor.graph.Cause;
import dev.slipway.doctor.graph.Notes;
import dev.slipway.doctor.graph.Rule;
import dev.slipway.doctor.graph.Symptom;
import dev.slipway.doctor.view.Cluster;
import dev.slipway.doctor.view.Container;
import dev.slipway.doctor.view.Event;
import dev.slipway.doctor.view.Pod;
import dev.slipway.doctor.view.Times;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import tools.jackson.databind.JsonNode;

/** Says why a volume does not reach a pod that has its node. */
final class Mounts implements Rule {
  private static final Set<String> FAILURES =
      Set.of("FailedMount", "FailedAttachVolume", "FailedMapVolume");
  private static final List<String> FROM_THE_API =
      List.of("configMap", "secret", "projected", "downwardAPI");

  /**
   * One volume of a pod.
   *
   * @param name as events have it: the PersistentVolume's, if there is one
   * @param source the spec that says what it is
   * @param culprit where that spec is written
   */
  private record Mount(Pod pod, String name, JsonNode source, Ref culprit, Optional<Ref> claim) {
    @Override
    public String toString() {
      return culprit.is(Kinds.VOLUME)
          ? culprit.toString()
          : "Volume %s of %s".formatted(name, culprit);
    }
  }

  @Override
  public void examine(Cluster cluster, Notes notes) {
    for (Pod pod : cluster.pods().ailing()) {
      // Once a container has got further, all volumes are mounted and the events are history.
      if (pod.node().isEmpty()
          || !pod.phase().equals("Pending")
          || !pod.containers().stream().allMatch(Mounts::awaitsVolumes)) {
        continue;
      }
      List<Event> failures =
          cluster.events(pod.ref()).stream().filter(it -> FAILURES.contains(it.reason())).toList();
      for (JsonNode volume : pod.spec().path("volumes")) {
        if (FROM_THE_API.stream().noneMatch(volume::has)) {
          Mount mount = mount(cluster, pod, volume);
          failures.stream()
              .filter(it -> it.message().contains("olume \"" + mount.name() + "\""))
              .findFirst()
              .ifPresent(
                  event ->
                      notes.cause(
                          cause(cluster, mount, event.message(), notes)
                              .about(mount.name())
                              .explains(pod.ref())));
        }
      }
    }
  }

  private static boolean awaitsVolumes(Container container) {
    return container.status().isMissingNode()
        || (container.lastExit().isEmpty()
            && List.of("ContainerCreating", "PodInitializing").contains(container.waitingReason()));
  }

  private static Mount mount(Cluster cluster, Pod pod, JsonNode volume) {
    String name = Json.text(volume.path("name"));
    Ref claim =
        Ref.of(
            Kinds.CLAIM,
            pod.namespace(),
            volume.has("ephemeral")
                ? pod.object().name() + "-" + name
                : Json.text(volume.at("/persistentVolumeClaim/claimName")));
    return cluster
        .get(claim)
        .flatMap(it -> cluster.get(Ref.of(Kinds.VOLUME, new Claim(it).volumeName())))
        .map(it -> new Mount(pod, it.name(), it.spec(), Ref.of(it), Optional.of(claim)))
        .orElseGet(
            () -> new Mount(pod, name, volume, cluster.topOwner(pod.object()), Optional.empty()));
  }

  private static Cause cause(Cluster cluster, Mount mount, String message, Notes notes) {
    String driver = Json.text(mount.source().at("/csi/driver"));
    String node = mount.pod().node();
    if (message.contains("Multi-Attach")) {
      return multiAttach(cluster, mount, notes);
    }
    if (!driver.isEmpty()) {
      Drivers.of(cluster).pods(driver).stream()
          .filter(it -> it.node().equals(node))
          .forEach(it -> notes.link(mount.pod().ref(), it.ref()));
      if (cluster
          .get(Ref.of(Kinds.CSI_NODE, node))
          .map(it -> !Drivers.on(it).contains(driver))
          .orElseGet(() -> message.contains("not found in the list of registered"))) {
        return noDriver(cluster, mount, driver);
      }
    }
    return onTheNode(mount, message)
        .orElseGet(
            () ->
                Cause.of(
                        "mount-failed",
                        mount.culprit(),
                        "%s cannot be attached or mounted on %s%s: %s."
                            .formatted(
                                mount,
                                node,
                                mount.source().has("nfs")
                                    ? " from NFS server %s, path %s"
                                        .formatted(
                                            Json.text(mount.source().at("/nfs/server")),
                                            Json.text(mount.source().at("/nfs/path")))
                                    : "",
                                Prose.quote(
                                    message.substring(
                                        Math.max(0, message.lastIndexOf("Output: "))))),
                        "Check that the storage exists and that %s can reach it, and correct %s."
                            .formatted(node, mount.culprit()))
                    .lastResort()
                    .passing());
  }

  private static Optional<Cause> onTheNode(Mount mount, String message) {
    String node = mount.pod().node();
    if (message.contains("hostPath type check failed")) {
      String type = Json.text(mount.source().at("/hostPath/type"));
      return Optional.of(
          Cause.of(
              "host-path-missing",
              mount.culprit(),
              "%s is the hostPath %s with type %s, but on %s that path does not exist or is of another type, so the pod cannot start."
                  .formatted(mount, Json.text(mount.source().at("/hostPath/path")), type, node),
              "Correct the path, or create it on the node%s."
                  .formatted(
                      List.of("Directory", "File").contains(type)
                          ? ", or use type " + type + "OrCreate"
                          : "")));
    }
    if (mount.source().has("local") && message.contains("does not exist")) {
      return Optional.of(
          Cause.of(
              "local-path-missing",
              mount.culprit(),
              "%s has local.path %s, which does not exist on %s, so it cannot be mounted."
                  .formatted(mount, Json.text(mount.source().at("/local/path")), node),
              "Mount the disk or create that directory on %s.".formatted(node)));
    }
    if (message.contains("helper program") || message.contains("unknown filesystem type")) {
      return Optional.of(
          Cause.of(
                  "mount-helper-missing",
                  mount.culprit(),
                  "%s cannot be mounted, because %s lacks the mount helper or kernel module for its file system."
                      .formatted(mount, node),
                  "Install it on every node: nfs-common or nfs-utils for NFS, cifs-utils for SMB.")
              .withEvidence(List.of(Prose.quote(message))));
    }
    return Optional.empty();
  }

  private static Cause noDriver(Cluster cluster, Mount mount, String driver) {
    Drivers drivers = Drivers.of(cluster);
    if (drivers.registered().contains(driver) || !drivers.pods(driver).isEmpty()) {
      return Cause.of(
              "csi-driver-missing",
              mount.culprit(),
              "%s needs the CSI driver %s, which is not registered on %s."
                  .formatted(mount, driver, mount.pod().node()),
              "Make the driver's DaemonSet run there: check its nodeSelector, tolerations and kubelet directory.")
          .lastResort()
          .passing();
    }
    return Cause.of(
        "csi-driver-missing",
        mount.culprit(),
        "%s needs the CSI driver %s, which is not installed: no CSIDriver or node has that name."
            .formatted(mount, driver),
        "Install the driver%s."
            .formatted(
                Spelling.nearest(driver, drivers.registered())
                    .map(it -> ", or name " + it)
                    .orElse("")));
  }

  private static Cause multiAttach(Cluster cluster, Mount mount, Notes notes) {
    Optional<Pod> holder =
        cluster.pods().in(mount.pod().namespace()).stream()
            .filter(
                it ->
                    !it.finished() && !it.node().isEmpty() && !it.node().equals(mount.pod().node()))
            .filter(it -> mount.claim().filter(Claims.of(it.object())::contains).isPresent())
            .min(Comparator.comparing(it -> it.phase().equals("Pending")));
    String opening =
        "%s can be attached to one node at a time (ReadWriteOnce), and %s needs it on %s"
            .formatted(mount, cluster.topOwner(mount.pod().object()), mount.pod().node());
    if (holder.isPresent() && !holder.get().object().terminating()) {
      return Cause.of(
          "volume-multi-attach",
          mount.culprit(),
          opening
              + " while pod %s has it on %s."
                  .formatted(holder.get().object().name(), holder.get().node()),
          "Run one pod on the claim, with strategy Recreate in a Deployment; or give each pod its own claim; or use ReadWriteMany storage.");
    }
    holder.ifPresent(it -> notes.link(mount.pod().ref(), Ref.of(Kinds.NODE, it.node())));
    Cause detaching =
        Cause.of(
                "volume-multi-attach",
                mount.culprit(),
                opening + ", but it is still attached to its last node.",
                "If that node is off for good, taint it node.kubernetes.io/out-of-service=nodeshutdown:NoExecute. `kubectl get volumeattachments` names it.")
            .lastResort()
            .passing();
    return cluster.since(Times.created(mount.pod().object())).compareTo(Symptom.PATIENCE) < 0
        ? detaching.info()
        : detaching;
  }
}
