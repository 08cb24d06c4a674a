package dev.slipway.aws.cloud;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.aws.spec.AwsCluster;
import dev.slipway.testing.FaultyCloud.Fault;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Whole clusters, from nothing to nothing, through every fault. */
class LifeTest {
  @Test
  void aPrivateClusterAppliesPlansCleanAndDeletesToNothing() throws InterruptedException {
    try (Scene scene = new Scene(1, Fault.values())) {
      scene.image("node");
      scene.direct.route53().createHostedZone(it -> it.name("example.com").callerReference("zone"));
      AwsCluster cluster = Scene.cluster(Samples.LARGE);
      Map<String, Integer> before = Holdings.of(scene.direct);
      long t = System.nanoTime();
      CloudPlan p = scene.apply(cluster);
      p.changes().forEach(it -> System.out.println(it.description() + it.details()));
      System.out.println(
          Holdings.since(before, scene.direct)
              + " "
              + (System.nanoTime() - t) / 1000000
              + " "
              + scene.proxy.calls().size());
      scene.assertClean(cluster);
      System.out.println(Instances.read(scene.aws, cluster.names()));
      scene.delete(cluster);
      System.out.println((System.nanoTime() - t) / 1000000 + " " + scene.proxy.calls().size());
      assertThat(Holdings.since(before, scene.direct)).isEmpty();
    }
  }
}
