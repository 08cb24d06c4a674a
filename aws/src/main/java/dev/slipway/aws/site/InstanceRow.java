package dev.slipway.aws.site;

import java.util.List;

/**
 * One instance, for people and scripts.
 *
 * @param node "" if it has none, or the cluster cannot be asked
 * @param stale why it would be replaced; empty if it is current
 */
public record InstanceRow(
    String id,
    String group,
    String role,
    String zone,
    String type,
    String address,
    String state,
    String node,
    boolean ready,
    List<String> stale) {}
