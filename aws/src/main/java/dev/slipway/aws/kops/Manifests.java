package dev.slipway.aws.kops;

import dev.slipway.core.yaml.Field;
import java.util.List;

/**
 * The documents of one cluster.
 *
 * @param keys its SSHCredentials
 * @param schedulers its KubeSchedulerConfigurations
 */
record Manifests(Field cluster, List<Field> groups, List<Field> keys, List<Field> schedulers) {
  String name() {
    return cluster.get("metadata").get("name").text();
  }
}
