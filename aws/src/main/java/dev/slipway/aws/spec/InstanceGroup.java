package dev.slipway.aws.spec;

import dev.slipway.cluster.spec.Origins;
import java.util.List;
import java.util.Map;

/**
 * Instances of one kind: an auto scaling group with its launch template.
 *
 * @param subnets by name
 * @param tags the user's own, over the cluster's
 * @param origins by path below the InstanceGroup's {@code spec}
 */
public record InstanceGroup(
    String name,
    GroupRole role,
    List<String> subnets,
    Machine machine,
    Scaling scaling,
    NodeSetup node,
    RollingUpdate rollingUpdate,
    Map<String, String> tags,
    Origins origins) {}
