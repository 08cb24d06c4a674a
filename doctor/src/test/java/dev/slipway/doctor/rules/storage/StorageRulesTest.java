package dev.slipway.doctor.rules.storage;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.core.finding.Finding;
import dev.slipway.doctor.Scene;
import java.util.List;
import org.junit.jupiter.api.Test;

class StorageRulesTest {
  private static final String CLASS =
      """
      ---
      {apiVersion: storage.k8s.io/v1, kind: StorageClass, metadata: {name: fast}, provisioner: ebs.csi.aws.com}
      """;
  private static final String DRIVER =
      """
      ---
      {apiVersion: storage.k8s.io/v1, kind: CSIDriver, metadata: {name: ebs.csi.aws.com}}
      """;
  private static final String BOUND = claim("volumeName: disk", "phase: Bound");

  private static String claim(String spec, String status) {
    return """
        ---
        {apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: data, namespace: shop},
         spec: {resources: {requests: {storage: 2Gi}}, %s}, status: {%s}}
        """
        .formatted(spec, status);
  }

  private static String volume(String spec, String phase) {
    return """
        ---
        {apiVersion: v1, kind: PersistentVolume, metadata: {name: disk}, spec: {capacity: {storage: 2Gi}, %s}, status: {phase: %s}}
        """
        .formatted(spec, phase);
  }

  private static String pod(String name, String node, boolean running) {
    return """
        ---
        {apiVersion: v1, kind: Node, metadata: {name: %2$s}, status: {conditions: [{type: Ready, status: "True"}]}}
        ---
        {apiVersion: v1, kind: Pod, metadata: {name: %1$s, namespace: shop}, status: {%3$s},
         spec: {nodeName: %2$s, containers: [{name: main}], volumes: [{name: data, persistentVolumeClaim: {claimName: data}}]}}
        """
        .formatted(
            name,
            node,
            running
                ? "phase: Running, conditions: [{type: Ready, status: 'True'}]"
                : "phase: Pending");
  }

  private static String event(String kind, String reason, String message) {
    return """
        ---
        {apiVersion: v1, kind: Event, metadata: {name: e, namespace: shop}, type: Warning, reason: %s, message: '%s',
         involvedObject: {apiVersion: v1, kind: %s, namespace: shop, name: data}}
        """
        .formatted(reason, message, kind);
  }

  private static void assertOneCause(String yaml, String code, String... words) {
    List<Finding> alarms = Scene.of(yaml).alarms();
    assertThat(alarms).extracting(Finding::code).containsExactly(code);
    assertThat(alarms.getFirst().message() + alarms.getFirst().fix()).contains(words);
  }

  @Test
  void aProvisionerIsMissingSilentOrFailing() {
    String pending = CLASS + claim("storageClassName: fast", "phase: Pending");
    assertOneCause(pending, "provisioner-missing", "ebs.csi.aws.com");
    assertOneCause(pending + DRIVER, "provisioner-silent", "ebs.csi.aws.com");
    assertOneCause(
        pending + DRIVER + event("PersistentVolumeClaim", "ProvisioningFailed", "invalid type gp9"),
        "provisioning-failed",
        "gp9");
  }

  @Test
  void anAilingProvisionerIsBlamedForItsClaims() {
    List<Finding> alarms =
        Scene.of(
                CLASS
                    + claim("storageClassName: fast", "phase: Pending")
                    + """
        ---
        {apiVersion: v1, kind: Pod, metadata: {name: ebs-csi-controller, namespace: kube-system}, spec: {schedulerName: gone}, status: {phase: Pending}}
        """)
            .alarms();
    assertThat(alarms).extracting(Finding::code).containsExactly("scheduler-missing");
    assertThat(alarms.getFirst().symptoms())
        .contains("PersistentVolumeClaim shop/data is not bound");
  }

  @Test
  void eachMismatchWithAVolumeIsNamed() {
    String manual = claim("storageClassName: manual", "phase: Pending");
    assertOneCause(
        manual
            + volume(
                "storageClassName: manual, claimRef: {namespace: shop, name: data}", "Released"),
        "no-matching-volume",
        "Released",
        "\"claimRef\":null");
    assertOneCause(
        manual + volume("storageClassName: manual, volumeMode: Block", "Available"),
        "no-matching-volume",
        "volumeMode Block");
    assertOneCause(
        claim("volumeName: disk", "phase: Pending")
            + volume("claimRef: {namespace: lab, name: old}", "Bound"),
        "no-matching-volume",
        "bound to claim lab/old");
    assertOneCause(claim("volumeName: disk", "phase: Lost"), "claim-lost", "disk");
  }

  @Test
  void aVolumeOnAnotherNodeNamesItsHolder() {
    assertOneCause(
        BOUND
            + volume("", "Bound")
            + pod("old", "a", true)
            + pod("data", "b", false)
            + event(
                "Pod",
                "FailedAttachVolume",
                "Multi-Attach error for volume \"disk\" Volume is already used by pod(s) old"),
        "volume-multi-attach",
        "pod old has it on a");
  }

  @Test
  void aFailedMountCountsOnlyUntilThePodRuns() {
    String nfs =
        BOUND
            + volume("nfs: {server: files, path: /x}", "Bound")
            + event(
                "Pod",
                "FailedMount",
                "MountVolume.SetUp failed for volume \"disk\" : you might need a /sbin/mount.<type> helper program.");
    assertOneCause(nfs + pod("data", "a", false), "mount-helper-missing", "nfs-common");
    assertThat(Scene.of(nfs + pod("data", "a", true)).alarms()).isEmpty();
  }

  @Test
  void aResizeThatWaitsForTheNextMountIsNotStuck() {
    String status = "phase: Bound, capacity: {storage: 1Gi}";
    String failed = event("PersistentVolumeClaim", "VolumeResizeFailed", "pool is full");
    assertOneCause(claim("", status) + failed, "resize-stuck", "2Gi", "pool is full");
    assertThat(
            Scene.of(
                    claim(
                            "",
                            status
                                + ", conditions: [{type: FileSystemResizePending, status: 'True'}]")
                        + failed)
                .alarms())
        .isEmpty();
  }
}
