package dev.slipway.cli.lab;

import static dev.slipway.cli.lab.LabCloud.CONTROL_PLANE;
import static dev.slipway.cli.lab.LabCloud.WORKERS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.cluster.recipe.Sh;
import dev.slipway.testing.Exited;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.RegisterExtension;

/** A kOps file becomes a cluster, whose instances come and go with nobody present. */
@Tag("long")
class AwsJourneyTest {
  private static final String ECR_REQUEST =
"""
{"apiVersion":"credentialprovider.kubelet.k8s.io/v1","image":"123456789012.dkr.ecr.us-east-1.amazonaws.com/app"}
""";

  @RegisterExtension static final Lab LAB = new Lab(0);
  @RegisterExtension final LabCloud cloud = new LabCloud(LAB);

  @Test
  @Timeout(value = 30, unit = TimeUnit.MINUTES)
  void itKeepsItsObjectsThroughNewInstances() throws IOException {

    cloud.run("apply", "--yes");
    cloud.awaitNodes(CONTROL_PLANE, WORKERS);
    LAB.smoke(LabCloud.NAME, 2);
    assertThat(cloud.run("plan")).isEmpty();
    assertThat(cloud.kubectl("get", "--raw", "/.well-known/openid-configuration"))
        .contains("https://example-oidc-store.s3.");
    aWorkerReadsOnlyWhatItNeeds();
    assertThat(cloud.on(WORKERS, "/usr/local/libexec/slipway/ecr <<<" + Sh.quote(ECR_REQUEST)))
        .contains("\"username\": \"AWS\"");
    // Cilium moves the rule for local addresses like this.
    cloud.on(
        CONTROL_PLANE,
        """
        ip rule add lookup local priority 100; ip rule delete priority 0
        . /etc/slipway/control-plane.sh; has_quorum "$MEMBER_IP"
        """);
    String token = cloud.joinToken();
    cloud.on(CONTROL_PLANE, "echo 0 >/run/slipway/token-published");
    LabCloud.eventually(() -> assertThat(cloud.joinToken()).isNotEqualTo(token));
    String uid = cloud.kubectl("create", "configmap", "kept", "-o", "jsonpath={.metadata.uid}");

    cloud.terminate(WORKERS);
    cloud.terminate(CONTROL_PLANE);
    cloud.awaitNodes(CONTROL_PLANE, WORKERS);
    assertThat(cloud.kubectl("get", "configmap", "kept", "-o", "jsonpath={.metadata.uid}"))
        .isEqualTo(uid);

    aChangeReplacesEveryInstance();
    validationTellsWholeFromBroken();

    cloud.run("delete", "--yes");
    assertThat(cloud.instances(CONTROL_PLANE)).isEmpty();
    assertThat(cloud.instances(WORKERS)).isEmpty();
    assertThat(cloud.keys("example-state-store")).isEmpty();
    assertThat(cloud.keys("example-oidc-store")).isEmpty();
    for (String kind :
        List.of(
            "Vpcs",
            "Subnets",
            "SecurityGroups",
            "Volumes",
            "NetworkInterfaces",
            "LaunchTemplates")) {
      assertThat(cloud.ec2("Describe" + kind)).doesNotContain(LabCloud.NAME);
    }
  }

  private void aChangeReplacesEveryInstance() throws IOException {
    String controlPlane = cloud.instance(CONTROL_PLANE);
    String worker = cloud.instance(WORKERS);
    cloud.kubectl(
        "create",
        "deployment",
        "web",
        "--image=10.77.0.1:5000/busybox:lab",
        "--",
        "sh",
        "-c",
        "trap exit TERM; sleep 9999 & wait");
    cloud.kubectl(
        "create", "poddisruptionbudget", "strict", "--selector=app=web", "--min-available=1");
    LabCloud.eventually(
        () -> cloud.kubectl("wait", "pdb/strict", "--for=jsonpath={.status.currentHealthy}=1"));

    cloud.documents.getFirst().withObject("/spec/kubelet").put("maxPods", 50);
    assertThat(Lab.values(cloud.errorsOf("apply", "--yes"), "code"))
        .containsExactly("budget-blocks-drain");
    cloud.kubectl("delete", "pdb", "strict");

    assertThat(cloud.run("apply", "--yes"))
        .containsSubsequence(
            "roll/retire/" + controlPlane, "roll/surge/" + worker, "roll/retire/" + worker);
    assertThat(cloud.kubectl("get", "nodes", "-o", "jsonpath={.items[*].status.capacity.pods}"))
        .isEqualTo("50 50");
    assertThat(
            cloud.kubectl(
                "get", "pods", "-l", "app=web", "-o", "jsonpath={.items[*].spec.nodeName}"))
        .isEqualTo(cloud.instance(WORKERS))
        .isNotEqualTo(worker);
    assertThat(cloud.run("plan")).isEmpty();
  }

  private void validationTellsWholeFromBroken() {
    assertThat(cloud.kops("validate cluster --wait 5m").successfully()).contains("is ready");

    cloud.on(CONTROL_PLANE, "mv /etc/kubernetes/manifests/kube-scheduler.yaml /root");
    LabCloud.eventually(
        () -> {
          Exited validation = cloud.kops("validate cluster -o json");
          assertThat(validation.code()).isEqualTo(2);
          assertThat(validation.out()).contains("has no ready kube-scheduler");
        });
  }

  private void aWorkerReadsOnlyWhatItNeeds() {
    List<String> keys = cloud.keys("example-state-store");
    assertThat(keys).anyMatch(key -> key.contains("/pki/"));
    String script =
        """
        . /etc/slipway/instance.sh
        for key in %s; do
          if said=$(store_get $key 2>&1); then echo $key; else [[ $said == *AccessDenied* ]]; fi
        done
        """
            .formatted(String.join(" ", keys));
    assertThat(cloud.on(WORKERS, script).lines())
        .hasSize(2)
        .allMatch(key -> key.contains("/boot/node/") || key.endsWith("/join/token"));
  }
}
