package dev.slipway.aws.cloud;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.slipway.aws.spec.AwsCluster;
import dev.slipway.testing.FaultyCloud.Fault;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Whole clusters, from nothing to nothing, through every fault. */
class LifeTest {
  @Test
  void aPrivateClusterAppliesPlansCleanAndDeletesToNothing() throws InterruptedException {
    try (Scene scene = new Scene(1, Fault.values())) {
      scene.zone();
      AwsCluster cluster = Scene.cluster(Samples.LARGE);
      Map<String, Integer> before = scene.moto.holdings();
      scene.proxy.requireTogether(
          "ec2:CreateVpc", "ec2:AllocateAddress", "iam:CreateRole", "sqs:CreateQueue");

      scene.apply(cluster);

      assertThat(scene.moto.holdingsSince(before)).isEqualTo(Samples.HELD_BY_LARGE);
      scene.assertClean(cluster);
      assertThat(Instances.read(scene.aws, cluster.names()).groups())
          .extracting(Instances.Group::name, it -> it.instances().size())
          .containsExactly(tuple("bastions", 1), tuple("control", 1), tuple("nodes", 2));

      scene.proxy.refuseOnce("ec2:ReleaseAddress", "InvalidNetworkInterfaceID.NotFound");
      scene.delete(cluster);

      assertThat(scene.moto.holdingsSince(before)).isEmpty();
      assertThat(scene.planDelete(cluster).changes()).isEmpty();
    }
  }
}
