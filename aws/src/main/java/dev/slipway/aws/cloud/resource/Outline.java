package dev.slipway.aws.cloud.resource;

import dev.slipway.core.finding.Finding;
import java.util.List;
import java.util.Map;

/**
 * What the planner makes of the wanted and the found.
 *
 * @param kept the resources whose ids and outputs this plan leaves as they are
 * @param held those that differ, and were to be left alone
 * @param postponed those that are no longer wanted, and stay for now
 */
public record Outline(
    List<Task> tasks,
    List<Finding> findings,
    Map<Key, Found<?>> kept,
    List<Key> held,
    List<Key> postponed) {}
