package dev.slipway.cli.lab;

import static dev.slipway.cli.lab.LabCloud.CONTROL_PLANE;
import static dev.slipway.cli.lab.LabCloud.WORKERS;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The only control plane loses its power, and then its volume. */
@Tag("long")
class AwsRestoreJourneyTest {
  @RegisterExtension static final Lab LAB = new Lab(0);
  @RegisterExtension final LabCloud cloud = new LabCloud(LAB);

  @Test
  @Timeout(value = 30, unit = TimeUnit.MINUTES)
  void aBlankVolumeWaitsForASnapshot() throws IOException {

    cloud.run("apply", "--yes");
    cloud.kubectl("create", "configmap", "kept");

    String instance = cloud.instance(CONTROL_PLANE);
    cloud.ec2("StopInstances", "InstanceId.1=" + instance);
    LabCloud.eventually(
        () -> assertThat(LAB.kubectl(LabCloud.NAME, "get", "nodes").code()).isNotZero());
    cloud.ec2("StartInstances", "InstanceId.1=" + instance);
    LabCloud.eventually(() -> cloud.kubectl("get", "configmap", "kept"));
    LabCloud.eventually(() -> cloud.on(CONTROL_PLANE, "test -e /run/slipway/etcd-serves"));
    cloud.on(CONTROL_PLANE, "systemctl start slipway-snapshot");

    cloud.destroy(CONTROL_PLANE, "a");
    assertThat(Lab.values(cloud.errorsOf("apply", "--yes"), "message").toString())
        .contains("No new cluster is started", "aws s3 cp s3://example-state-store/");
    assertThat(cloud.on(CONTROL_PLANE, "ls /var/lib/etcd")).isEqualTo("lost+found");

    cloud.requestRestore();
    cloud.awaitNodes(CONTROL_PLANE, WORKERS);
    cloud.kubectl("get", "configmap", "kept");
    assertThat(cloud.keys("example-state-store")).noneMatch(key -> key.endsWith("/restore"));
    // The worker's kube-proxy takes a while to give up on the API server that lost its power.
    LabCloud.eventually(() -> LAB.smoke(LabCloud.NAME, 2));
  }
}
