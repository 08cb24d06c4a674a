package dev.slipway.cli.lab;

import static dev.slipway.cli.lab.LabCloud.CONTROL_PLANE;
import static dev.slipway.cli.lab.LabCloud.WORKERS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.testing.Exited;
import java.io.IOException;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.RegisterExtension;

/** A cluster with a workload moves to the next minor release, past a budget that is too strict. */
@Tag("long")
class AwsRollJourneyTest {
  @RegisterExtension static final Lab LAB = new Lab(0);
  @RegisterExtension final LabCloud cloud = new LabCloud(LAB);

  @Test
  @Timeout(value = 30, unit = TimeUnit.MINUTES)
  void anUpgradeReplacesEveryInstance() throws IOException {
    cloud.documents.getFirst().withObject("/spec").put("kubernetesVersion", "1.33.4");
    cloud.run("apply", "--yes");
    String controlPlane = cloud.instance(CONTROL_PLANE);
    String worker = cloud.instance(WORKERS);
    cloud.kubectl(
        "create", "deployment", "web", "--image=10.77.0.1:5000/busybox:lab", "--", "sleep", "9999");
    cloud.kubectl(
        "create", "poddisruptionbudget", "strict", "--selector=app=web", "--min-available=1");
    LabCloud.eventually(
        () -> cloud.kubectl("wait", "pdb/strict", "--for=jsonpath={.status.currentHealthy}=1"));

    cloud.documents.getFirst().withObject("/spec").put("kubernetesVersion", "1.34.3");
    assertThat(Lab.values(cloud.errorsOf("apply", "--yes"), "code"))
        .containsExactly("budget-blocks-drain");
    cloud.kubectl("delete", "pdb", "strict");

    assertThat(cloud.run("apply", "--yes"))
        .containsSubsequence(
            "roll/retire/" + controlPlane, "roll/surge/" + worker, "roll/retire/" + worker);
    assertThat(
            cloud.kubectl(
                "get", "nodes", "-o", "jsonpath={.items[*].status.nodeInfo.kubeletVersion}"))
        .matches("v1.34.3\\S* v1.34.3\\S*");
    assertThat(cloud.kubectl("get", "pods", "-o", "jsonpath={.items[*].spec.nodeName}"))
        .isEqualTo(cloud.instance(WORKERS))
        .isNotEqualTo(worker);
    assertThat(
            cloud.kubectl(
                "get", "daemonset", "kube-proxy", "-n", "kube-system", "-o", "jsonpath={..image}"))
        .endsWith("v1.34.3");
    assertThat(cloud.run("plan")).isEmpty();
    assertThat(cloud.kops("validate cluster --wait 5m").successfully()).contains("is ready");

    cloud.on(CONTROL_PLANE, "mv /etc/kubernetes/manifests/kube-scheduler.yaml /root");
    LabCloud.eventually(
        () -> {
          Exited validation = cloud.kops("validate cluster -o json");
          assertThat(validation.code()).isEqualTo(2);
          assertThat(validation.out()).contains("has no ready kube-scheduler");
        });
  }
}
