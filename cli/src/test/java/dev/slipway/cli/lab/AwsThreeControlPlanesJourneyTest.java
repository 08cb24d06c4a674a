package dev.slipway.cli.lab;

import static dev.slipway.cli.lab.LabCloud.CONTROL_PLANE;
import static dev.slipway.cli.lab.LabCloud.WORKERS;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.RegisterExtension;
import tools.jackson.databind.JsonNode;

/** Of three members, one is replaced with its volume and one without. */
@Tag("long")
class AwsThreeControlPlanesJourneyTest {
  private static final String[] GROUPS = {
    CONTROL_PLANE, "control-plane-b", "control-plane-c", WORKERS
  };

  @RegisterExtension static final Lab LAB = new Lab(0);
  @RegisterExtension final LabCloud cloud = new LabCloud(LAB);

  @Test
  @Timeout(value = 30, unit = TimeUnit.MINUTES)
  void aMemberWithABlankVolumeRejoinsTheOthers() throws IOException {

    for (String member : List.of("b", "c")) {
      JsonNode group = cloud.documents.get(1).deepCopy();
      group.withObject("/metadata").put("name", "control-plane-" + member);
      cloud.documents.add(group);
      for (JsonNode etcd : cloud.documents.getFirst().at("/spec/etcdClusters")) {
        etcd.withArray("/etcdMembers")
            .addObject()
            .put("name", member)
            .put("instanceGroup", "control-plane-" + member)
            .put("encryptedVolume", true);
      }
    }
    cloud.run("apply", "--yes");
    cloud.kubectl("create", "configmap", "kept");
    List<String> founders = memberIds();

    cloud.destroy("control-plane-b", "b");
    LabCloud.eventually(
        () -> cloud.kubectl("annotate", "--overwrite", "configmap", "kept", "written=by-two"));
    cloud.run("apply", "--yes", "--no-wait");
    cloud.awaitReport("control-plane-b", "state up");

    cloud.terminate("control-plane-c");
    cloud.awaitReport("control-plane-c", "state up");
    cloud.awaitNodes(GROUPS);
    assertThat(cloud.kubectl("get", "configmap", "kept", "-o", "yaml")).contains("by-two");
    assertThat(memberIds())
        .hasSize(3)
        .contains(founders.get(0), founders.get(2))
        .doesNotContain(founders.get(1));
    assertThat(cloud.run("plan")).isEmpty();
  }

  /** Of the voting members, by name. */
  private List<String> memberIds() {
    return cloud
        .on(
            CONTROL_PLANE,
            ". /etc/slipway/control-plane.sh; etcd_at 127.0.0.1 member list | sort -k 3")
        .lines()
        .filter(line -> line.endsWith("false"))
        .map(line -> line.split(",")[0])
        .toList();
  }
}
