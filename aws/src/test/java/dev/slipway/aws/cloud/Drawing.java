package dev.slipway.aws.cloud;

import dev.slipway.aws.cloud.design.Design;
import dev.slipway.aws.cloud.design.Given;
import dev.slipway.aws.cloud.resource.Kind;
import dev.slipway.aws.cloud.resource.Known;
import dev.slipway.aws.spec.AwsCluster;
import java.util.Map;

/** What a file asks for, with no account to ask. */
record Drawing(Design design) {
  static Drawing of(String file) {
    AwsCluster cluster = Scene.cluster(file);
    Given given =
        new Given(
            "123456789012",
            Map.of("node", new Given.Image("ami-1", "/dev/sda1")),
            "",
            "ZONE",
            false);
    return new Drawing(new Design(cluster, given, Scene.launch(cluster)));
  }

  /** Of the resource whose name is this and then the cluster's. */
  <S extends Record> S state(Kind<S> kind, Class<S> type, String name) {
    return design.resources().stream()
        .filter(it -> it.key().equals(kind.key(name + "." + Samples.NAME)))
        .map(it -> type.cast(it.state().apply(new Known(Map.of()))))
        .findFirst()
        .orElseThrow();
  }
}
