package dev.slipway.aws.cloud.shared;

import dev.slipway.aws.client.Aws;
import dev.slipway.aws.client.Errors;
import dev.slipway.aws.cloud.design.Given;
import dev.slipway.aws.cloud.resource.Survey;
import dev.slipway.aws.spec.AwsCluster;
import dev.slipway.core.finding.Finding;
import java.util.ArrayList;
import java.util.List;
import software.amazon.awssdk.core.exception.SdkException;

/** All that a cluster's file names in an account, looked up at the same time. */
public record Shared(Given given, List<Finding> findings) {
  public static Shared read(Aws aws, AwsCluster cluster, String account) {
    Remarks remarks = new Remarks(cluster);
    Images images = new Images(aws, cluster, remarks);
    SharedNetwork network = new SharedNetwork(aws, cluster, remarks);
    HostedZones zones = new HostedZones(aws, cluster, remarks);
    List<Runnable> looks = new ArrayList<>(List.of(images::read, network::read, zones::read));
    looks.add(new Offerings(aws, cluster, remarks)::read);
    looks.addAll(new References(aws, cluster, remarks).looks());
    Survey.each(
        looks,
        look -> {
          try {
            look.run();
          } catch (SdkException e) {
            remarks.add(Errors.finding(cluster.name(), e));
          }
          return true;
        });
    return new Shared(
        new Given(account, images.found(), network.gateway(), zones.id(), zones.isPrivate()),
        remarks.sorted());
  }
}
