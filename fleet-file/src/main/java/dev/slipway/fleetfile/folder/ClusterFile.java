package dev.slipway.fleetfile.folder;

import dev.slipway.aws.spec.AwsCluster;
import dev.slipway.core.finding.Position;
import dev.slipway.core.yaml.Document;
import java.util.List;
import java.util.Optional;

/**
 * One cluster of the folder.
 *
 * @param documents of a KubeKey cluster, with those that go with it
 */
record ClusterFile(
    String name, Position position, List<Document> documents, Optional<AwsCluster> onAws) {
  /** What KubeKey's own sample calls its cluster, and so most files do. */
  static final String SAMPLE = "sample";

  ClusterFile named(String other) {
    return new ClusterFile(other, position, documents, onAws);
  }
}
